// Package spec is the language of kustomization files, with the position of everything said in it.
package spec

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Text is a string that knows where it was written.
type Text struct {
	Value string
	Node  *node.Node
}

// At returns where the text was written.
func (t Text) At() report.Place { return t.Node.Origin() }

// Or returns the text, or another if it is empty.
func (t Text) Or(other Text) Text {
	if t.Value == "" {
		return other
	}
	return t
}

// Pairs is a map of strings, in the order of its keys.
type Pairs []Pair

// At returns where the first pair was written.
func (p Pairs) At() report.Place {
	if len(p) == 0 {
		return report.Place{}
	}
	return p[0].At
}

// Pair is one label or annotation.
type Pair struct {
	Key, Value string
	At         report.Place
}

// Kustomization is a kustomization file or a Component. Its fields are in the order of their steps.
type Kustomization struct {
	APIVersion Text      `yaml:"apiVersion" help:"the version: kustomize.config.k8s.io/v1beta1, or v1alpha1 for a Component"`
	Kind       Text      `yaml:"kind" help:"Kustomization or Component"`
	Metadata   *Metadata `yaml:"metadata" help:"the kustomization's own metadata, which no resource gets"`
	OpenAPI    *OpenAPI  `yaml:"openapi" help:"the schema that says how lists merge"`

	Values     *node.Node `yaml:"values" help:"parameters by name, for ${name} and kpt-set comments; null makes one required" instead:"write each value where it is used, and patch it in the overlays"`
	ValuesFrom []Text     `yaml:"valuesFrom" help:"files of values, each a plain map or a ConfigMap; later ones win" instead:"write each value where it is used, and patch it in the overlays"`

	Resources      []Text `yaml:"resources" help:"files, folders and URLs to build on; a path may be a glob"`
	Configurations []Text `yaml:"configurations" help:"files that tell the steps about further fields"`
	CRDs           []Text `yaml:"crds" help:"OpenAPI definitions from which to learn further fields"`

	ConfigMapGenerator []Generator       `yaml:"configMapGenerator" help:"the ConfigMaps to make or change"`
	SecretGenerator    []SecretGenerator `yaml:"secretGenerator" help:"the Secrets to make or change"`
	GeneratorOptions   GeneratorOptions  `yaml:"generatorOptions" help:"options for all generators of this file"`
	HelmCharts         []Chart           `yaml:"helmCharts" help:"charts to inflate"`
	HelmGlobals        helmchart.Globals `yaml:"helmGlobals" help:"where the charts are"`
	Generators         []Text            `yaml:"generators" help:"configs of plugins that make resources"`

	Components []Text `yaml:"components" help:"folders whose steps run on this layer's resources"`

	PatchesStrategicMerge []Text             `yaml:"patchesStrategicMerge" help:"deprecated: use patches"`
	Patches               []Patch            `yaml:"patches" help:"merge patches and JSON patches"`
	Namespace             Text               `yaml:"namespace" help:"the namespace to move the resources into"`
	NamePrefix            Text               `yaml:"namePrefix" help:"text to put before each name"`
	NameSuffix            Text               `yaml:"nameSuffix" help:"text to put after each name"`
	Labels                []Labels           `yaml:"labels" help:"labels to add"`
	CommonLabels          Pairs              `yaml:"commonLabels" help:"deprecated: use labels with includeSelectors"`
	CommonAnnotations     Pairs              `yaml:"commonAnnotations" help:"annotations to add"`
	PatchesJSON6902       []Patch            `yaml:"patchesJson6902" help:"deprecated: use patches"`
	Replicas              []Replicas         `yaml:"replicas" help:"counts of replicas, by the workload's name"`
	Images                []Image            `yaml:"images" help:"new names, tags and digests of images"`
	Replacements          []ReplacementEntry `yaml:"replacements" help:"values to copy from one field to others"`
	Transformers          []Text             `yaml:"transformers" help:"configs of plugins that change resources"`
	Validators            []Text             `yaml:"validators" help:"configs of plugins that check resources"`
	Vars                  []Var              `yaml:"vars" help:"deprecated: use replacements"`

	Exempt          []Exemption `yaml:"exempt" help:"resources to keep from this layer's namespace, affixes, labels or annotations" instead:"move the step and the other resources into a layer of their own"`
	InferReferences bool        `yaml:"inferReferences" help:"make the fields that look like references follow renames" instead:"list the fields under nameReference in a configurations file"`
	MergeIdentical  bool        `yaml:"mergeIdentical" help:"make one resource of two equal copies" instead:"include each resource once"`

	SortOptions   *SortOptions `yaml:"sortOptions" help:"the order of the output"`
	BuildMetadata []Text       `yaml:"buildMetadata" help:"any of originAnnotations, transformerAnnotations and managedByLabel"`

	// Parse moves these to the fields that took their place.
	Bases                       []Text     `yaml:"bases" help:"deprecated: use resources"`
	ImageTags                   []Image    `yaml:"imageTags" help:"deprecated: use images"`
	HelmChartInflationGenerator []OldChart `yaml:"helmChartInflationGenerator" help:"deprecated: use helmCharts"`

	At report.Place
	// Unreadable holds what could not be read, so that its absence is not taken for a second mistake.
	Unreadable []*node.Node
	// Extensions are the keys in it, at any depth, that kustomize does not know.
	Extensions []Extension
}

