package host

import (
	"io/fs"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kpt does not send what a step's selectors or .krmignore hide. It keeps the items that selectors
// hide, and adds the reply's to their files. It overwrites a file that .krmignore hides, and never
// deletes one. This file refuses each render that would go wrong for those reasons.

// checkSelected refuses to write a file that the step may have written before but was not sent.
// newFiles maps the paths of the output that has no earlier version among the items to its content.
func (r *run) checkSelected(newFiles map[string]*yaml.Node, cure string) {
	if !r.filtered {
		return
	}
	step := r.ownStep()
	for _, name := range slices.Sorted(maps.Keys(newFiles)) {
		var result *report.Result
		switch {
		case r.files.disk.has(name):
			result = report.Errorf(report.OutputConflict, report.InFile(name),
				"the step's selectors hide this file from laminate, so kpt would add a second copy to it").
				Suggestf("%s", cure)
		case step != nil && !selects(step, kyaml.NewRNode(newFiles[name])):
			result = report.Errorf(report.OutputHidden, r.config.place(),
				"the step's selectors would hide %s from laminate, so each render would add a copy to it", name).
				Suggestf("%s", cure)
		case step == nil && r.files.disk == nil:
			result = report.Errorf(report.OutputHidden, r.config.place(),
				"laminate cannot tell whether %s is new, or hidden by the step's selectors", name).
				Suggestf("add the selector `kind: Kptfile` to the step, or outside `kpt fn render` give --root").
				Notef(report.Place{}, "if it is hidden, %s", cure)
		default:
			continue
		}
		r.log.Add(result)
		return
	}
}

// overwritesHiddenFile reports whether a path has a file that was not sent and that laminate did not write.
func (r *run) overwritesHiddenFile(file string) bool {
	return r.caller.writesInPlace() && r.files.byPath[file] == nil && r.files.disk.has(file) &&
		!slices.ContainsFunc(r.files.disk.documents(file), func(doc *node.Node) bool {
			return resource.Annotation(doc, RenderedBy) != nil || len(inplace.RecordKeys(doc)) > 0
		})
}

// checkPruned reports the earlier output that is no longer rendered, and that kpt will leave in place.
func (r *run) checkPruned(owner string, written map[string]*yaml.Node) {
	disk := r.files.disk
	if disk == nil || !r.caller.writesInPlace() {
		return
	}
	isOwn := func(doc *node.Node) bool { return resource.Annotation(doc, RenderedBy).Text() == owner }
	_ = fs.WalkDir(os.DirFS(disk.dir), owner, func(file string, _ fs.DirEntry, _ error) error {
		isHidden := r.files.byPath[file] == nil && written[file] == nil
		if isHidden && fspath.IsYAML(file) && slices.ContainsFunc(disk.documents(file), isOwn) {
			r.log.Add(report.Errorf(report.OutputHidden, report.InFile(file),
				"this file is no longer rendered, but kpt does not send it, so laminate cannot remove it").
				Suggestf("delete it, and let neither .krmignore nor the step's selectors hide %s", owner))
		}
		return nil
	})
}

// selectedFiles are the items as files, in a step that has selectors.
type selectedFiles struct {
	documentFiles
	run *run
}

// Read refuses a file that came without some of its documents, since the build would lack them.
func (f selectedFiles) Read(name string, use source.Use) (source.Content, error) {
	content, err := f.documentFiles.Read(name, use)
	if err == nil && f.run.cameInPart(display(name)) {
		content.Result = report.Errorf(report.FileMissing, report.Place{},
			"the step's selectors hide some documents of %s, which the build would lack", display(name)).
			Suggestf("select the whole file, or move those documents to a file that the build does not list")
	}
	return content, err
}

// cameInPart reports whether selectors have hidden a document of a file. One that they match is
// missing only because an earlier step has deleted it.
func (r *run) cameInPart(file string) bool {
	sent, step := r.files.indexes[file], r.ownStep()
	if r.files.disk == nil {
		return slices.Max(sent) >= len(sent)
	}
	for i, doc := range r.files.disk.documents(file) {
		if !slices.Contains(sent, i) && (step == nil || !selects(step, kyaml.NewRNode(doc.YAML()))) {
			return true
		}
	}
	return false
}
