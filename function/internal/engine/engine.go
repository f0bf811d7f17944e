package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/plugin"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/replace"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/values"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Input is what to build.
type Input struct {
	Dir *source.Dir
	// Spec takes the place of the folder's kustomization file.
	Spec *node.Node
	// Items come before the spec's own resources.
	Items []*node.Node
	// Past must be set for an InPlace build.
	Past *Past
	// PackageContext, if set, returns objects that a replacement may read when no resource matches its
	// source. They are never printed. The first group that has a match is used.
	PackageContext func() [][]*node.Node
	// Controller is set if the build stands for one that Flux or Argo CD makes.
	Controller Controller
}

// Controller says how a program that deploys a folder builds it.
type Controller struct {
	Tool Tool
	// Filter, if set, has the files that its copy of the repository lacks.
	Filter *source.Filter
	// RunsNoPrograms is set if its kustomize has helm and plugins turned off for good.
	RunsNoPrograms bool
}

// Tool is what turns a folder into resources.
type Tool uint8

// The tools.
const (
	Laminate Tool = iota
	// Kustomize asks for kustomize's bytes, and for an error where kustomize would fail.
	Kustomize
	// KustomizeOrLaminate is Kustomize, unless the option Portable is set to false.
	KustomizeOrLaminate
	// PlainFiles are deployed as they are written, even those that are marked as local-config.
	PlainFiles
)

// contextSets makes a set of each group of the package context, outside any build's layers.
func (b *build) contextSets(input Input) (sets []*resource.Set) {
	if input.PackageContext == nil {
		return nil
	}
	for _, docs := range input.PackageContext() {
		set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{Path: "the package"})
		for _, doc := range docs {
			set.Add(b.withSettersFilled(doc), doc.Origin())
		}
		sets = append(sets, set)
	}
	return sets
}

// Options are the user's choices, and what the front end adds to them.
type Options struct {
	option.Options
	// Functions runs external plugins. Nil refuses them.
	Functions *plugin.Runner
	// KustomizeFinishes means that kustomize goes on from here. It gets each resource's history, and
	// does the hashing, the sorting and the dropping of local-config resources.
	KustomizeFinishes bool
	// KustomizeMerges means that the output goes to kustomize as a generator's. An object that the root
	// layer generates to merge or replace, and finds no resource for, is then left to kustomize.
	KustomizeMerges bool
	// InPlace means that the output replaces the items, and may be the input of a further layer.
	InPlace bool
	// Kpt is set if the output is for a kpt package.
	Kpt *KptPackage
	// Trace keeps each resource's revisions and references.
	Trace bool
	// KeepRevisions keeps what a later validation needs to blame a step. The option Validate implies it.
	KeepRevisions bool
}

// Output is what a build gives. It has no resources if a result is an error.
type Output struct {
	Resources []*resource.Resource
	// LocalConfig holds the resources that only served the build.
	LocalConfig []*resource.Resource
	// Fields are the built-in field specs with those that the layers add.
	Fields  *schema.Fields
	Results report.Results
	Work    resource.Work
	// Secrets are the texts that nothing said about the build may show.
	Secrets *report.Secrets
	// Removals are kept only in a traced build.
	Removals []resource.Removal
	// Edited is set by an InPlace build.
	Edited *Edited
}

// Documents returns the resources' trees.
func (o *Output) Documents() []*node.Node {
	return collect.Map(o.Resources, (*resource.Resource).Root)
}

// Add takes in the results of a step after the engine. An error among them leaves no resources.
func (o *Output) Add(results report.Results) {
	var log report.Log
	for i := range results {
		log.Add(&results[i])
	}
	o.Results = append(o.Results, o.Secrets.Redact(log.Results())...)
	slices.SortStableFunc(o.Results, func(a, b report.Result) int { return cmp.Compare(b.Severity, a.Severity) })
	if o.Results.Failed() {
		o.Resources = nil
	}
}

