// Package object holds facts about Kubernetes objects that are no part of kustomize.
package object

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// IsList reports whether a document stands for the objects in its items.
func IsList(doc *node.Node) bool {
	return strings.HasSuffix(doc.Get("kind").Text(), "List") && doc.Get("items") != nil
}

// OpenLists returns documents with each list replaced by its items.
func OpenLists(docs []*node.Node) (opened []*node.Node) {
	for _, doc := range docs {
		if IsList(doc) {
			opened = append(opened, doc.Get("items").Items()...)
		} else {
			opened = append(opened, doc)
		}
	}
	return opened
}

// Defines returns the group and kind that the spec of a CRD defines, and whether that is namespaced.
func Defines(spec *node.Node) (kind schema.GVK, namespaced bool) {
	kind = schema.GVK{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
	return kind, spec.Get("scope").Text() == "Namespaced"
}

var (
	templateLabels    = fieldpath.Of("spec", "template", "metadata", "labels")
	jobLabels         = fieldpath.Of("spec", "jobTemplate", "spec", "template", "metadata", "labels")
	podTemplateLabels = fieldpath.Of("spec", "podTemplate", "metadata", "labels")
)

// PodLabels returns the labels of the pod template in an object's spec, and their path from its root.
func PodLabels(spec *node.Node) (fieldpath.Path, *node.Node) {
	for key, template := range spec.Fields() {
		switch key.Text() {
		case "template":
			return templateLabels, template.Get("metadata", "labels")
		case "jobTemplate":
			return jobLabels, template.Get("spec", "template", "metadata", "labels")
		case "podTemplate":
			return podTemplateLabels, template.Get("metadata", "labels")
		}
	}
	return nil, nil
}

// RunsPods reports whether an object is a Pod, or a workload with a template of one.
func RunsPods(root *node.Node) bool {
	spec := root.Get("spec")
	return cmp.Or(spec.Get("containers"), spec.Get("template", "spec", "containers"), spec.Get("jobTemplate")) != nil
}

// Served returns the kind that a CustomResourceDefinition defines, at each version that it serves.
// It returns nil for any other resource.
func Served(doc *node.Node) (kinds []schema.GVK) {
	if doc.Get("kind").Text() != "CustomResourceDefinition" {
		return nil
	}
	kind, _ := Defines(doc.Get("spec"))
	for _, version := range doc.Get("spec", "versions").Items() {
		if kind.Version = version.Get("name").Text(); version.Get("served").Bool() {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
