package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func isBuiltin(config *resource.Resource) bool { return config.ID().APIVersion() == "builtin" }

// with decodes a built-in plugin's config, and runs the plugin unless that fails.
func with[Config any](l *layer, doc *node.Node, run func(Config)) {
	var config Config
	if l.ReportAll(spec.DecodeLoosely(doc, &config)) {
		run(config)
	} else {
		l.markConfigSkipped(doc)
	}
}

func (l *layer) builtinGenerator(config *resource.Resource) (objects []generate.Object) {
	switch doc, kind := config.Root(), config.ID().Kind; kind {
	case "ConfigMapGenerator", "SecretGenerator":
		with(l, doc, func(c spec.GeneratorPlugin) {
			c.Name, c.Namespace = c.Name.Or(c.Metadata.Name), c.Namespace.Or(c.Metadata.Namespace)
			if kind == "SecretGenerator" {
				objects = generate.Secret(l.files(), c.SecretGenerator)
			} else {
				objects = generate.ConfigMap(l.files(), c.Generator)
			}
		})
	case "HelmChartInflationGenerator":
		with(l, doc, func(c spec.ChartPlugin) { objects = l.inflate(c.Chart, c.Globals) })
	case "IAMPolicyGenerator":
		with(l, doc, func(c spec.IAMPolicyPlugin) { objects = generate.IAMPolicy(l.Context, c) })
	default:
		l.unknownBuiltin(config, "generator", "ConfigMapGenerator", "SecretGenerator", "HelmChartInflationGenerator", "IAMPolicyGenerator")
	}
	return objects
}

func (l *layer) builtinTransformer(config *resource.Resource) {
	switch doc, layer := config.Root(), l.Context; config.ID().Kind {
	case "PatchTransformer":
		with(l, doc, func(c spec.PatchPlugin) { l.patches().Apply(c.Entry) })
	case "PatchStrategicMergeTransformer":
		with(l, doc, func(c spec.MergePatchPlugin) { l.patches().ApplyMerges(append(c.Paths, c.Patches), c.At) })
	case "PatchJson6902Transformer":
		with(l, doc, func(c spec.JSONPatchPlugin) {
			l.patches().ApplyJSON(spec.Patch{Path: c.Path, Patch: c.JSONOp, Target: c.Target, At: c.At})
		})
	case "NamespaceTransformer":
		with(l, doc, func(c spec.NamespacePlugin) {
			l.setNamespace(c.Metadata.Namespace, c.Table(), transform.NamespaceOptions{UnsetOnly: c.UnsetOnly, Subjects: c.SetRoleBindingSubjects})
		})
	case "PrefixTransformer", "SuffixTransformer", "PrefixSuffixTransformer":
		with(l, doc, l.affixes)
	case "LabelTransformer":
		with(l, doc, func(c spec.LabelPlugin) { transform.Pairs(l.forLabels(), c.Labels, c.Table()) })
	case "AnnotationsTransformer":
		with(l, doc, func(c spec.AnnotationsPlugin) {
			transform.Pairs(l.withoutExempt(spec.FromAnnotations), c.Annotations, c.Table())
		})
	case "ReplicaCountTransformer":
		with(l, doc, func(c spec.ReplicasPlugin) {
			c.Replica.At = cmp.Or(c.Replica.At, config.At())
			transform.Replicas(layer, c.Replica, c.Table())
		})
	case "ImageTagTransformer":
		with(l, doc, func(c spec.ImagePlugin) { transform.Images(layer, []spec.Image{c.ImageTag}, c.Table()) })
	case "ReplacementTransformer":
		with(l, doc, func(c spec.ReplacementPlugin) { l.replacements().Apply(c.Replacements) })
	case "ValueAddTransformer":
		with(l, doc, func(c spec.ValuePlugin) { transform.Value(l.files(), c) })
	case "HashTransformer":
		l.copies.Hash(layer, l.fields, generate.Hash)
	default:
		l.unknownBuiltin(config, "transformer",
			"PatchTransformer", "PatchStrategicMergeTransformer", "PatchJson6902Transformer", "NamespaceTransformer",
			"PrefixTransformer", "SuffixTransformer", "PrefixSuffixTransformer", "LabelTransformer", "AnnotationsTransformer",
			"ReplicaCountTransformer", "ImageTagTransformer", "ReplacementTransformer", "ValueAddTransformer", "HashTransformer")
	}
}

func (l *layer) affixes(c spec.AffixPlugin) {
	if c.FieldSpecs == nil {
		l.Report(report.Errorf(report.SpecInvalid, c.At, "this %s has no fieldSpecs", c.Kind).Suggestf("add fieldSpecs: [{path: metadata/name}]"))
		return
	}
	if c.Kind != "SuffixTransformer" {
		transform.Prefix(l.withoutExempt(spec.FromNamePrefix), c.Prefix, c.Table())
	}
	if c.Kind != "PrefixTransformer" {
		transform.Suffix(l.withoutExempt(spec.FromNameSuffix), c.Suffix, c.Table())
	}
}

func (l *layer) unknownBuiltin(config *resource.Resource, role string, known ...string) {
	kind := config.Root().Get("kind")
	result := report.Errorf(report.SpecInvalid, kind.Origin(), "%s is not a built-in %s", kind.Text(), role)
	if meant := slices.IndexFunc(known, func(k string) bool { return report.Distance(kind.Text(), k) <= 2 }); meant >= 0 {
		result.Propose(kind.Text(), known[meant])
	} else if !strings.HasSuffix(strings.ToLower(kind.Text()), role) {
		result.Suggestf("list each Generator under generators, and each Transformer under transformers")
	}
	l.Report(result)
	l.markConfigSkipped(config.Root())
}

func (l *layer) markConfigSkipped(doc *node.Node) {
	l.Skipped.AddNames(step.WordsIn(doc)...)
	l.Skipped.AddKeys(step.WordsIn(doc)...)
}
