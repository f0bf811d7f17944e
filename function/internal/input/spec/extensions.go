package spec

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Extension is one use, in a kustomization, of a key that kustomize does not know. The field for
// such a key has the tag instead, which says how to do without it.
type Extension struct {
	Key     *node.Node
	Instead string
}

// Lenient is the type of a field that is true if its map was read from a file in which kustomize
// ignores unknown keys, such as a plugin's config. There an extension could change the output of a
// tree that builds, so it is ignored too, unless its struct has such a field.
type Lenient bool

// MergeKeys are the keys of a patch's mergeBy. Each may be a path, which fieldpath.Lookup follows.
type MergeKeys []string

// KeyFor returns the first key under which every entry of some lists has a scalar, or "".
func (keys MergeKeys) KeyFor(lists ...*node.Node) string {
	for _, key := range keys {
		lacksKey := func(entry *node.Node) bool {
			value := fieldpath.Lookup(entry, key)
			return !value.IsScalar() || value.IsNull()
		}
		if !slices.ContainsFunc(lists, func(list *node.Node) bool { return slices.ContainsFunc(list.Items(), lacksKey) }) {
			return key
		}
	}
	return ""
}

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
