package schema

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// The shorthand that the default fields are written in.

func table(groups ...[]FieldSpec) *Table {
	t := NewTable(slices.Concat(groups...)...).sorted()
	t.builtin = true
	return t
}

func kind(name string) GVK           { return GVK{Kind: name} }
func core(name string) GVK           { return GVK{Version: "v1", Kind: name} }
func grouped(group, name string) GVK { return GVK{Group: group, Kind: name} }

func kinds(names ...string) []GVK { return collect.Map(names, kind) }

func in(gvk GVK, paths ...string) []FieldSpec { return inEach([]GVK{gvk}, paths...) }

func inEach(gvks []GVK, paths ...string) []FieldSpec {
	specs := make([]FieldSpec, 0, len(gvks)*len(paths))
	for _, gvk := range gvks {
		for _, path := range paths {
			specs = append(specs, FieldSpec{GVK: gvk, Path: path})
		}
	}
	return specs
}

// inPods places paths in the pod spec of each kind.
func inPods(gvks []GVK, paths ...string) []FieldSpec {
	specs := make([]FieldSpec, 0, len(gvks)*len(paths))
	for _, gvk := range gvks {
		specs = append(specs, in(gvk, below(podSpec(gvk.Kind), paths...)...)...)
	}
	return specs
}

func podSpec(kind string) string {
	switch kind {
	case "Pod":
		return "spec"
	case "PodTemplate":
		return "template/spec"
	case "CronJob":
		return "spec/jobTemplate/spec/template/spec"
	}
	return "spec/template/spec"
}

func inContainers(paths ...string) []string {
	return append(below("containers", paths...), below("initContainers", paths...)...)
}

func below(parent string, paths ...string) []string {
	return collect.Map(paths, func(path string) string { return parent + "/" + path })
}

func created(specs []FieldSpec) []FieldSpec {
	for i := range specs {
		specs[i].Create = true
	}
	return specs
}
