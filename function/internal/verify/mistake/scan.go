package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// scan is what one walk over a resource finds for the rules.
type scan struct {
	resource *resource.Resource
	names    *nameIndex
	// settled has the target of each reference that is plainly right, and references has the others.
	settled    []*resource.Resource
	references []reference
	// keepsAll puts the settled ones among the references too.
	keepsAll bool
	// images are those outside the lists of containers, which the images step always reaches.
	images []field
	dates  []field
	// imageless are the lists of containers in which one has no image.
	imageless []field
}

// field is a value and the way to it.
type field struct {
	path  fieldpath.Path
	value *node.Node
}

// specPath spells the path as a field spec does, which leads through lists without naming them.
func (f field) specPath() string {
	var keys []string
	for _, key := range f.keys() {
		keys = append(keys, strings.ReplaceAll(key.Text, "/", `\/`))
	}
	return strings.Join(keys, "/")
}

// replacementPath spells the path as a replacement does. It picks an entry by its name where it
// can, since patches shift the positions.
func (f field) replacementPath(root *node.Node) string {
	var path fieldpath.Path
	for _, step := range f.path {
		root = step.Child(root)
		if name := root.Get("name"); step.IsItem && name != f.value && stringOf(name) != "" {
			path = path.Select("name", "^"+name.Text()+"$")
		} else {
			path = append(path, step)
		}
	}
	return path.Dotted()
}

func (f field) keys() fieldpath.Path {
	return slices.DeleteFunc(slices.Clone(f.path), func(s fieldpath.Segment) bool { return s.IsItem })
}

func scanAll(names *nameIndex, fields *schema.Fields) []scan {
	declared, scans := declaredReferences(fields), make([]scan, len(names.all))
	batches := slices.Collect(slices.Chunk(scans, resource.Batch))
	parallel.Each(len(batches), 1, func(b int) bool {
		path := make(fieldpath.Path, 0, usualDepth)
		for i := range batches[b] {
			s := &batches[b][i]
			s.resource, s.names = names.all[b*resource.Batch+i], names
			s.walkResource(path)
			s.addDeclared(declared)
		}
		return true
	})
	return scans
}

func (s *scan) walkResource(path fieldpath.Path) {
	kind := s.resource.ID().Kind
	for key, value := range s.resource.Root().Fields() {
		switch path := append(path, fieldpath.Segment{Text: key.Text()}); {
		case key.Text() == "apiVersion", key.Text() == "kind":
		case key.Text() == "metadata":
			s.addAnnotations(value.Get("annotations"))
			s.walkData(append(path, fieldpath.Segment{Text: "labels"}), value.Get("labels"))
		case kind == "ConfigMap" || kind == "Secret":
			s.walkData(path, value)
		case key.Text() != "status":
			s.walk(path, s.resource.Root(), key.Text(), value)
		}
	}
}

// walk visits the value under a key of holder. The items of a list have the list's key, and no
// holder. path is reused, so what keeps it must copy it.
func (s *scan) walk(path fieldpath.Path, holder *node.Node, key string, value *node.Node) {
	switch value.Kind() {
	case node.String, node.Timestamp:
		if mayBeDate(value) {
			s.dates = append(s.dates, field{slices.Clone(path), value})
		} else {
			s.addString(path, holder, key, value)
		}
	case node.List:
		if isContainerList(key) && countWithoutImage(value) > 0 {
			s.imageless = append(s.imageless, field{slices.Clone(path), value})
		}
		for i, item := range value.Items() {
			s.walk(append(path, fieldpath.Item(i)), nil, key, item)
		}
	case node.Map:
		s.walkMap(path, key, value)
	}
}

func (s *scan) walkMap(path fieldpath.Path, key string, value *node.Node) {
	switch {
	case key == "openAPIV3Schema", strings.HasPrefix(key, "patches"): // these describe other resources
		return
	case holdsLabels(key):
		s.walkData(path, value)
		return
	}
	for inner, child := range value.Fields() {
		switch path := append(path, fieldpath.Segment{Text: inner.Text()}); {
		case inner.Text() == "name" && child.Kind() == node.String:
			s.addNamed(path, key, value)
		case inner.Text() == "resourceNames":
			s.addResourceNames(path, value)
		case child.Kind() == node.String && isImageField(key, value, inner.Text()):
			s.images = append(s.images, field{slices.Clone(path), child})
		default:
			s.walk(path, value, inner.Text(), child)
		}
	}
}

// walkData visits a map whose keys are the user's own, and so say nothing about its values.
func (s *scan) walkData(path fieldpath.Path, data *node.Node) {
	for key, value := range data.Fields() {
		if mayBeDate(value) {
			s.dates = append(s.dates, field{slices.Concat(path, fieldpath.Of(key.Text())), value})
		}
	}
}

func holdsLabels(key string) bool {
	return key == "selector" || key == "nodeSelector" || key == "tags" || endsWithWord(key, "Labels") || endsWithWord(key, "Annotations")
}

// endsWithWord reports whether a key in camel case is a capitalized word, or ends in it.
func endsWithWord(key, word string) bool {
	if len(key) == len(word) {
		return key[1:] == word[1:] && key[0]|' ' == word[0]|' '
	}
	return strings.HasSuffix(key, word)
}
