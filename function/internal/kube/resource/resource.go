// Package resource gives each Kubernetes object one identity through every rename, and keeps the
// objects of a layer in an indexed set.
package resource

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ID is what a resource is called at one time.
type ID struct {
	schema.GVK
	Namespace, Name string
}

// IDOf reads the id of a document.
func IDOf(doc *node.Node) ID {
	metadata := doc.Get("metadata")
	return ID{
		GVK:       schema.ParseGVK(doc.Get("apiVersion").TextOrEmpty(), doc.Get("kind").TextOrEmpty()),
		Namespace: metadata.Get("namespace").TextOrEmpty(),
		Name:      metadata.Get("name").TextOrEmpty(),
	}
}

// String gives "Deployment prod/web".
func (id ID) String() string { return id.Kind + " " + id.QualifiedName() }

// QualifiedName gives "prod/web", or "web" where there is no namespace.
func (id ID) QualifiedName() string {
	if id.Namespace == "" || id.Namespace == NoNamespace {
		return id.Name
	}
	return id.Namespace + "/" + id.Name
}

// Ref names the resource in a result.
func (id ID) Ref() report.ResourceRef {
	return report.ResourceRef{APIVersion: id.APIVersion(), Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}
}

// The namespaces of a key that stand for none.
const (
	// DefaultNamespace is where a namespaced resource is when it names no namespace.
	DefaultNamespace = "default"
	// NoNamespace is where cluster-scoped resources are, spelt as kustomize's name history has it.
	NoNamespace = "_non_namespaceable_"
)

// KeyOf returns an id in the form in which ids are compared: its namespace is the one in effect.
func KeyOf(id ID, types *schema.Schema) ID {
	if types.ClusterScoped(id.GVK) {
		id.Namespace = NoNamespace
	}
	id.Namespace = cmp.Or(id.Namespace, DefaultNamespace)
	return id
}

// identity is an id in each form that a set needs.
type identity struct {
	id, key ID
	// hash is equal for equal keys.
	hash uint64
}

var identitySeed = maphash.MakeSeed()

func (s *Set) identify(id ID) identity {
	key := KeyOf(id, s.build.Schema)
	return identity{id, key, maphash.Comparable(identitySeed, [...]string{key.Kind, key.Namespace, key.Name})}
}

// Resource is one object of a build. Only its Set changes it.
type Resource struct {
	// Layer is the use of a kustomization folder that brought it in, and Entry the line that did.
	Layer *Layer
	Entry report.Place

	// AsRead is the tree that it started with.
	AsRead *node.Node

	// A generator made a Generated resource, and has merged into or replaced an Absorbed one.
	Generated, Absorbed bool

	NeedsHash bool
	// FromChart resources have had their namespace from Helm.
	FromChart bool
	Affixes   Affixes
	// Incomplete is set once an error has kept unknown fields out of it.
	Incomplete bool
	// Literal is set once it is known that nothing will fill in a ${variable} in it.
	Literal bool

	// Secrets are those of its build.
	Secrets *Secrets
	// CopiedIn has what replacements have copied into a Secret, with the origins of the sources.
	CopiedIn []*node.Node

	// Revisions, References and Copies are kept only in a traced build.
	Revisions  []Revision
	References []Reference
	Copies     []*Copy

	root *node.Node
	identity
	former   []Former
	unhashed string
	// The latest rename, which is to blame if it causes a duplicate.
	renamedIn *Layer
	renamedAt report.Place

	shared  []*node.Node
	pending []pending
	serial  int
	removed bool
	// standIn is the equal copy that was kept in its place.
	standIn *Resource
	// mergedFrom are the layers of the copies that it stands in for.
	mergedFrom []*Layer
}

// Former is an id that a resource once had, as a key.
type Former struct {
	Kind, Namespace, Name string
	// RenamedAt is set for a rename that kustomize keeps no record of, by a replacement or a
	// patchesJson6902 entry. Selectors do not see such an id, since kustomize's do not.
	RenamedAt *report.Place
}

// Revision is a resource as one step left it.
type Revision struct {
	// Step is only for people to read. Code goes by Effect.
	Step   string
	Effect Effect
	At     report.Place
	Layer  *Layer
	Root   *node.Node
	// Patch is the document or the list of operations, if the step is a patch.
	Patch *node.Node
}

