package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/replace"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/values"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// layer is one use of a folder.
type layer struct {
	*build
	*folder
	*gathered
	parent      *layer
	id          *resource.Layer
	includePath includePath
	exempt      transform.Exempt
	scope       *values.Scope
}

// gathered is what a layer hands to the one that includes it. A component works on that one's.
type gathered struct {
	*step.Context
	fields *schema.Fields
	// vars are shared by all layers that lead to the output.
	vars *replace.Vars
}

// run takes a layer through its steps, in kustomize's order.
func (l *layer) run() {
	l.Checks.EnterLayer(l.id, l.spec)
	l.MergeIdentical = l.MergeIdentical || l.spec.MergeIdentical // a component shares it with its layer
	if l.spec.InferReferences {
		l.id.Owner().InfersReferences = true
	}
	l.gather(l.resources)
	l.configure()
	l.generate()
	l.applyComponents()
	l.ReviewMisses()
	l.transform()
	l.validate()
	if l.parent != nil { // at the root, hashes may yet tell two resources apart
		l.DropDuplicates()
	}
	l.vars.Bind(l.Context, l.spec.Vars)
	l.id.Last = l.Build.Work.Layers
}

func (l *layer) generate() {
	for _, g := range l.spec.ConfigMapGenerator {
		l.absorb(builtin("ConfigMapGenerator", "configMapGenerator", g.At), generate.ConfigMap(l.files(), g))
	}
	for _, g := range l.spec.SecretGenerator {
		l.absorb(builtin("SecretGenerator", "secretGenerator", g.At), generate.Secret(l.files(), g))
	}
	l.generateCharts()
	for _, config := range l.configs(l.generators) {
		l.absorb(configured(config), l.runGenerator(config))
	}
}

func (l *layer) transform() {
	k, c, tables := l.spec, l.Context, l.fields.Tables
	patching := l.Checks.BeforePatches(k, l.Set)
	if patches := k.PatchesStrategicMerge; len(patches) > 0 {
		l.do(builtin("PatchStrategicMergeTransformer", "patchesStrategicMerge", patches[0].At()), func() { l.patches().ApplyMerges(patches, patches[0].At()) })
	}
	for _, entry := range k.Patches {
		l.do(builtin("PatchTransformer", "patches", entry.At), func() { l.patches().Apply(entry) })
	}
	patching.AfterPatches()
	l.exempt = transform.SelectExempt(c, k.Exempt)
	if k.Namespace.Value != "" {
		l.do(builtin("NamespaceTransformer", "namespace", k.Namespace.At()), func() {
			l.setNamespace(k.Namespace, tables[schema.Namespaces], transform.NamespaceOptions{})
		})
	}
	if k.NamePrefix.Value != "" {
		l.do(builtin("PrefixTransformer", "namePrefix", k.NamePrefix.At()), func() {
			transform.Prefix(l.withoutExempt(spec.FromNamePrefix), k.NamePrefix, tables[schema.Prefixes])
		})
	}
	if k.NameSuffix.Value != "" {
		l.do(builtin("SuffixTransformer", "nameSuffix", k.NameSuffix.At()), func() {
			transform.Suffix(l.withoutExempt(spec.FromNameSuffix), k.NameSuffix, tables[schema.Suffixes])
		})
	}
	for _, entry := range k.Labels {
		l.do(builtin("LabelTransformer", "labels", entry.At), func() {
			transform.Labels(l.forLabels(), entry, l.fields)
		})
	}
	if len(k.Labels)+len(k.CommonLabels) > 0 {
		l.do(builtin("LabelTransformer", "commonLabels", k.CommonLabels.At()), func() {
			transform.Pairs(l.forLabels(spec.FromCommonLabels), k.CommonLabels, tables[schema.SelectorLabels])
		})
	}
	if len(k.CommonAnnotations) > 0 {
		l.do(builtin("AnnotationsTransformer", "commonAnnotations", k.CommonAnnotations.At()), func() {
			transform.Pairs(l.withoutExempt(spec.FromAnnotations, spec.FromCommonAnnotations), k.CommonAnnotations, tables[schema.Annotations])
		})
	}
	for _, entry := range k.PatchesJSON6902 {
		l.do(builtin("PatchJson6902Transformer", "patchesJson6902", entry.At), func() { l.patches().ApplyJSON(entry) })
	}
	for _, entry := range k.Replicas {
		l.do(builtin("ReplicaCountTransformer", "replicas", entry.At), func() { transform.Replicas(c, entry, tables[schema.Replicas]) })
	}
	patching.AfterSettings()
	if len(k.Images) > 0 {
		l.do(builtin("ImageTagTransformer", "images", k.Images[0].At).times(len(k.Images)), func() { transform.Images(c, l.images(), tables[schema.Images]) })
	}
	if len(k.Replacements) > 0 {
		l.do(builtin("ReplacementTransformer", "replacements", k.Replacements[0].At), func() { l.replacements().Apply(k.Replacements) })
	}
	for _, config := range l.configs(l.transformers) {
		l.do(configured(config), func() { l.runTransformer(config) })
	}
}

