// Package spec is the language of kustomization files, with the position of everything said in it.
package spec

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/schema"
	"github.com/laminate-fn/laminate/function/internal/source/helmchart"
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
	APIVersion Text      `yaml:"apiVersion"`
	Kind       Text      `yaml:"kind"`
	Metadata   *Metadata `yaml:"metadata"`
	OpenAPI    *OpenAPI  `yaml:"openapi"`

	Resources      []Text `yaml:"resources"`
	Configurations []Text `yaml:"configurations"`
	CRDs           []Text `yaml:"crds"`

	ConfigMapGenerator []Generator       `yaml:"configMapGenerator"`
	SecretGenerator    []SecretGenerator `yaml:"secretGenerator"`
	GeneratorOptions   GeneratorOptions  `yaml:"generatorOptions"`
	HelmCharts         []Chart           `yaml:"helmCharts"`
	HelmGlobals        helmchart.Globals `yaml:"helmGlobals"`
	Generators         []Text            `yaml:"generators"`

	Components []Text `yaml:"components"`

	PatchesStrategicMerge []Text             `yaml:"patchesStrategicMerge"`
	Patches               []Patch            `yaml:"patches"`
	Namespace             Text               `yaml:"namespace"`
	NamePrefix            Text               `yaml:"namePrefix"`
	NameSuffix            Text               `yaml:"nameSuffix"`
	Labels                []Labels           `yaml:"labels"`
	CommonLabels          Pairs              `yaml:"commonLabels"`
	CommonAnnotations     Pairs              `yaml:"commonAnnotations"`
	PatchesJSON6902       []Patch            `yaml:"patchesJson6902"`
	Replicas              []Replicas         `yaml:"replicas"`
	Images                []Image            `yaml:"images"`
	Replacements          []ReplacementEntry `yaml:"replacements"`
	Transformers          []Text             `yaml:"transformers"`
	Validators            []Text             `yaml:"validators"`
	Vars                  []Var              `yaml:"vars"`

	// InferReferences makes the fields that look like references follow renames.
	InferReferences bool `yaml:"inferReferences"`

	SortOptions   *SortOptions `yaml:"sortOptions"`
	BuildMetadata []Text       `yaml:"buildMetadata"`

	// Parse moves these to the fields that took their place.
	Bases                       []Text     `yaml:"bases"`
	ImageTags                   []Image    `yaml:"imageTags"`
	HelmChartInflationGenerator []OldChart `yaml:"helmChartInflationGenerator"`

	At report.Place
	// Unreadable holds what could not be read, so that its absence is not taken for a second mistake.
	Unreadable []*node.Node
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
	Name      Text             `yaml:"name"`
	Namespace Text             `yaml:"namespace"`
	Behavior  Text             `yaml:"behavior"`
	Literals  []Text           `yaml:"literals"`
	Files     []Text           `yaml:"files"`
	Envs      []Text           `yaml:"envs"`
	Env       Text             `yaml:"env"`
	Options   GeneratorOptions `yaml:"options"`
	Node      *node.Node
	At        report.Place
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
