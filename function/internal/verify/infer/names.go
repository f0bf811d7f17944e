package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

type qualifiedName struct{ namespace, name string }

// anyNamespace is the namespace under which an index lists the entries of all namespaces.
const anyNamespace = "*"

// MostCandidates bounds the work for one reference. Past it, the reference gets no target.
const MostCandidates = 256

func (x *Found) indexEveryName() map[qualifiedName][]*resource.Resource {
	ever := map[qualifiedName][]*resource.Resource{}
	add := func(name string, r *resource.Resource) {
		for _, key := range [...]qualifiedName{{NamespaceOf(r), name}, {anyNamespace, name}} {
			if list := ever[key]; len(list) == 0 || list[len(list)-1] != r {
				ever[key] = append(list, r)
			}
		}
	}
	byPosition := func(a, b *resource.Resource) int { return a.Position() - b.Position() }
	for _, r := range slices.SortedStableFunc(slices.Values(x.Deployed), byPosition) {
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

// NamespaceOf is a resource's namespace in effect. The namespace step gives one to every custom
// kind, so the name of the kind has to tell which of those have none.
func NamespaceOf(r *resource.Resource) string {
	if SoundsClusterScoped(r.ID().Kind) {
		return resource.NoNamespace
	}
	return r.Key().Namespace
}

// SoundsClusterScoped guesses from its name whether a custom kind has no namespace.
func SoundsClusterScoped(kind string) bool {
	return strings.HasPrefix(kind, "Cluster") && kind != "Cluster" || strings.HasSuffix(kind, "Class")
}

// obviousTarget returns a resource that has the name now, and that no other can take precedence
// over: it is of the referrer's own layer, or the references step wrote its name into the field.
func (x *Found) obviousTarget(ref *Reference) *resource.Resource {
	for _, namespace := range [...]string{ref.Home(), resource.NoNamespace} {
		namesakes := x.current[qualifiedName{namespace, ref.Name}]
		for _, r := range namesakes[:min(len(namesakes), MostCandidates)] {
			if ref.kind.admits(r) &&
				(r.Layer.Owner() == ref.From.Layer.Owner() || NameOrigin(r) == ref.Value.Origin()) {
				return r
			}
		}
	}
	return nil
}

// NameOrigin returns the line that gave a resource its name.
func NameOrigin(r *resource.Resource) report.Place { return r.Root().Get("metadata", "name").Origin() }

// Nearest looks in the referrer's layer, and then in each one around it, for a resource of the
// right kind that has or had the name and passes a test. It returns nil where several fit.
func (x *Found) Nearest(ref *Reference, test func(*resource.Resource) bool) *resource.Resource {
	everywhere := x.ever()[qualifiedName{anyNamespace, ref.Name}]
	for layer := ref.From.Layer.Owner(); layer != nil && len(everywhere) > 0; layer = layer.Parent {
		candidates := layer.Within(everywhere)
		if len(candidates) > MostCandidates {
			candidates = layer.Within(x.ever()[qualifiedName{ref.Home(), ref.Name}])
		}
		if len(candidates) > MostCandidates {
			return nil
		}
		found := collect.Filter(candidates, func(r *resource.Resource) bool {
			return r != ref.From && ref.kind.admits(r) && test(r)
		})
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

// Meant returns the resource that another means by a group, kind, name and perhaps a namespace, or nil.
// One that was written with that id beside the referrer comes before one that has got it since.
func (x *Found) Meant(from *resource.Resource, id resource.ID) *resource.Resource {
	kind := kindEvidence{kind: id.Kind, group: &id.Group}
	ref := &Reference{From: from, Name: id.Name, Namespace: id.Namespace, kind: kind}
	reaches := func(r *resource.Resource) bool {
		if id.Namespace == "" || r.ID().Namespace == "" {
			return ref.reaches(r)
		}
		return r.Key().Namespace == id.Namespace ||
			slices.ContainsFunc(r.Former(), func(f resource.Former) bool { return f.Namespace == id.Namespace })
	}
	asWritten := func(r *resource.Resource) bool {
		was := r.Original()
		return r.Layer.Owner() == from.Layer.Owner() && was.Name == id.Name &&
			(was.Namespace == cmp.Or(id.Namespace, from.Original().Namespace) || r.ClusterScoped())
	}
	return cmp.Or(x.Nearest(ref, asWritten), x.Nearest(ref, reaches))
}

// Home is the namespace that a reference points into.
func (ref *Reference) Home() string { return cmp.Or(ref.Namespace, NamespaceOf(ref.From)) }

// reaches reports whether a resource is where the reference points, or has been moved from there.
func (ref *Reference) reaches(r *resource.Resource) bool {
	home, has := ref.Home(), NamespaceOf(r)
	switch {
	case has == home || has == resource.NoNamespace || home == resource.NoNamespace:
		return true
	case r.ID().Namespace == "":
		// It gets a namespace when it is deployed, or is of a custom kind that has none. A template
		// stands for namespaces that are not known yet.
		return (!r.NeedsHash || ref.Namespace != "") && !strings.Contains(ref.Namespace, "{{")
	}
	return ref.Namespace != "" && slices.ContainsFunc(r.Former(), func(f resource.Former) bool {
		return f.Namespace == home
	})
}

// isSpeltAs reports whether the reference has the present name and namespace of a resource.
func (ref *Reference) isSpeltAs(r *resource.Resource) bool {
	id := r.ID()
	return ref.Name == id.Name &&
		(ref.Namespace == "" || id.Namespace == "" || ref.Namespace == id.Namespace ||
			NamespaceOf(r) == resource.NoNamespace)
}