// Effect is what a step does, as far as later steps and checks need to know.
type Effect uint8

// The effects. Most steps have none of note.
const (
	ReadsResources Effect = iota + 1
	SetsLabels
	// CopiesValues is the effect of a step that takes text from one resource into another.
	CopiesValues
)

// Reference is a field that names another resource.
type Reference struct {
	Field string
	To    *Resource
}

// Root returns the resource's tree.
func (r *Resource) Root() *node.Node { return r.root }

// ID returns the current id, as written.
func (r *Resource) ID() ID { return r.id }

// Key returns the current id in the form in which ids are compared.
func (r *Resource) Key() ID { return r.key }

// Ref names the resource in a result.
func (r *Resource) Ref() report.ResourceRef { return r.id.Ref() }

func (r *Resource) String() string { return r.id.String() }

// At returns the place where the resource's text starts.
func (r *Resource) At() report.Place { return r.root.Origin() }

// ClusterScoped reports whether the resource is of a kind that has no namespace.
func (r *Resource) ClusterScoped() bool { return r.key.Namespace == NoNamespace }

// Removed reports whether a step deleted the resource.
func (r *Resource) Removed() bool { return r.removed }

// Unhashed returns the name without its hash suffix.
func (r *Resource) Unhashed() string { return cmp.Or(r.unhashed, r.id.Name) }

// AwaitsHash reports whether the name is yet to get its hash suffix.
func (r *Resource) AwaitsHash() bool { return r.NeedsHash && r.Unhashed() == r.id.Name }

// Former returns the earlier ids, oldest first. The caller must not change them.
func (r *Resource) Former() []Former { return r.former }

// Recorded yields the earlier keys that kustomize knows of, oldest first. A step that might have
// renamed a resource records its id, so the current one may be among them.
func (r *Resource) Recorded() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for _, former := range r.former {
			if former.RenamedAt == nil && !yield(r.KeyWhen(former)) {
				return
			}
		}
	}
}

// KeyWhen returns a former id as a key. History does not cover the API version.
func (r *Resource) KeyWhen(former Former) ID {
	key := r.key
	key.Kind, key.Namespace, key.Name = former.Kind, former.Namespace, former.Name
	return key
}

// Original returns the first recorded key.
func (r *Resource) Original() ID {
	for key := range r.Recorded() {
		return key
	}
	return r.key
}

// Had reports whether the current key or a recorded one passes a test.
func (r *Resource) Had(test func(key ID) bool) bool {
	for key := range r.Recorded() {
		if test(key) {
			return true
		}
	}
	return test(r.key)
}

// Names returns each name that the resource has had, with its namespace, oldest first.
func (r *Resource) Names() []string {
	names := make([]string, 0, len(r.former)+1)
	for _, former := range r.former {
		if former.Namespace == DefaultNamespace && r.id.Namespace != DefaultNamespace {
			former.Namespace = ""
		}
		names = append(names, r.KeyWhen(former).QualifiedName())
	}
	return slices.Compact(append(names, r.id.QualifiedName()))
}

// RenderedBy is the annotation of each resource that the function has rendered.
const RenderedBy = "laminate.dev/rendered-by"

// LocalConfigAnnotation keeps an object out of the cluster.
const LocalConfigAnnotation = "config.kubernetes.io/local-config"

// LocalConfig reports whether the resource only serves the build and stays out of the output.
func (r *Resource) LocalConfig() bool {
	mark := r.root.Get("metadata", "annotations", LocalConfigAnnotation)
	return mark != nil && mark.Text() != "false"
}

// MayShareID reports whether two resources may have one id. A local-config resource belongs
// to its layer, and a component that two others include brings the same one twice.
func (r *Resource) MayShareID(other *Resource) bool {
	if r.Layer.Owner() != other.Layer.Owner() {
		return r.LocalConfig() || other.LocalConfig()
	}
	return r.Layer != other.Layer && r.At() == other.At() && r.LocalConfig() && other.LocalConfig()
}

// Affixes are the prefixes and suffixes that layers gave a name, innermost first.
type Affixes struct {
	Prefixes, Suffixes []string
}

// LastRename returns the layer and the line that last changed the id, if any did.
func (r *Resource) LastRename() (*Layer, report.Place) { return r.renamedIn, r.renamedAt }