// build is the state of one run of the engine.
type build struct {
	Options
	shared  resource.Build
	log     step.Log
	inlined map[*node.Node][]*node.Node
	merges  patch.MergeMemo
	copies  replace.Copies
	values  *values.Build
	// crossings are the references into and out of the resources that are exempt from a namespace.
	crossings []transform.Crossing
	// packageContext is Input.PackageContext, read on first use.
	packageContext func() []*resource.Set
	// root is the spec that has the say on the whole build: its order and its buildMetadata.
	root *spec.Kustomization
	// schemaChosen is set once a layer has named an OpenAPI schema, as only the first counts.
	schemaChosen bool
	// past, configTargets, filledOthers and edited serve an InPlace build.
	past          *Past
	configTargets replace.ConfigTargets
	filledOthers  map[*report.File]*resource.Resource
	edited        *Edited
	tool          Tool
	// runsNoPrograms is that of the Controller.
	runsNoPrograms bool
	// comparesWithKustomize is set if the build is to say where kustomize differs.
	comparesWithKustomize bool
	// localConfig, finalFields and outputInfos are set by the final steps.
	localConfig  []*resource.Resource
	finalFields  *schema.Fields
	outputInfos  [][]*report.Result
	pluginRecord pluginRecord
}

// Build resolves a kustomization. Builds may run at the same time, and share a source.Loader.
func Build(input Input, options Options) *Output {
	surveyor := newSurveyor()
	defer surveyor.Wait()
	if filter := input.Controller.Filter; filter != nil {
		input.Dir = input.Dir.Filtered(filter)
	}
	b, top := newBuild(options), surveyor.survey(input)
	resources := b.run(top, input)
	if first := b; first.values.FindSecrets(slices.Concat(resources, first.localConfig)) {
		b = newBuild(options)
		b.values.KeepSecretsOf(first.values, b.shared.Secrets.SeekAt)
		resources = b.run(top, input)
	}
	made := b
	if b.comparesWithKustomize && !b.log.Failed() {
		if imitation, theirs := b.reportDifferences(top, input, resources); imitation != nil && b.tool == Kustomize {
			made, resources = imitation, theirs
		}
	}
	if b.log.Failed() {
		resources = nil
	}
	return &Output{
		Resources: resources, LocalConfig: made.localConfig, Fields: cmp.Or(made.finalFields, schema.DefaultFields()),
		Results: b.shared.Secrets.Redact(b.log.Results()), Secrets: &made.shared.Secrets.Secrets,
		Work: b.shared.Work, Removals: made.shared.Removals, Edited: b.edited,
	}
}

func newBuild(options Options) *build {
	b := &build{
		shared:  resource.Build{Schema: schema.Builtin(), Trace: options.Trace, KeepRevisions: options.KeepRevisions || options.Validates()},
		Options: options,
		inlined: map[*node.Node][]*node.Node{},
		merges:  patch.MergeMemo{},
		copies:  replace.Copies{FollowRenames: options.FollowsRenames()},
	}
	b.shared.Warn, b.shared.Watcher = b.log.Report, &b.log.Checks
	b.values = values.New(&b.log, options.Set)
	return b
}

func (b *build) run(top *folder, input Input) []*resource.Resource {
	if problem := checkLimits(top, len(input.Items)); problem != nil {
		b.log.Report(problem)
		return nil
	}
	b.root, b.past, b.tool = top.spec, input.Past, b.toolFor(input)
	b.packageContext = sync.OnceValue(func() []*resource.Set { return b.contextSets(input) })
	b.comparesWithKustomize, b.runsNoPrograms = b.asksForDifferences(input), input.Controller.RunsNoPrograms
	b.shared.Secrets.Seek(node.SecretsIn(input.Spec)...)
	root := b.newLayer(nil, top, spec.Text{})
	defer func() { b.shared.Secrets.ExceptNames(root.Set.All()) }()
	defer b.values.Finish()
	if !root.open() {
		return nil
	}
	b.root = root.spec // its values are filled in
	root.addItems(root.Objects(root.scope.SettersOf(input.Items)))
	if root.run(); b.log.OverLimit {
		return nil
	}
	return root.finish()
}
