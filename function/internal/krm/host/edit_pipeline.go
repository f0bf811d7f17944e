package host

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file works out which step of which pipeline an edit is.

// parentsFirst is the annotation of a Kptfile that has kpt render a package before its subpackages.
const parentsFirst = "kpt.dev/bfs-rendering"

// pipelineReader finds the edit steps of the package and its subpackages.
type pipelineReader struct {
	*run
	loader *source.Loader
	step   *inplace.Step
	// matches counts the steps of the Kptfile that this one may be.
	matches int
}

func (r *run) editStep(loader *source.Loader) (*inplace.Step, error) {
	dir, err := loader.Root(path.Join(packageRoot, r.configFolder()))
	if err != nil {
		return nil, err
	}
	step := &inplace.Step{
		Options: r.engineOptions(), Pipelines: inplace.Pipelines{},
		Folder: r.generatedFolder(), RecordKey: r.recordKey(""),
		Eval: r.top == "", IsPartial: r.filtered, HasSelectors: r.filtered,
	}
	p := pipelineReader{run: r, loader: loader, step: step}
	for _, folder := range r.packageFolders() {
		p.read(folder)
	}
	if p.matches == 0 {
		step.Stage = r.unplacedStage()
		delete(step.Pipelines, "")
	}
	// An eval of a config that the Kptfile has is that step, or its edits would be made twice.
	step.Eval = step.Eval && p.matches == 0
	written := cmp.Or(r.overlay.Kustomization, node.NewMap(r.config.place()))
	step.Input = engine.Input{Dir: dir, Spec: written, PackageContext: r.packageContext}
	return step, p.check()
}

func (r *run) isInline() bool {
	return r.config.kind() == "ConfigMap" && r.config.path == "" &&
		cmp.Or(r.config.name(), inplace.Arguments) == inplace.Arguments
}

// unplacedStage returns the step if no Kptfile in sight has it.
func (r *run) unplacedStage() inplace.Stage {
	name := cmp.Or(r.config.name(), path.Base(r.config.path))
	switch {
	case r.top == "" && r.isInline():
		return inplace.Stage{ID: inplace.Arguments}
	case r.top == "":
		return inplace.Stage{ID: name}
	case r.isInline():
		return inplace.Stage{ID: inplace.BlindInlineID(kyaml.NewRNode(r.config.raw).GetDataMap()), Blind: true}
	}
	return inplace.Stage{ID: cmp.Or(r.config.path, name), Name: name, Blind: true}
}

// packageFolders returns the folders of the packages that the items are in.
func (r *request) packageFolders() []string {
	folders := map[string]bool{"": true}
	for _, it := range r.items {
		folders[it.pkg] = true
	}
	return slices.Sorted(maps.Keys(folders))
}

// settings returns a Kptfile or a config, from the disk if selectors hide it. It may return nil.
func (r *run) settings(file string) *node.Node {
	if it := r.files.byPath[file]; it != nil {
		doc, _ := it.document()
		return doc
	}
	if r.filtered && r.top != "" {
		return append(r.files.disk.documents(file), nil)[0]
	}
	return nil
}

func (p *pipelineReader) read(folder string) {
	var kptfile struct{ Pipeline kptfileapi.Pipeline }
	doc := p.settings(path.Join(folder, kptfileName))
	if doc == nil || doc.YAML().Decode(&kptfile) != nil {
		return
	}
	stages, inline := []inplace.Stage{}, 0
	for _, mutator := range kptfile.Pipeline.Mutators {
		stage, isEdit := p.stageOf(folder, mutator)
		if !isEdit {
			continue
		}
		if len(mutator.Selectors)+len(mutator.Exclusions) > 0 {
			p.step.HasSelectors, stage.Selects = true, p.selectorOf(mutator)
			stage.Blind = p.files.disk == nil && !stage.Selects(doc)
		}
		isThis := mutator.ConfigPath != "" && stage.ID == p.config.path
		if mutator.ConfigPath == "" {
			inline++
			if stage.ID = inplace.InlineID(inline); stage.Blind {
				stage.ID = inplace.BlindInlineID(mutator.ConfigMap)
			}
			isThis = p.top != "" && p.isInline() &&
				maps.Equal(mutator.ConfigMap, kyaml.NewRNode(p.config.raw).GetDataMap())
		}
		if isThis && folder == "" {
			p.noteMatch(stage, mutator)
		}
		stages = append(stages, stage)
	}
	p.step.Pipelines[folder] = stages
}

