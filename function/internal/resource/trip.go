package resource

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// idAnnotation is kustomize's mark on each resource that it sends to a transformer.
const idAnnotation = "kustomize.config.k8s.io/id"

// Trip is a set's resources on their way through another program.
type Trip struct {
	// Documents are to be sent.
	Documents []*node.Node

	set    *Set
	byKey  map[ID][]*Resource
	byMark map[string]*Resource
}

// Depart prepares the resources for a transformer, as kustomize would send them.
func (s *Set) Depart() *Trip {
	t := &Trip{set: s, Documents: []*node.Node{}, byKey: map[ID][]*Resource{}, byMark: map[string]*Resource{}}
	for _, r := range s.All() {
		s.ReportKept(r)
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
func (t *Trip) Return(docs []*node.Node, at report.Place) {
	s, sent := t.set, t.set.All()
	back := map[*Resource]bool{}
	var strangers []*node.Node
	for _, doc := range docs {
		key := KeyOf(IDOf(doc), s.Schema)
		if waiting := t.byKey[key]; len(waiting) > 0 {
			t.byKey[key], back[waiting[0]] = waiting[1:], true
			s.reimport(waiting[0], doc)
		} else {
			strangers = append(strangers, doc)
		}
	}
	for _, doc := range strangers {
		r := t.byMark[Annotation(doc, idAnnotation).Text()]
		if r == nil || back[r] {
			s.Add(Unannotate(doc, idAnnotation), at)
			continue
		}
		back[r] = true
		s.reimport(r, doc)
		s.resources++
		r.serial = s.resources
	}
	for _, r := range sent {
		if !back[r] {
			s.Remove(r)
		}
	}
	s.list, s.indexes = inOrder(append([]*Resource(nil), s.list...)), nil
	s.DropDuplicates()
}

func (s *Set) reimport(r *Resource, doc *node.Node) {
	r.Unshare()
	r.NeedsHash = false // unless the document still asks for it
	s.Update(r, reunite(r.root, r.importHistory(Unannotate(doc, idAnnotation))))
}

// reunite returns the returned tree with the old origins and links wherever a value is the same.
func reunite(old, returned *node.Node) *node.Node {
	switch {
	case old == nil:
		return returned
	case returned.IsScalar() && node.Equal(old, returned):
		return returned.WithOrigin(old.Origin()).Over(old).WithLinks(old.Links())
	case returned.IsScalar() || old.Kind() != returned.Kind():
		return returned
	}
	if returned.Kind() == node.Map {
		pairs := make([]*node.Node, 0, 2*returned.Len())
		for key, value := range returned.Fields() {
			pairs = append(pairs, reunite(old.Key(key.Text()), key), reunite(old.Get(key.Text()), value))
		}
		return returned.WithChildren(pairs).WithOrigin(old.Origin())
	}
	i, items := -1, old.Items()
	return returned.WithOrigin(old.Origin()).EditChildren(func(_, child *node.Node) *node.Node {
		i++
		if name := child.Get("name"); name != nil {
			for _, item := range items {
				if node.Equal(item.Get("name"), name) && (i >= len(items) || !node.Equal(items[i].Get("name"), name)) {
					return reunite(item, child)
				}
			}
		}
		if i < len(items) {
			return reunite(items[i], child)
		}
		return child
	})
}
