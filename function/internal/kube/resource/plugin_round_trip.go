package resource

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// idAnnotation is kustomize's mark on each resource that it sends to a transformer.
const idAnnotation = "kustomize.config.k8s.io/id"

// PluginRoundTrip matches what a transformer plugin returns with the resources that it was sent.
type PluginRoundTrip struct {
	// Documents are to be sent.
	Documents []*node.Node

	set    *Set
	byKey  map[ID][]*Resource
	byMark map[string]*Resource
}

// NewPluginRoundTrip prepares the resources for a transformer, as kustomize would send them.
func NewPluginRoundTrip(s *Set) *PluginRoundTrip {
	t := &PluginRoundTrip{set: s, Documents: []*node.Node{}, byKey: map[ID][]*Resource{}, byMark: map[string]*Resource{}}
	for _, r := range s.All() {
		mark := markOf(r.id)
		t.byKey[r.key], t.byMark[mark] = append(t.byKey[r.key], r), r
		t.Documents = append(t.Documents, Annotate(r.WithHistory(), idAnnotation, mark, r.Entry))
	}
	return t
}

func markOf(id ID) string {
	var mark strings.Builder
	for _, field := range [][2]string{{"group", id.Group}, {"kind", id.Kind}, {"name", id.Name}, {"namespace", id.Namespace}, {"version", id.Version}} {
		if field[1] != "" {
			mark.WriteString(field[0] + ": " + field[1] + "\n")
		}
	}
	return mark.String()
}

// Return takes in what the transformer gave back. A resource keeps its identity if its id is the
// same or it still has its mark; one with a new id goes last, as in kustomize.
func (t *PluginRoundTrip) Return(docs []*node.Node, at report.Place) {
	s, sent := t.set, t.set.All()
	back := map[*Resource]bool{}
	var unknown []*node.Node
	for _, doc := range docs {
		key := KeyOf(IDOf(doc), s.build.Schema)
		if waiting := t.byKey[key]; len(waiting) > 0 {
			t.byKey[key], back[waiting[0]] = waiting[1:], true
			t.reimport(waiting[0], doc)
		} else {
			unknown = append(unknown, doc)
		}
	}
	for _, doc := range unknown {
		r := t.byMark[Annotation(doc, idAnnotation).Text()]
		if r == nil || back[r] {
			s.Add(Unannotate(doc, idAnnotation), at)
			continue
		}
		back[r] = true
		t.reimport(r, doc)
		s.build.lastSerial++
		r.serial = s.build.lastSerial
	}
	for _, r := range sent {
		if !back[r] {
			s.Remove(r)
		}
	}
	s.list, s.indexes = inOrder(append([]*Resource(nil), s.list...)), nil
}

func (t *PluginRoundTrip) reimport(r *Resource, doc *node.Node) {
	r.Unshare()
	r.NeedsHash = false // unless the document still asks for it
	t.set.Update(r, restoreOrigins(r.root, r.importHistory(Unannotate(doc, idAnnotation))))
}

// restoreOrigins returns the returned tree with the old origins, links and marks wherever a value is the same.
func restoreOrigins(old, returned *node.Node) *node.Node {
	switch {
	case old == nil:
		return returned
	case returned.IsScalar() && node.Equal(old, returned):
		return returned.WithOrigin(old.Origin()).InheritComments(old).WithLinks(old.Links()).WithSecrets(old.Secrets())
	case returned.IsScalar() || old.Kind() != returned.Kind():
		return returned
	}
	if returned.Kind() == node.Map {
		pairs := make([]*node.Node, 0, 2*returned.Len())
		for key, value := range returned.Fields() {
			pairs = append(pairs, restoreOrigins(old.Key(key.Text()), key), restoreOrigins(old.Get(key.Text()), value))
		}
		return returned.WithChildren(pairs).WithOrigin(old.Origin())
	}
	i, items := -1, old.Items()
	return returned.WithOrigin(old.Origin()).EditChildren(func(_, child *node.Node) *node.Node {
		i++
		if name := child.Get("name"); name != nil {
			for _, item := range items {
				if node.Equal(item.Get("name"), name) && (i >= len(items) || !node.Equal(items[i].Get("name"), name)) {
					return restoreOrigins(item, child)
				}
			}
		}
		if i < len(items) {
			return restoreOrigins(items[i], child)
		}
		return child
	})
}