// do runs a step that transforms the layer's resources.
func (l *layer) do(s stepSource, run func()) {
	if l.OverLimit || l.interrupted() {
		return
	}
	l.begin(s.name, s.at)
	run()
	l.markTransformed(s)
}

// interrupted reports whether the loader's context has ended, and if so fails the build. The result
// is never shown, and counts as an exceeded limit so that no further step runs.
func (l *layer) interrupted() bool {
	if !l.dir.Interrupted() {
		return false
	}
	l.Report(report.Errorf(report.LimitExceeded, report.Place{}, "the build was interrupted"))
	return true
}

// begin names the step that the coming changes are put down to.
func (l *layer) begin(name string, at report.Place) {
	l.Build.Step = resource.Revision{Step: name, At: at, Layer: l.id}
}

func (l *layer) absorb(s stepSource, objects []generate.Object) {
	l.begin(s.name, s.at)
	for _, object := range objects {
		object.Doc = l.markGenerated(object, s)
		generate.Absorb(l.Context, l.leaveMergeToKustomize(object), l.nextNamespace())
	}
}

func (l *layer) files() step.Folder {
	files := step.Folder{Context: l.Context, Dir: l.dir, Inlined: l.inlined}
	if l.past != nil {
		files.Rewound = l.past.Rewound
	}
	return files
}

// forLabels returns the context for a step that sets labels, which exempt may know by further names.
func (l *layer) forLabels(names ...spec.ExemptStep) *step.Context {
	l.Build.Step.Effect = resource.SetsLabels
	return l.withoutExempt(append(names, spec.FromLabels)...)
}

func (l *layer) patches() patch.Step {
	return patch.Step{
		Folder: l.files(), NextNamespace: l.nextNamespace(), InPlace: l.InPlace, Merges: l.merges, Fill: l.scope.Patch,
	}
}

func (l *layer) replacements() replace.Step {
	l.Build.Step.Effect = resource.CopiesValues
	return replace.Step{
		Folder:         l.files(),
		Fields:         l.fields,
		Copies:         &l.copies,
		PackageContext: l.packageContext,
		Configs:        &l.configTargets,
	}
}

// nextNamespace is the namespace that the layer is about to set. For a component with none of
// its own, that is the including layer's.
func (l *layer) nextNamespace() string {
	if l.spec.Namespace.Value == "" && l.id.Component && l.parent != nil {
		return l.parent.nextNamespace()
	}
	return l.spec.Namespace.Value
}

// chartNamespace is the namespace of the nearest layer that sets one, this one or one around it.
func (l *layer) chartNamespace() string {
	if l.spec.Namespace.Value == "" && l.parent != nil {
		return l.parent.chartNamespace()
	}
	return l.spec.Namespace.Value
}