// noteMatch notes a step that has this one's config. Of several, this is the one that selects what was sent.
func (p *pipelineReader) noteMatch(stage inplace.Stage, mutator kptfileapi.Function) {
	isHidden := func(it *item) bool { return !selects(&mutator, kyaml.NewRNode(it.raw)) }
	if p.top != "" && (p.filtered != (stage.Selects != nil) || p.filtered && slices.ContainsFunc(p.items, isHidden)) {
		return
	}
	if p.matches++; p.matches == 1 {
		p.step.Stage = stage
	}
}

// stageOf reports false for a step that is known not to be one of mode edit.
func (p *pipelineReader) stageOf(folder string, mutator kptfileapi.Function) (stage inplace.Stage, isEdit bool) {
	var doc *node.Node
	if mutator.ConfigPath != "" {
		stage.ID = path.Clean(mutator.ConfigPath)
		if doc = p.settings(path.Join(folder, stage.ID)); doc == nil {
			return stage, true
		}
		stage.Name = cmp.Or(doc.Get("metadata", "name").Text(), path.Base(stage.ID))
	} else {
		text := func(value string) *node.Node { return node.NewString(value, report.Place{}) }
		doc = doc.With("kind", text("ConfigMap"))
		for _, key := range slices.Sorted(maps.Keys(mutator.ConfigMap)) {
			doc = doc.Put(text(mutator.ConfigMap[key]), "data", key)
		}
	}
	overlay, _ := config.Decode(doc)
	if overlay == nil || overlay.Mode.Value != config.Edit {
		return stage, false
	}
	stage.Input.Spec = cmp.Or(overlay.Kustomization, node.NewMap(doc.Origin()))
	stage.Input.Dir, _ = p.loader.Root(path.Join(packageRoot, folder, path.Dir(stage.ID)))
	p.step.IsPartial = p.step.IsPartial || len(overlay.Text) > 0 && path.Join(folder, stage.ID) != p.config.path
	return stage, true
}

// selectorOf returns a test of whether kpt sends a document to a step.
func (p *pipelineReader) selectorOf(mutator kptfileapi.Function) func(*node.Node) bool {
	byFile := collect.Index(p.items, func(it *item) *report.File { return it.file })
	return func(doc *node.Node) bool {
		head := node.NewMap(doc.Origin())
		for _, key := range []string{"apiVersion", "kind", "metadata"} {
			if value := doc.Get(key); value != nil {
				head = head.With(key, value)
			}
		}
		if it := byFile[doc.Origin().File]; it != nil {
			head = it.placedBeside(head, inplace.Location{File: it.ownPath(), Index: it.index})
		}
		return selects(&mutator, kyaml.NewRNode(head.YAML()))
	}
}

// check refuses a pipeline in which a step could not tell its own edits from another's.
func (p *pipelineReader) check() error {
	if p.matches > 1 && p.top != "" {
		return report.Errorf(report.ConfigInvalid, p.config.place(),
			"two steps of the Kptfile have this config, so their edits could not be told apart").
			Suggestf("give each step a config file of its own")
	}
	order := p.settings(kptfileName).Get("metadata", "annotations", parentsFirst)
	if !strings.EqualFold(order.Text(), "true") || p.step.Eval {
		return nil
	}
	for _, folder := range slices.Sorted(maps.Keys(p.step.Pipelines)) {
		if folder != "" && len(p.step.Pipelines[folder]) > 0 {
			return report.Errorf(report.ConfigInvalid, report.InFile(kptfileName),
				"with %s the edit steps of %s would run after their parent's, and undo its edits",
				parentsFirst, folder).
				Suggestf("remove that annotation, or move those steps to the top Kptfile")
		}
	}
	return nil
}

// checkOverruling refuses to undo a rename that may be another inline step's.
func (r *run) checkOverruling(step *inplace.Step, outcome *inplace.Outcome) {
	if outcome.Overrules && step.Blind && r.isInline() {
		r.log.Add(report.Errorf(report.ConfigInvalid, r.config.place(),
			"an inline step has renamed these items before, "+
				"and the selectors hide whether that was this step or another").
			Suggestf("add the selector `kind: Kptfile` to each inline step that renames"))
	}
}
