package spec

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
)

// The configs of the built-in plugins, which are the steps of a kustomization written as objects
// of apiVersion builtin, each with its own fields to work on.

// Builtin is what each of them has.
type Builtin struct {
	APIVersion string             `yaml:"apiVersion"`
	Kind       string             `yaml:"kind"`
	Metadata   Metadata           `yaml:"metadata"`
	FieldSpecs []schema.FieldSpec `yaml:"fieldSpecs"`
}

// Table returns the fields that the plugin works on.
func (b Builtin) Table() *schema.Table { return schema.NewTable(b.FieldSpecs...) }

// GeneratorPlugin is a ConfigMapGenerator or a SecretGenerator.
type GeneratorPlugin struct {
	Builtin
	SecretGenerator
}

// ChartPlugin is a HelmChartInflationGenerator.
type ChartPlugin struct {
	Builtin
	Chart
	helmchart.Globals
}

// IAMPolicyPlugin is an IAMPolicyGenerator.
type IAMPolicyPlugin struct {
	Builtin
	Cloud             Text `yaml:"cloud"`
	KubernetesService struct {
		Name      Text `yaml:"name"`
		Namespace Text `yaml:"namespace"`
	} `yaml:"kubernetesService"`
	ServiceAccount struct {
		Name      string `yaml:"name"`
		ProjectID string `yaml:"projectId"`
	} `yaml:"serviceAccount"`
	At report.Place
}

// PatchPlugin is a PatchTransformer.
type PatchPlugin struct {
	Builtin
	Entry
}

// Entry is Patch under a name that does not hide its own field Patch when it is embedded.
type Entry = Patch

// MergePatchPlugin is a PatchStrategicMergeTransformer.
type MergePatchPlugin struct {
	Builtin
	Paths   []Text `yaml:"paths"`
	Patches Text   `yaml:"patches"`
	At      report.Place
}

// JSONPatchPlugin is a PatchJson6902Transformer.
type JSONPatchPlugin struct {
	Builtin
	Path   Text               `yaml:"path"`
	JSONOp Text               `yaml:"jsonOp"`
	Target *resource.Selector `yaml:"target"`
	At     report.Place
}

// NamespacePlugin is a NamespaceTransformer, whose own namespace is the one that it sets.
type NamespacePlugin struct {
	Builtin
	UnsetOnly              bool `yaml:"unsetOnly"`
	SetRoleBindingSubjects Text `yaml:"setRoleBindingSubjects"`
}

// AffixPlugin is a PrefixTransformer, a SuffixTransformer or a PrefixSuffixTransformer.
type AffixPlugin struct {
	Builtin
	Prefix Text `yaml:"prefix"`
	Suffix Text `yaml:"suffix"`
	At     report.Place
}

// LabelPlugin is a LabelTransformer.
type LabelPlugin struct {
	Builtin
	Labels Pairs `yaml:"labels"`
}

// AnnotationsPlugin is an AnnotationsTransformer.
type AnnotationsPlugin struct {
	Builtin
	Annotations Pairs `yaml:"annotations"`
}

// ReplicasPlugin is a ReplicaCountTransformer.
type ReplicasPlugin struct {
	Builtin
	Replica Replicas `yaml:"replica"`
}

// ImagePlugin is an ImageTagTransformer.
type ImagePlugin struct {
	Builtin
	ImageTag Image `yaml:"imageTag"`
}

// ReplacementPlugin is a ReplacementTransformer.
type ReplacementPlugin struct {
	Builtin
	Replacements []ReplacementEntry `yaml:"replacements"`
}

// ValuePlugin is a ValueAddTransformer.
type ValuePlugin struct {
	Builtin
	Value          Text          `yaml:"value"`
	Targets        []ValueTarget `yaml:"targets"`
	TargetFilePath Text          `yaml:"targetFilePath"`
	At             report.Place
}

// ValueTarget is a field that a ValueAddTransformer writes.
type ValueTarget struct {
	Selector  resource.Selector `yaml:"selector"`
	FieldPath string            `yaml:"fieldPath"`
	// FilePathPosition, counted from 1, makes the value one more element of the path in the field.
	FilePathPosition int `yaml:"filePathPosition"`
	At               report.Place
}
