package resource

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Set is the resources of a layer, in order. Every change to a resource goes through it, so that
// its indexes and the resource's history stay true.
type Set struct {
	// Layer is the one at work: the set's own, or a component within it.
	Layer *Layer

	list       []*Resource
	hasHoles   bool        // the list still holds removed resources
	unchecked  bool        // ids have come or changed since the last search for duplicates
	renamed    []*Resource // since the last search for namesakes
	indexes    []*fieldIndex
	derivation Derivation
	derived    *derivedIndex
	build      *Build
}

// NewSet makes the empty set of a layer.
func NewSet(build *Build, layer *Layer) *Set { return &Set{build: build, Layer: layer} }

// All returns the resources in order. The slice stays as it is while the set changes.
func (s *Set) All() []*Resource {
	if s.hasHoles {
		s.list = slices.DeleteFunc(slices.Clone(s.list), (*Resource).Removed)
		s.hasHoles = false
	}
	return slices.Clip(s.list)
}

// Add makes a document a resource of the layer at work. entry is the line that asked for it.
func (s *Set) Add(doc *node.Node, entry report.Place) *Resource {
	s.build.lastSerial++
	r := &Resource{Layer: s.Layer, Entry: entry, AsRead: doc, Secrets: &s.build.Secrets, serial: s.build.lastSerial}
	root, secrets := s.markSecrets(r, r.importHistory(doc))
	r.root = root
	r.noteSecrets(secrets)
	r.identity = s.identify(IDOf(r.root))
	s.build.KubernetesTypesLoaded = s.build.KubernetesTypesLoaded || s.build.Schema.TypeOf(r.id.GVK) == nil
	s.build.revise(r)
	s.insert(r)
	return r
}

// Absorb moves the resources of a finished inner layer to the end of the set.
func (s *Set) Absorb(inner *Set) {
	if len(s.list) == 0 {
		s.list, s.indexes, s.unchecked, s.derived = inner.All(), inner.indexes, inner.unchecked, nil
		return
	}
	for _, r := range inner.All() {
		s.insert(r)
	}
}

func (s *Set) insert(r *Resource) {
	s.list = append(s.list, r)
	s.unchecked = true
	s.derived.markStale(r)
	for _, index := range s.indexes {
		index.addResource(r)
	}
}

// Batch is how many resources are worth handing to another core.
const Batch = 64

// change is a resource's next tree, with all that can be found out about it apart from the set.
type change struct {
	root    *node.Node
	spreads []spreading
	secrets []string
	// renamed is set if root has another id, and renamedAt is the line that gave it.
	renamed   bool
	renamedTo identity
	renamedAt report.Place
	watched   bool
	err       error
}

// prepare fills in a change, which is too large to copy and is used again for another resource.
func (s *Set) prepare(c *change, r *Resource, edit func(*Resource) (*node.Node, error)) {
	if c.root, c.err = edit(r); c.err != nil || c.root == r.root {
		return
	}
	c.root, c.secrets = s.markSecrets(r, c.root)
	c.root, c.spreads = r.keepShared(c.root)
	id := IDOf(c.root)
	if c.renamed = id != r.id; c.renamed {
		changed := c.root.Get("metadata", "name")
		if id.Name == r.id.Name && id.Namespace != r.id.Namespace {
			changed = cmp.Or(c.root.Get("metadata", "namespace"), changed)
		}
		c.renamedTo, c.renamedAt = s.identify(id), changed.Origin()
	}
	c.watched = s.build.Watcher != nil && s.build.Watcher.Concerns(r.id.Kind, r.root, c.root)
}

// Remove deletes a resource.
func (s *Set) Remove(r *Resource) {
	r.removed, s.hasHoles = true, true
	s.build.announce(r, r.root)
	if s.build.Trace {
		s.build.Removals = append(s.build.Removals, Removal{r, s.build.Step})
	}
}

// RecordID notes a resource's id in its history, as each step that may rename it does beforehand.
func (s *Set) RecordID(r *Resource) {
	r.former = append(r.former, Former{Kind: r.key.Kind, Namespace: r.key.Namespace, Name: r.key.Name})
}

// Update gives a resource a new tree.
func (s *Set) Update(r *Resource, root *node.Node) {
	var c change
	s.prepare(&c, r, func(*Resource) (*node.Node, error) { return root, nil })
	s.commit(r, &c)
}

func (s *Set) commit(r *Resource, c *change) {
	if c.root == r.root {
		return
	}
	for _, spread := range c.spreads {
		if warning := spread.warning(r); warning != nil {
			s.build.Warn(warning)
		}
	}
	old := r.root
	r.root = c.root
	r.noteSecrets(c.secrets)
	s.build.revise(r)
	if c.watched {
		s.build.announce(r, old)
	}
	s.derived.markStale(r)
	if c.renamed {
		s.commitRename(r, c)
	}
	for _, index := range s.indexes {
		index.addValue(r, old)
	}
}

func (s *Set) commitRename(r *Resource, c *change) {
	r.renamedIn, r.renamedAt = s.Layer.Owner(), c.renamedAt
	was := Former{Kind: r.key.Kind, Namespace: r.key.Namespace, Name: r.key.Name}
	if len(r.former) == 0 || r.former[len(r.former)-1] != was {
		was.RenamedAt = new(r.renamedAt)
		r.former = append(r.former, was)
	}
	before := r.key
	r.identity = c.renamedTo
	s.unchecked, s.renamed = true, append(s.renamed, r)
	for _, index := range s.indexes {
		index.addID(r, &before)
	}
}

// AddHash appends a hash suffix to a resource's name.
func (s *Set) AddHash(r *Resource, hash string) {
	r.unhashed = r.Unhashed()
	s.RecordID(r)
	name := r.root.Get("metadata", "name")
	s.Update(r, r.root.Put(node.NewString(r.id.Name+"-"+hash, name.Origin()).InheritComments(name), "metadata", "name"))
}

// Rescope recomputes the keys after the build has taken on another schema.
func (s *Set) Rescope() {
	for _, r := range s.All() {
		r.identity = s.identify(r.id)
	}
	s.indexes = nil
}

// EditFailure is a resource that an edit returned an error for. The resource is left as it was.
type EditFailure struct {
	Resource *Resource
	Err      error
}

// Edit passes the trees of some resources through edit, in order.
func (s *Set) Edit(resources []*Resource, edit func(*Resource) (*node.Node, error)) []EditFailure {
	var c change
	return s.commitEach(resources, func(i int) *change {
		s.prepare(&c, resources[i], edit)
		return &c
	})
}

// EditAll is Edit for the whole set, on all cores: edit may touch only the resource that it is given.
func (s *Set) EditAll(edit func(*Resource) (*node.Node, error)) (failures []EditFailure) {
	const window = 1024 // resources that are still in the processor's cache when their changes are committed
	changes := make([]change, min(window, len(s.All())))
	for resources := range slices.Chunk(s.All(), window) {
		parallel.Each(len(resources), Batch, func(i int) bool {
			s.prepare(&changes[i], resources[i], edit)
			return true
		})
		failures = append(failures, s.commitEach(resources, func(i int) *change { return &changes[i] })...)
	}
	return failures
}

func (s *Set) commitEach(resources []*Resource, changeOf func(i int) *change) (failures []EditFailure) {
	for i, r := range resources {
		if c := changeOf(i); c.err != nil {
			failures = append(failures, EditFailure{r, c.err})
		} else {
			s.commit(r, c)
		}
	}
	return failures
}