// Metadata is the metadata of a kustomization or of a plugin's config.
type Metadata struct {
	Name        Text  `yaml:"name"`
	Namespace   Text  `yaml:"namespace"`
	Labels      Pairs `yaml:"labels"`
	Annotations Pairs `yaml:"annotations"`
}

// OpenAPI chooses the schema that says how lists merge.
type OpenAPI struct {
	Path    Text `yaml:"path"`
	Version Text `yaml:"version"`
	At      report.Place
}

// Generator describes a ConfigMap.
type Generator struct {
	Name       Text             `yaml:"name"`
	Namespace  Text             `yaml:"namespace"`
	Behavior   Text             `yaml:"behavior"`
	Literals   []Text           `yaml:"literals"`
	Files      []Text           `yaml:"files" help:"each a PATH, a glob or KEY=PATH"`
	Envs       []Text           `yaml:"envs"`
	Env        Text             `yaml:"env"`
	Options    GeneratorOptions `yaml:"options"`
	MergeFiles bool             `yaml:"mergeFiles" help:"with behavior merge, merge inside YAML, JSON and properties files" instead:"give the whole file"`
	Node       *node.Node
	At         report.Place
}

// SecretGenerator describes a Secret.
type SecretGenerator struct {
	Generator
	Type Text `yaml:"type"`
}

// GeneratorOptions apply to one generator, or to all those of a kustomization.
type GeneratorOptions struct {
	Labels                Pairs `yaml:"labels"`
	Annotations           Pairs `yaml:"annotations"`
	DisableNameSuffixHash bool  `yaml:"disableNameSuffixHash"`
	Immutable             bool  `yaml:"immutable"`
}

// Chart is an entry of helmCharts.
type Chart struct {
	helmchart.Chart
	At report.Place
}

// Patch is an entry of patches or patchesJson6902.
type Patch struct {
	Path    Text               `yaml:"path"`
	Patch   Text               `yaml:"patch"`
	Target  *resource.Selector `yaml:"target"`
	Options PatchOptions       `yaml:"options"`
	MergeBy MergeKeys          `yaml:"mergeBy" help:"keys by which to merge the lists that have no known merge key" instead:"declare the merge keys in an openapi file, or use a JSON patch"`
	At      report.Place
}

// PatchOptions let a merge patch change a resource's identity.
type PatchOptions struct {
	AllowNameChange bool `yaml:"allowNameChange"`
	AllowKindChange bool `yaml:"allowKindChange"`
}

// Labels is an entry of labels.
type Labels struct {
	Pairs                       Pairs              `yaml:"pairs"`
	IncludeSelectors            bool               `yaml:"includeSelectors"`
	IncludeTemplates            bool               `yaml:"includeTemplates"`
	IncludeVolumeClaimTemplates bool               `yaml:"includeVolumeClaimTemplates"`
	Fields                      []schema.FieldSpec `yaml:"fields"`
	At                          report.Place
}

// Replicas is an entry of replicas.
type Replicas struct {
	Name  string `yaml:"name"`
	Count int64  `yaml:"count"`
	Node  *node.Node
	At    report.Place
}

// Image is an entry of images.
type Image struct {
	Name      string `yaml:"name"`
	NewName   string `yaml:"newName"`
	NewTag    string `yaml:"newTag"`
	TagSuffix string `yaml:"tagSuffix"`
	Digest    string `yaml:"digest"`
	Node      *node.Node
	At        report.Place
}

// GivenAt returns where an entry's field is written if that is apart from its key, as a filled-in
// value is, and otherwise the entry's own place.
func GivenAt(entry *node.Node, at report.Place, keys ...string) report.Place {
	for _, key := range keys {
		named, given := entry.Key(key).Origin(), entry.Get(key).Origin()
		if given.File != named.File || given.Line != named.Line {
			return given
		}
	}
	return at
}

// SortOptions order the output.
type SortOptions struct {
	Order  Text `yaml:"order"`
	Legacy *struct {
		OrderFirst []string `yaml:"orderFirst"`
		OrderLast  []string `yaml:"orderLast"`
	} `yaml:"legacySortOptions"`
	At report.Place
}

// The values of SortOptions.Order.
const (
	LegacyOrder = "legacy"
	FIFOOrder   = "fifo"
)

// The values of buildMetadata.
const (
	OriginAnnotations      = "originAnnotations"
	TransformerAnnotations = "transformerAnnotations"
	ManagedByLabel         = "managedByLabel"
)

// IsInline tells a document from a path, for the entries that may be either.
func (t Text) IsInline() bool {
	text := strings.TrimSpace(t.Value)
	return text == "" || strings.Contains(text, "\n") || strings.Contains(text, ": ") || text[0] == '{'
}
