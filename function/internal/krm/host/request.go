package host

import (
	"cmp"
	"path"
	"slices"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// caller is the program that runs the function. It is recognised by the annotations that it adds.
type caller int

const (
	// pipe is anything that prints the reply, such as a shell after `kpt fn source` or `laminate pack`.
	pipe caller = iota
	// kpt is `kpt fn render` or `kpt fn eval`.
	kpt
	kustomizeFnRun
	kustomizeBuild
)

// writesInPlace reports whether the caller may delete each file whose items do not come back.
func (c caller) writesInPlace() bool { return c == kpt || c == kustomizeFnRun }

// request is a ResourceList whose caller and file paths have been worked out.
type request struct {
	caller caller
	items  []*item
	// pathless are the items that came from no file, which are inputs to any build.
	pathless []*item
	// config says what to build. It is the functionConfig, or one of the Overlays that the functionConfig names.
	config, functionConfig *item
	// filtered is set if the step has selectors or exclusions, so that kpt sends only some items.
	filtered bool
	// top is the package's folder on the host's machine, which only `kpt fn render` gives.
	top string
}

func newRequest(list *List) *request {
	r := &request{config: newItem(list.Config, unnamedConfig, 0)}
	r.functionConfig = r.config
	selected := map[string]bool{}
	for i, raw := range list.Items {
		it := newItem(raw, unnamedItems, i)
		// kpt sends an item once for each selector that it matches, but takes only one back.
		if id := cmp.Or(it.annotation(selectionID), it.annotation(oldSelectionID)); id == "" || !selected[id] {
			selected[id], r.items = true, append(r.items, it)
			r.filtered = r.filtered || id != ""
		}
	}
	if r.caller = r.detect(); r.caller != kustomizeBuild {
		r.locate()
	}
	r.pathless = slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.path != "" || r.isConfig(it) })
	return r
}

func (r *request) detect() caller {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(r.items, func(it *item) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return it.annotation(key) != "" })
		})
	}
	fromFiles := has(fn.PathAnnotation, LegacyPath)
	// A source file may hold kustomize's annotation by accident. Taking kpt for kustomize would select
	// replace mode and delete the sources, so every item must have it.
	allMarked := !slices.ContainsFunc(r.items, func(it *item) bool { return it.annotation(kustomizeID) == "" })
	switch tracked := fromFiles && has(fn.IDAnnotation, legacyID); {
	case has(kustomizeID) && (!fromFiles || allMarked && r.config.annotation(runtimeSpec) != "" && !has(packagePath)):
		return kustomizeBuild
	case has(packagePath), tracked && has(fn.SeqIndentAnnotation):
		return kpt
	case tracked:
		return kustomizeFnRun
	case !fromFiles && r.config.annotation(runtimeSpec) != "" && r.config.annotation(config.LocalConfig) != "":
		return kustomizeBuild
	}
	return pipe
}

// locate gives the items and the config their paths from the top of the package.
func (r *request) locate() {
	all := append(slices.Clip(r.items), r.config)
	for _, it := range all {
		folder := slashed(it.annotation(packagePath))
		r.top = cmp.Or(r.top, folder)
		for folder != "" && !within(r.top, folder) && r.top != path.Dir(r.top) {
			r.top = path.Dir(r.top)
		}
	}
	for _, it := range all {
		it.locate(r.top)
	}
	if r.top == "" {
		r.findSubpackages()
	}
	// With --fn-config, `kpt fn eval` gives the config no path, and `kpt fn source` only its last part.
	// The file may be among the items, though.
	if r.config.annotation(packagePath) == "" {
		copies := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.path == "" || !r.isConfig(it) })
		if len(copies) == 1 {
			r.config.moveTo(copies[0].path, copies[0].index)
		}
	}
}

// findSubpackages assigns each item to the nearest Kptfile above it, for a host that does not say.
func (r *request) findSubpackages() {
	packages := map[string]bool{}
	for _, it := range r.items {
		if path.Base(it.path) == kptfileName {
			packages[path.Dir(it.path)] = true
		}
	}
	for _, it := range r.items {
		for folder := path.Dir(it.path); folder != "." && it.pkg == ""; folder = path.Dir(folder) {
			if packages[folder] {
				it.pkg = folder
			}
		}
	}
}

// isConfig reports whether an item is a copy of the functionConfig.
func (r *request) isConfig(it *item) bool {
	if it.kind() != r.config.kind() || it.name() != r.config.name() {
		return false
	}
	doc, err := it.document()
	own, _ := r.config.document()
	return err == nil && node.Equal(doc, own)
}
