package spec

import (
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// Extension is one use, in a kustomization, of a key that kustomize does not know. The field for
// such a key has the tag instead, which says how to do without it.
type Extension struct {
	Key     *node.Node
	Instead string
}

// Lenient is the type of a field that is true if its map was read from a file in which kustomize
// ignores unknown keys, as it does in a plugin's config. In a kustomization it fails on them.
type Lenient bool

// Exemption is an entry of exempt.
type Exemption struct {
	Target *resource.Selector `yaml:"target" help:"the resources, selected as by a patch's target"`
	From   []ExemptStep       `yaml:"from" choices:"namespace namePrefix nameSuffix labels annotations commonLabels commonAnnotations" help:"the steps that pass over them"`
	At     report.Place
}

// ExemptStep names a step that resources can be exempt from.
type ExemptStep string

// The steps. FromLabels covers commonLabels too, and FromAnnotations covers commonAnnotations.
const (
	FromNamespace         ExemptStep = "namespace"
	FromNamePrefix        ExemptStep = "namePrefix"
	FromNameSuffix        ExemptStep = "nameSuffix"
	FromLabels            ExemptStep = "labels"
	FromAnnotations       ExemptStep = "annotations"
	FromCommonLabels      ExemptStep = "commonLabels"
	FromCommonAnnotations ExemptStep = "commonAnnotations"
)
