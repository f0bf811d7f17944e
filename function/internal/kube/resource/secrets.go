package resource

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Secrets are the Secrets' values that a build has put anywhere else than in a Secret's data. No
// result may show them. Those that stay in their Secrets need no such care, since no message quotes data.
type Secrets struct {
	report.Secrets
	// sought are looked for in all that later steps write, since steps copy them as bare text.
	sought report.Secrets
	// soughtAt has those that are looked for in what has some origin, where no match is by chance.
	soughtAt map[report.Place][]string
}

// Seek has the texts marked wherever a later step writes them. It is for the marks in a build's own spec.
func (s *Secrets) Seek(texts ...string) {
	s.Add(texts...)
	s.sought.Add(texts...)
}

// SeekAt is Seek for texts that went into a node of some origin. There even a short one is found inside a word.
func (s *Secrets) SeekAt(origin report.Place, texts ...string) {
	s.Seek(texts...)
	collect.Put(&s.soughtAt, origin, append(s.soughtAt[origin], texts...))
}

// withFound marks a scalar that holds any of the sought texts.
func (s *Secrets) withFound(n *node.Node) *node.Node {
	isHeld := func(text string) bool { return text != "" && strings.Contains(n.Text(), text) }
	held := collect.Filter(s.soughtAt[n.Origin()], isHeld)
	return n.WithSecrets(slices.Concat(held, n.Secrets())).WithSecretsFound(&s.sought)
}

// ExceptNames lets results name the resources whose names only happen to have a secret in them, such as
// postgres. Masking it there would tell what it is.
func (s *Secrets) ExceptNames(resources []*Resource) {
	if s.IsEmpty() {
		return
	}
	for _, r := range resources {
		for _, part := range idParts(r.root) {
			if !part.IsSecret() {
				s.Except(part.Text())
			}
		}
	}
}

func idParts(root *node.Node) [2]*node.Node {
	return [...]*node.Node{root.Get("metadata", "name"), root.Get("metadata", "namespace")}
}

// marking keeps the marks of one resource true through one change, so that no step has to.
type marking struct {
	r     *Resource
	seeks bool
	// found are the secrets in the changed fields.
	found []string
	// shared has the marked successor of each value that stands in several places.
	shared map[*node.Node]*node.Node
}

// markSecrets returns a resource's next tree with its marks, and the secrets to note once it is committed.
func (s *Set) markSecrets(r *Resource, next *node.Node) (_ *node.Node, found []string) {
	next, old, effect := object.WithSecretsMarked(next), r.root, s.build.Step.Effect
	wasSecret := r.id.Kind == "Secret"
	if r.Secrets.IsEmpty() && effect != CopiesValues && !wasSecret {
		return next, nil
	}
	m := marking{r: r, seeks: effect != ReadsResources && !r.Secrets.sought.IsEmpty()}
	switch metadata := next.Get("metadata"); {
	case object.IsSecret(next) && metadata != nil:
		next = next.With("metadata", m.mark(metadata, old.Get("metadata")))
	case wasSecret: // all its values are now another kind's
		next = m.mark(next, nil)
	default:
		next = m.mark(next, old)
	}
	return next, m.found
}

func (m *marking) mark(n, old *node.Node) *node.Node {
	if n == old {
		return n
	}
	if !n.IsScalar() {
		for key := range n.Fields() {
			m.found = append(m.found, key.Secrets()...)
		}
		return n.EditPaired(old, m.mark)
	}
	marked := m.shared[n]
	switch {
	case marked != nil:
	case !n.IsSecret() && n.MayDeriveFrom(old):
		marked = n.WithSecrets(old.Secrets())
	case m.seeks && (old == nil || n.Text() != old.Text()):
		marked = m.r.Secrets.withFound(n)
	default:
		marked = n
	}
	if i := slices.Index(m.r.shared, n); i >= 0 && marked != n {
		if m.shared == nil {
			m.shared = map[*node.Node]*node.Node{}
		}
		m.shared[n], m.r.shared[i] = marked, marked
	}
	const longestQuoted = 300 // of the texts that messages quote whole: names, labels and images
	if m.found = append(m.found, marked.Secrets()...); marked.IsSecret() && len(marked.Text()) <= longestQuoted {
		m.found = append(m.found, marked.Text())
	}
	return marked
}

// noteSecrets takes in what a committed change has found. References will copy a name that is marked.
func (r *Resource) noteSecrets(found []string) {
	if len(found) == 0 {
		return
	}
	r.Secrets.Add(found...)
	for _, part := range idParts(r.root) {
		if part.IsSecret() {
			r.Secrets.Seek(part.Text())
		}
	}
}
