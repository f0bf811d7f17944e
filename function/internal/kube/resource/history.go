package resource

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomize keeps a resource's history in annotations. laminate reads and writes them only at its
// borders: when kustomize runs it, and when it runs another function.
const (
	internalPrefix = "internal.config.kubernetes.io/"

	previousNames      = internalPrefix + "previousNames"
	previousNamespaces = internalPrefix + "previousNamespaces"
	previousKinds      = internalPrefix + "previousKinds"
	prefixes           = internalPrefix + "prefixes"
	suffixes           = internalPrefix + "suffixes"
	generatorBehavior  = internalPrefix + "generatorBehavior"
	helmGenerated      = internalPrefix + "helm-generated"

	// NeedsHashAnnotation asks for a hash suffix.
	NeedsHashAnnotation = internalPrefix + "needsHashSuffix"
	// AllowNameChangeAnnotation lets the patch that has it rename its resource.
	AllowNameChangeAnnotation = internalPrefix + "allowNameChange"
	// AllowKindChangeAnnotation lets the patch that has it change its resource's kind.
	AllowKindChangeAnnotation = internalPrefix + "allowKindChange"
	// OriginAnnotation names the file or the step that a resource came from.
	OriginAnnotation = "config.kubernetes.io/origin"
	// Enabled is the value that switches those annotations on.
	Enabled = "enabled"
)

// WithoutBookkeeping returns a document less the annotations that tools keep for themselves.
func WithoutBookkeeping(doc *node.Node) *node.Node {
	return Unannotate(withoutHistory(doc), AllowNameChangeAnnotation, AllowKindChangeAnnotation, internalPrefix+"refBy",
		internalPrefix+"path", internalPrefix+"index", internalPrefix+"id", internalPrefix+"seqindent",
		internalPrefix+"annotations-migration-resource-id",
		"config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id")
}

func withoutHistory(doc *node.Node) *node.Node {
	return Unannotate(doc, previousNames, previousNamespaces, previousKinds, prefixes, suffixes,
		generatorBehavior, NeedsHashAnnotation, helmGenerated)
}

// importHistory takes over the history in a document's annotations, and returns it without them.
func (r *Resource) importHistory(doc *node.Node) *node.Node {
	bare := withoutHistory(doc)
	if bare == doc {
		return doc
	}
	list := func(key string) []string {
		if value := Annotation(doc, key); value != nil {
			return strings.Split(value.Text(), ",")
		}
		return nil
	}
	names, namespaces, kinds := list(previousNames), list(previousNamespaces), list(previousKinds)
	if !slices.Equal(names, r.recorded(func(key ID) string { return key.Name })) {
		r.former = nil
		for i := range min(len(names), len(namespaces), len(kinds)) {
			r.former = append(r.former, Former{Kind: kinds[i], Namespace: namespaces[i], Name: names[i]})
		}
	}
	r.Affixes = Affixes{Prefixes: list(prefixes), Suffixes: list(suffixes)}
	r.NeedsHash = Annotation(doc, NeedsHashAnnotation).Text() == Enabled
	r.Generated = r.Generated || r.NeedsHash || Annotation(doc, generatorBehavior) != nil
	r.FromChart = Annotation(doc, helmGenerated).Text() == "true"
	return bare
}

// ReplaceHistory gives the resource the history in a document's annotations, or none, and returns
// the document without them.
func (r *Resource) ReplaceHistory(doc *node.Node) *node.Node {
	r.former, r.Affixes, r.Generated, r.NeedsHash, r.FromChart = nil, Affixes{}, false, false, false
	return r.importHistory(doc)
}

// WithHistory returns the resource's tree with its history as kustomize's annotations.
func (r *Resource) WithHistory() *node.Node {
	doc := r.root
	set := func(key string, values ...string) {
		if len(values) > 0 {
			doc = Annotate(doc, key, strings.Join(values, ","), r.Entry)
		}
	}
	set(previousNames, r.recorded(func(key ID) string { return key.Name })...)
	set(previousNamespaces, r.recorded(func(key ID) string { return key.Namespace })...)
	set(previousKinds, r.recorded(func(key ID) string { return key.Kind })...)
	set(prefixes, r.Affixes.Prefixes...)
	set(suffixes, r.Affixes.Suffixes...)
	if r.Generated && !r.FromChart {
		set(generatorBehavior, "unspecified")
	}
	if r.NeedsHash {
		set(NeedsHashAnnotation, Enabled)
	}
	if r.FromChart {
		set(helmGenerated, "true")
	}
	return doc
}

// WithFormerIDs returns a document that has earlier ids, oldest first, once it is added to a Set.
func WithFormerIDs(doc *node.Node, formers []Former) *node.Node {
	return (&Resource{root: doc, former: formers}).WithHistory()
}

// Resume gives a resource that was just added the history that it has from an earlier build, if any.
func (r *Resource) Resume(formers []Former, affixes Affixes) {
	if len(formers) > 0 {
		r.former, r.Affixes = formers, affixes
	}
}

func (r *Resource) recorded(part func(ID) string) []string {
	var parts []string
	for key := range r.Recorded() {
		// A comma would put kustomize's three lists out of step, which makes it panic.
		if !strings.Contains(key.Name+key.Namespace+key.Kind, ",") {
			parts = append(parts, part(key))
		}
	}
	return parts
}

// WithAnnotationsMap returns the resource's tree with an annotations map wherever kustomize would
// have one for its history. Many JSON patches add an annotation and count on that.
//
// Quirk: such a patch works only after a step that left history.
func (r *Resource) WithAnnotationsMap() *node.Node {
	if r.HasHistory() && r.root.Get("metadata", "annotations").IsNull() {
		return r.root.Put(node.NewMap(r.At()), "metadata", "annotations")
	}
	return r.root
}

// HasHistory reports whether kustomize would have annotated the resource by now.
func (r *Resource) HasHistory() bool {
	return r.Generated || slices.ContainsFunc(r.former, func(f Former) bool { return f.RenamedAt == nil })
}

// HasHiddenAnnotations reports whether kustomize may have annotations on the resource that the tree
// lacks: its history, or the transformations that it lists beside an origin even if nobody asks.
func (r *Resource) HasHiddenAnnotations() bool {
	return r.HasHistory() || Annotation(r.root, OriginAnnotation) != nil
}

// RecordAll makes every rename one that kustomize is told of, so that it moves references too.
func (r *Resource) RecordAll() {
	for i := range r.former {
		r.former[i].RenamedAt = nil
	}
}

// Forget drops a name from the history.
func (r *Resource) Forget(name string) {
	r.former = slices.DeleteFunc(r.former, func(f Former) bool { return f.Name == name })
}
