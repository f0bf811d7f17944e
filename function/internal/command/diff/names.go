package diff

import (
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// buildNames has what tells one overlay's resources from another's, before and after a change.
type buildNames struct{ before, after names }

type names struct {
	// renamed has the resources by their final names, if a layer or a hash has changed those.
	renamed    map[string]renaming
	namespaces map[string]bool
}

type renaming struct{ original, unhashed string }

func namesOf(resources []*resource.Resource) names {
	n := names{renamed: map[string]renaming{}, namespaces: map[string]bool{}}
	for _, r := range resources {
		if first := original(r).Name; first != r.ID().Name {
			n.renamed[r.ID().Name] = renaming{first, r.Unhashed()}
		}
		n.namespaces[r.ID().Namespace] = true
	}
	return n
}

// neutral spells a value without the overlay's own namespaces, name prefixes and hashes, so that
// it is the same in each overlay that has it from one base.
func (n names) neutral(value *node.Node) string { return string(node.RawJSON(n.strip(value))) }

func (n names) strip(value *node.Node) *node.Node {
	if value.Kind() == node.String {
		if r, renamed := n.renamed[value.Text()]; renamed {
			return value.WithText(r.original)
		}
	}
	if value == nil || value.IsScalar() {
		return value
	}
	if namespace := value.Get("namespace"); namespace != nil && n.namespaces[namespace.Text()] {
		value = value.Without("namespace")
	}
	return value.EditChildren(func(_, child *node.Node) *node.Node { return n.strip(child) })
}

// neutralValues spells both sides of a change neutrally, unless it changes the very names that
// would be left out.
func (r Resource) neutralValues(c fieldpath.Pair) (before, after string) {
	before, after = r.names.before.neutral(c.Before), r.names.after.neutral(c.After)
	old, wasRenamed := r.names.before.renamed[c.Before.Text()]
	if onlyHash := wasRenamed && old == r.names.after.renamed[c.After.Text()]; before == after && !onlyHash {
		return string(node.RawJSON(c.Before)), string(node.RawJSON(c.After))
	}
	return before, after
}
