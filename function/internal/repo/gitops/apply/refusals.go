package apply

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	// maxAnnotationsSize is the API server's limit on all the annotations of one object.
	maxAnnotationsSize = 256 << 10
)

// LacksNamespace knows the scopes of Kubernetes' kinds and of Flux's own.
func LacksNamespace(r *resource.Resource) bool {
	id := r.ID()
	isNamespaced := func(kind *builtin.Kind) bool { return kind.Group == id.Group && kind.Namespaced }
	return id.Namespace == "" &&
		(strings.HasSuffix(id.Group, ".toolkit.fluxcd.io") ||
			slices.ContainsFunc(builtin.Versions(id.Kind), isNamespaced))
}

// ClientSide returns the error for a resource that is too large for kubectl apply, which keeps a
// copy of it in an annotation, or else nil. The caller adds the cure.
func ClientSide(r *resource.Resource) *report.Result {
	doc, size := r.Root(), len(lastApplied)
	if annotations := doc.Get("metadata", "annotations"); annotations.Kind() == node.Map {
		annotations = annotations.Without(lastApplied)
		doc = doc.Put(annotations, "metadata", "annotations")
		for key, value := range annotations.Fields() {
			size += len(key.Text()) + len(value.Text())
		}
	}
	if size += len(node.AppendJSON(nil, doc)); size <= maxAnnotationsSize {
		return nil
	}
	return report.Errorf(report.ApplyRefused, r.At(), "%s is over the %d KiB that client-side apply can record",
		r, maxAnnotationsSize>>10).About(r.Ref(), "")
}

// ServerSide returns an error for each item of a built-in kind's list that repeats another's key.
// Other ways to apply let many such lists pass. Validation checks the lists of custom kinds.
func ServerSide(r *resource.Resource) report.Results {
	search := repeatSearch{resource: r}
	search.walk(r.Root().Without("status"), schema.Builtin().TypeOf(r.ID().GVK), nil)
	return search.results
}

type repeatSearch struct {
	resource *resource.Resource
	results  report.Results
}

func (s *repeatSearch) walk(n *node.Node, t *schema.Type, path fieldpath.Path) {
	if t == nil {
		return
	}
	for key, value := range n.Fields() {
		if !value.IsScalar() {
			s.walk(value, t.Field(key.Text()), path.Key(key.Text()))
		}
	}
	if keys, merged := t.MergeKeys(); merged && len(n.Items()) > 1 {
		s.checkKeys(n, keys, path)
	}
	for i, item := range n.Items() {
		if !item.IsScalar() {
			s.walk(item, t.Item(), path.Index(i))
		}
	}
}

func (s *repeatSearch) checkKeys(list *node.Node, keys []string, path fieldpath.Path) {
	seen := map[string]*node.Node{}
	for _, item := range list.Items() {
		identity := identityOf(item, keys)
		if first := seen[identity]; first != nil && identity != "" {
			r, field := s.resource, fieldpath.Identified(path, s.resource.Root())
			refusal := report.Errorf(report.ApplyRefused, item.Origin(),
				"server-side apply refuses %s, as %s has %s twice", r, field, identity).
				About(r.Ref(), field.Unescaped()).Notef(first.Origin(), "the other one is here")
			s.results = append(s.results, *refusal.Suggestf("remove one of the two"))
		}
		seen[identity] = item
	}
}

// identityOf spells what tells an item from the others, as in 53/UDP. It is "" if a key is missing.
func identityOf(item *node.Node, keys []string) string {
	if len(keys) == 0 {
		return item.TextOrEmpty()
	}
	values := make([]string, len(keys))
	for i, key := range keys {
		if values[i] = item.Get(key).TextOrEmpty(); key == "protocol" {
			values[i] = cmp.Or(values[i], "TCP")
		} else if values[i] == "" {
			return ""
		}
	}
	return strings.Join(values, "/")
}
