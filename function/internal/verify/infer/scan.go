package infer

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Scan is what one walk over a resource finds.
type Scan struct {
	Resource *resource.Resource
	names    *Found
	// settled has the target of each reference that is plainly right.
	settled []*resource.Resource
	// References are the others.
	References []Reference
	// keepsAll puts the settled ones among the references too.
	keepsAll bool
	// Images are those outside the lists of containers, which the images step always reaches.
	Images []Field
	// Unquoted are the dates and numbers that may be printed in another spelling.
	Unquoted []Field
	// Imageless are the lists of containers in which one has no image.
	Imageless []Field
}

// Field is a value and the way to it.
type Field struct {
	Path  fieldpath.Path
	Value *node.Node
}

func (s *Scan) walkResource(path fieldpath.Path) {
	kind := s.Resource.ID().Kind
	for key, value := range s.Resource.Root().Fields() {
		switch path := append(path, fieldpath.Segment{Text: key.Text()}); {
		case key.Text() == "apiVersion", key.Text() == "kind":
		case key.Text() == "metadata":
			s.addAnnotations(value.Get("annotations"))
			s.walkData(append(path, fieldpath.Segment{Text: "labels"}), value.Get("labels"))
		case kind == "ConfigMap" || kind == "Secret":
			s.walkData(path, value)
		case key.Text() != "status":
			s.walk(path, s.Resource.Root(), key.Text(), value)
		}
	}
}

// walk visits the value under a key of holder. The items of a list have the list's key, and no
// holder. path is reused, so what keeps it must copy it.
func (s *Scan) walk(path fieldpath.Path, holder *node.Node, key string, value *node.Node) {
	switch value.Kind() {
	case node.String, node.Timestamp, node.Int, node.Float:
		if MayBeRespelt(value) {
			s.Unquoted = append(s.Unquoted, Field{slices.Clone(path), value})
		} else if value.Kind() == node.String {
			s.addString(path, holder, key, value)
		}
	case node.List:
		if IsContainerList(key) && slices.ContainsFunc(value.Items(), lacksImage) {
			s.Imageless = append(s.Imageless, Field{slices.Clone(path), value})
		}
		for i, item := range value.Items() {
			s.walk(append(path, fieldpath.Item(i)), nil, key, item)
		}
	case node.Map:
		s.walkMap(path, key, value)
	}
}

func (s *Scan) walkMap(path fieldpath.Path, key string, value *node.Node) {
	switch {
	case key == "openAPIV3Schema", strings.HasPrefix(key, "patches"): // these describe other resources
		return
	case HoldsLabels(key):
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
			s.Images = append(s.Images, Field{slices.Clone(path), child})
		default:
			s.walk(path, value, inner.Text(), child)
		}
	}
}

// walkData visits a map whose keys are the user's own, and so say nothing about its values.
func (s *Scan) walkData(path fieldpath.Path, data *node.Node) {
	for key, value := range data.Fields() {
		if MayBeRespelt(value) {
			s.Unquoted = append(s.Unquoted, Field{slices.Concat(path, fieldpath.Of(key.Text())), value})
		}
	}
}

// HoldsLabels reports whether a key is that of a map whose own keys are the user's.
func HoldsLabels(key string) bool {
	return key == "selector" || key == "nodeSelector" || key == "tags" || EndsWithWord(key, "Labels") ||
		EndsWithWord(key, "Annotations")
}

// EndsWithWord reports whether a key in camel case is a capitalized word, or ends in it.
func EndsWithWord(key, word string) bool {
	if len(key) == len(word) {
		return key[1:] == word[1:] && key[0]|' ' == word[0]|' '
	}
	return strings.HasSuffix(key, word)
}

// isImageField reports whether a key of a map holds an image that the images step may not reach.
func isImageField(holderKey string, holder *node.Node, key string) bool {
	if key == "value" { // an operator gets the images that it runs in variables such as AGENT_IMAGE
		return holderKey == "env" && strings.Contains(holder.Get("name").Text(), "IMAGE") && strings.ContainsAny(holder.Get(key).Text(), ":/")
	}
	return (EndsWithWord(key, "Image") || key == "imageName") && !IsContainerList(holderKey) &&
		!hasTagApart(holder, key)
}

// hasTagApart reports whether a key holds only a repository, as image does beside imageTag.
func hasTagApart(holder *node.Node, key string) bool {
	if strings.ContainsAny(path.Base(holder.Get(key).Text()), ":@") || holder.Len() > MostCandidates {
		return false
	}
	return slices.ContainsFunc(holder.Keys(), func(other string) bool {
		return EndsWithWord(other, "Tag") || EndsWithWord(other, "Version") || EndsWithWord(other, "Digest")
	})
}

// IsContainerList reports whether a key is that of a pod's containers.
func IsContainerList(key string) bool { return key == "containers" || key == "initContainers" }

func lacksImage(container *node.Node) bool { return container.Get("image") == nil }

// MayBeRespelt reports whether a value was written as a date, or as a number other than a short
// decimal integer.
func MayBeRespelt(value *node.Node) bool {
	const exactDigits = 15 // of a float64
	written := value.AsWritten()
	if text := written.Text(); written.Kind() == node.Int {
		return len(text) > exactDigits || len(text) > 1 && (text[0] == '0' || strings.ContainsAny(text, "+_"))
	}
	return written.Kind() == node.Float || written.Kind() == node.Timestamp
}
