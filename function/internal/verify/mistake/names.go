package mistake

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// nameIndex finds the resource that a reference means.
type nameIndex struct {
	all     []*resource.Resource
	current map[qualifiedName][]*resource.Resource
	// ever lists under each name all that have or had it, in the order of their layers. Most builds
	// never need it.
	ever func() map[qualifiedName][]*resource.Resource
}

type qualifiedName struct{ namespace, name string }

// anyNamespace is the namespace under which an index lists the entries of all namespaces.
const anyNamespace = "*"

// mostCandidates bounds the work for one reference or selector. Past it, a rule says nothing.
const mostCandidates = 256

func newNameIndex(all []*resource.Resource) *nameIndex {
	x := &nameIndex{all: all, current: make(map[qualifiedName][]*resource.Resource, len(all)/2)}
	for _, r := range all {
		key := qualifiedName{namespaceOf(r), r.ID().Name}
		x.current[key] = append(x.current[key], r)
	}
	x.ever = sync.OnceValue(x.indexEveryName)
	return x
}

func (x *nameIndex) indexEveryName() map[qualifiedName][]*resource.Resource {
	ever := map[qualifiedName][]*resource.Resource{}
	add := func(name string, r *resource.Resource) {
		for _, key := range [...]qualifiedName{{namespaceOf(r), name}, {anyNamespace, name}} {
			if list := ever[key]; len(list) == 0 || list[len(list)-1] != r {
				ever[key] = append(list, r)
			}
		}
	}
	for _, r := range slices.SortedStableFunc(slices.Values(x.all), func(a, b *resource.Resource) int { return position(a) - position(b) }) {
		last := r.ID().Name
		add(last, r)
		for _, former := range r.Former() {
			if former.Name != last {
				last = former.Name
				add(last, r)
			}
		}
	}
	return ever
}

func position(r *resource.Resource) int { return r.Layer.Owner().First }

// namespaceOf is a resource's namespace in effect. The namespace step gives one to every custom
// kind, so the name of the kind has to tell which of those have none.
func namespaceOf(r *resource.Resource) string {
	if kind := r.ID().Kind; strings.HasPrefix(kind, "Cluster") && kind != "Cluster" || strings.HasSuffix(kind, "Class") {
		return resource.NoNamespace
	}
	return r.Key().Namespace
}

// bind sets the target of a reference that has no obvious one, if the build has any.
func (x *nameIndex) bind(ref *reference) {
	if ref.target == nil {
		ref.target = x.nearest(ref, ref.reaches)
	}
}

// obviousTarget returns a resource that has the name now, and that no other can take precedence
// over: it is of the referrer's own layer, or the references step wrote its name into the field.
func (x *nameIndex) obviousTarget(ref *reference) *resource.Resource {
	for _, namespace := range [...]string{ref.home(), resource.NoNamespace} {
		namesakes := x.current[qualifiedName{namespace, ref.name}]
		for _, r := range namesakes[:min(len(namesakes), mostCandidates)] {
			if ref.kind.admits(r) && (r.Layer.Owner() == ref.from.Layer.Owner() || nameOrigin(r) == ref.value.Origin()) {
				return r
			}
		}
	}
	return nil
}

func nameOrigin(r *resource.Resource) report.Place { return r.Root().Get("metadata", "name").Origin() }

// nearest looks in the referrer's layer, and then in each one around it, for a resource of the
// right kind that has or had the name and passes a test. It returns nil where several fit.
func (x *nameIndex) nearest(ref *reference, test func(*resource.Resource) bool) *resource.Resource {
	everywhere := x.ever()[qualifiedName{anyNamespace, ref.name}]
	for layer := ref.from.Layer.Owner(); layer != nil && len(everywhere) > 0; layer = layer.Parent {
		candidates := within(everywhere, layer)
		if len(candidates) > mostCandidates {
			candidates = within(x.ever()[qualifiedName{ref.home(), ref.name}], layer)
		}
		if len(candidates) > mostCandidates {
			return nil
		}
		var found []*resource.Resource
		for _, r := range candidates {
			if r != ref.from && ref.kind.admits(r) && test(r) {
				found = append(found, r)
			}
		}
		if i := slices.IndexFunc(found, ref.isSpeltAs); i >= 0 {
			return found[i]
		}
		if len(found) > 1 {
			return nil
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// within returns the part of a list in the order of layers that lies within a layer.
func within(list []*resource.Resource, layer *resource.Layer) []*resource.Resource {
	from := func(first int) int {
		i, _ := slices.BinarySearchFunc(list, first, func(r *resource.Resource, first int) int { return position(r) - first })
		return i
	}
	return list[from(layer.First):from(layer.Last+1)]
}

// home is the namespace that a reference points into.
func (ref *reference) home() string { return cmp.Or(ref.namespace, namespaceOf(ref.from)) }

// reaches reports whether a resource is where the reference points, or has been moved from there.
func (ref *reference) reaches(r *resource.Resource) bool {
	home, has := ref.home(), namespaceOf(r)
	switch {
	case has == home || has == resource.NoNamespace || home == resource.NoNamespace:
		return true
	case r.ID().Namespace == "":
		// It gets a namespace when it is deployed, or is of a custom kind that has none. A template
		// stands for namespaces that are not known yet.
		return (!r.NeedsHash || ref.namespace != "") && !strings.Contains(ref.namespace, "{{")
	}
	return ref.namespace != "" && slices.ContainsFunc(r.Former(), func(f resource.Former) bool { return f.Namespace == home })
}

// isSpeltAs reports whether the reference has the present name and namespace of a resource.
func (ref *reference) isSpeltAs(r *resource.Resource) bool {
	id := r.ID()
	return ref.name == id.Name && (ref.namespace == "" || id.Namespace == "" || ref.namespace == id.Namespace || namespaceOf(r) == resource.NoNamespace)
}
