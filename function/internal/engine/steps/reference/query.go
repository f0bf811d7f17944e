package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// site is a referring field of one resource.
type site struct {
	referrer *resource.Resource
	reach    *reach
	link     *link
}

// query is one reference.
type query struct {
	site
	name, namespace *node.Node
	isMap           bool // it can hold a namespace
	// follow counts the renames that kustomize keeps no record of.
	follow bool
	// byOrigin reads the namespace as the one that the resource started in, not the one it is in.
	byOrigin bool
}

// withoutFollowing returns the query as kustomize would put it, without the renames that it misses.
func (q query) withoutFollowing() query {
	q.follow = false
	return q
}

func (q query) field() string { return cmp.Or(q.referrer.Root().PathOf(q.name), q.link.Dotted()) }

// admits reports whether r is a candidate: of the right kind, within reach, and so named now or once.
func (q query) admits(r *resource.Resource) bool {
	return (r.ID().Name == q.name.Text() || q.rewrites(r)) && q.hasKind(r) && q.reaches(r) && q.inNamespace(r)
}

// rewrites reports whether r had the name before some step, so that the field is to follow it.
// Any other candidate leaves the field as it is written.
func (q query) rewrites(r *resource.Resource) bool {
	return slices.ContainsFunc(r.Former(), func(f resource.Former) bool {
		return f.Name == q.name.Text() && (f.RenamedAt == nil || q.follow)
	})
}

// namedSoOnlyLater reports whether r got the name from a layer that renamed the referrer's
// resources too, and so after the reference was written.
func (q query) namedSoOnlyLater(r *resource.Resource) bool {
	renamedIn, _ := r.LastRename()
	return !q.rewrites(r) && renamedIn != nil && renamedIn.First <= q.referrer.Position() &&
		q.referrer.Position() <= renamedIn.Last
}

func (q query) hasKind(r *resource.Resource) bool {
	had := func(kind schema.GVK) bool { return r.Had(func(key resource.ID) bool { return kind.Selects(key.GVK) }) }
	if role, ok := q.role(); ok && !had(role) {
		return false
	}
	return had(q.link.target)
}

// role returns the kind that a roleRef asks for, if the field is its name.
func (q query) role() (schema.GVK, bool) {
	if !strings.HasSuffix(q.link.Path, "roleRef/name") {
		return schema.GVK{}, false
	}
	roleRef := q.referrer.Root().Get("roleRef")
	group, kind := roleRef.Get("apiGroup"), roleRef.Get("kind")
	return schema.GVK{Group: group.Text(), Kind: kind.Text()}, group != nil && kind != nil
}

func (q query) reaches(r *resource.Resource) bool {
	if q.reach == nil || r.ClusterScoped() || r.Key().Namespace == q.referrer.Key().Namespace {
		return true
	}
	return r.ID().Kind == "ServiceAccount" && q.reach.has[r.ID().Namespace]
}

func (q query) inNamespace(r *resource.Resource) bool {
	if q.namespace == nil {
		return true
	}
	given, has := q.namespace.Text(), r.Key().Namespace
	if q.byOrigin {
		has = r.Original().Namespace
	}
	return has == given || q.follow && slices.ContainsFunc(r.Former(), func(f resource.Former) bool {
		return f.RenamedAt != nil && f.Namespace == given
	})
}

// outcome is what a field says in the end.
type outcome struct{ name, namespace string }

func (o outcome) String() string {
	return resource.ID{Namespace: o.namespace, Name: o.name}.QualifiedName()
}

// outcome returns what the field would say if r won. A nil r leaves it as written.
func (q query) outcome(r *resource.Resource) outcome {
	o := outcome{q.name.Text(), q.namespace.Text()}
	if r != nil && q.rewrites(r) {
		if o.name = r.ID().Name; q.isMap && r.ID().Namespace != "" {
			o.namespace = r.ID().Namespace
		}
	}
	return o
}

func (q query) changedBy(r *resource.Resource) bool {
	q.follow = true // a referent was chosen under the real setting
	return r != nil && q.outcome(r) != q.outcome(nil)
}

func (q query) agree(candidates []*resource.Resource) bool {
	return !slices.ContainsFunc(candidates, func(r *resource.Resource) bool { return q.outcome(r) != q.outcome(candidates[0]) })
}
