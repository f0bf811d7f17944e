package host

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// RenderedBy is the annotation that marks a rendered resource with its owner: the output folder.
const RenderedBy = resource.RenderedBy

// LegacyPath is the older spelling of the path annotation. Hosts require the two to agree.
const LegacyPath = fn.ConfigPrefix + "path"

// The other annotations of hosts that the SDK has no name for.
const (
	packagePath = "internal.config.kubernetes.io/package-path"
	selectionID = "internal.config.kubernetes.io/kpt-resource-id"
	// oldSelectionID is how older kpts spell it. A copy that kept either would be silently discarded.
	oldSelectionID = "internal.config.k8s.io/kpt-resource-id"
	kustomizeID    = "kustomize.config.k8s.io/id"
	legacyIndex    = fn.ConfigPrefix + "index"
	legacyID       = "config.k8s.io/id"
	runtimeSpec    = fn.ConfigPrefix + "function"
)

// What results call the documents that have no file.
const (
	unnamedItems  = "<items>"
	unnamedConfig = "<functionConfig>"
)

// item is one document that the host sent.
type item struct {
	raw *yaml.Node
	// path starts at the top of the package. It is "" for an item that came from no file.
	path  string
	index int
	// pkg is the folder of the subpackage that holds the item, or "" for the top package.
	pkg  string
	file *report.File
	// document returns the item as its file has it, without the host's annotations. It is computed once.
	document func() (*node.Node, error)
}

// newItem makes an item that has no file yet.
func newItem(raw *yaml.Node, shownAs string, position int) *item {
	it := &item{raw: raw, file: &report.File{Path: shownAs, Item: &report.Item{Index: position}}}
	it.document = sync.OnceValues(it.convert)
	return it
}

func (it *item) annotation(key string) string { return scalar(it.raw, "metadata", "annotations", key) }

func (it *item) kind() string { return scalar(it.raw, "kind") }

func (it *item) name() string { return scalar(it.raw, "metadata", "name") }

func (it *item) group() string {
	group, _, _ := strings.Cut(scalar(it.raw, "apiVersion"), "/")
	return group
}

// place returns the item as a whole.
func (it *item) place() report.Place { return report.Place{File: it.file} }

// ownPath is the path within the item's own package, which may be a subpackage.
func (it *item) ownPath() string {
	return slashed(cmp.Or(it.annotation(fn.PathAnnotation), it.annotation(LegacyPath)))
}

// locate sets the item's path from its annotations, relative to the top package's folder.
func (it *item) locate(top string) {
	if own := it.ownPath(); own != "" {
		index, _ := strconv.Atoi(cmp.Or(it.annotation(fn.IndexAnnotation), it.annotation(legacyIndex)))
		it.pkg = strings.TrimPrefix(strings.TrimPrefix(slashed(it.annotation(packagePath)), top), "/")
		it.moveTo(strings.TrimPrefix(path.Join(it.pkg, own), "/"), index)
	}
}

func (it *item) moveTo(file string, index int) {
	it.path, it.index = file, index
	it.file.Path, it.file.Item.Index = file, index
}

func (it *item) convert() (*node.Node, error) {
	doc, err := node.FromYAML(it.raw, it.file)
	if err != nil {
		return nil, err
	}
	doc = withoutHostAnnotations(doc, node.HasAlias(it.raw))
	if list := doc.Get(kyaml.BareSeqNodeWrappingKey); list != nil {
		doc = list
	}
	it.describe(doc)
	return doc, nil
}

// describe makes results name the item and its fields as a document does.
func (it *item) describe(doc *node.Node) {
	it.file.Item.Ref = resource.IDOf(doc).Ref()
	it.file.Item.FieldAt = func(line, column int) string { return fieldAt(doc, line, column) }
}

// withoutHostAnnotations removes the annotations that hosts add, except kustomize's name history. With
// deeply it also removes the copies that a YAML alias of the metadata leaves elsewhere in the tree.
func withoutHostAnnotations(doc *node.Node, deeply bool) *node.Node {
	keys := []string{
		fn.PathAnnotation, fn.IndexAnnotation, fn.IDAnnotation, fn.SeqIndentAnnotation, fn.InternalAnnotationsMigrationResourceIDAnnotation,
		packagePath, selectionID, oldSelectionID, kustomizeID, LegacyPath, legacyIndex, legacyID,
	}
	if deeply {
		var added []*node.Node
		for _, key := range keys {
			if value := resource.Annotation(doc, key); value != nil {
				added = append(added, value)
			}
		}
		doc = without(doc, added)
	} else {
		doc = resource.Unannotate(doc, keys...)
	}
	if doc.Get("metadata").IsEmpty() {
		return doc.Without("metadata")
	}
	return doc
}

// without removes the fields whose values are these nodes, and the maps that this leaves empty.
func without(n *node.Node, values []*node.Node) *node.Node {
	edited := n.EditChildren(func(_, child *node.Node) *node.Node { return without(child, values) })
	for key, value := range edited.Fields() {
		if slices.Contains(values, value) || value.IsEmpty() && value != n.Get(key.Text()) {
			edited = edited.Without(key.Text())
		}
	}
	return edited
}

// slashed reads a path that a host on Windows may have written.
func slashed(osPath string) string { return strings.ReplaceAll(osPath, `\`, "/") }

// within reports whether a clean path is a folder or lies below it.
func within(folder, name string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}
