package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	kustomizationKind = "Kustomization"
	componentKind     = "Component"
)

// Parse reads a kustomization and brings it to its modern form. What it returns can be built
// even if there are problems, so that one run finds them all. If it has values, a ${name} may
// stand for a field of any type, which is then empty.
func Parse(doc *node.Node) (*Kustomization, []*report.Result) {
	return parse(doc, decoder{isUnfilled: valueOf(doc, "values") != nil || valueOf(doc, "valuesFrom") != nil})
}

// ParseFilled is Parse for a kustomization whose values are filled in.
func ParseFilled(doc *node.Node) (*Kustomization, []*report.Result) { return parse(doc, decoder{}) }

func parse(doc *node.Node, d decoder) (*Kustomization, []*report.Result) {
	k := &Kustomization{}
	if version := doc.Get("apiVersion"); strings.HasPrefix(version.Text(), "kustomize.toolkit.fluxcd.io/") {
		problem := report.Errorf(report.SpecInvalid, version.Origin(),
			"this is a Flux Kustomization, in a file that kustomize takes for its own")
		k.Unreadable = []*node.Node{doc}
		return k, []*report.Result{problem.Suggestf("give the file another name, such as ks.yaml")}
	}
	d.decode(node.AsYAML11(doc), reflect.ValueOf(k).Elem(), nil)
	k.Unreadable, k.Extensions = d.unreadable, d.extensions
	k.Values = valueOf(doc, "values") // as written, since YAML 1.1 would turn 1.10 into 1.1

	problems := slices.Concat(d.problems, k.checkType(), k.checkOptions(), deprecations(doc))
	k.modernize()
	return k, problems
}

// valueOf finds a field without regard to case.
func valueOf(doc *node.Node, name string) *node.Node {
	for key, value := range doc.Fields() {
		if strings.EqualFold(key.Text(), name) {
			return value
		}
	}
	return nil
}

// HasValues reports whether the kustomization may declare values.
func (k *Kustomization) HasValues() bool { return k.Values != nil || k.ValuesFrom != nil }

// IsComponent reports whether the kustomization works on the resources of the one that includes it.
func (k *Kustomization) IsComponent() bool { return k.Kind.Value == componentKind }

// Asks reports whether buildMetadata has an option.
func (k *Kustomization) Asks(option string) bool {
	return slices.ContainsFunc(k.BuildMetadata, func(t Text) bool { return t.Value == option })
}

// IsEmpty reports whether a kustomization says nothing but what it is.
func IsEmpty(doc *node.Node) bool {
	for key, value := range doc.Fields() {
		unset := value.IsNull() || value.Kind() == node.String && value.Text() == ""
		if key.Text() != "apiVersion" && key.Text() != "kind" && !unset {
			return false
		}
	}
	return doc.IsNull() || doc.Kind() == node.Map
}

// ResourcesKey returns the key under which a kustomization lists resources, or nil if it lists none.
func ResourcesKey(kustomization *node.Node) *node.Node {
	for key, value := range kustomization.Fields() {
		if (strings.EqualFold(key.Text(), "resources") || strings.EqualFold(key.Text(), "bases")) && !value.IsEmpty() {
			return key
		}
	}
	return nil
}

func (k *Kustomization) checkType() []*report.Result {
	kind := cmp.Or(k.Kind.Value, kustomizationKind)
	version := "kustomize.config.k8s.io/v1beta1"
	switch kind {
	case kustomizationKind:
	case componentKind:
		version = "kustomize.config.k8s.io/v1alpha1"
	default:
		return []*report.Result{report.Errorf(report.SpecInvalid, k.Kind.At(), "kind is %s, but must be Kustomization or Component", kind)}
	}
	if given := k.APIVersion; given.Value != "" && given.Value != version {
		return []*report.Result{report.Errorf(report.SpecInvalid, given.At(), "a %s cannot have apiVersion %s", kind, given.Value).
			Suggestf("write apiVersion: %s", version)}
	}
	return nil
}

// checkOptions warns of the words that kustomize passes over in silence.
func (k *Kustomization) checkOptions() []*report.Result {
	var problems []*report.Result
	check := func(what string, given Text, known ...string) {
		if given.Value == "" || slices.Contains(known, given.Value) {
			return
		}
		problem := report.Warnf(report.SpecInvalid, given.At(), "unknown %s %s is ignored", what, given.Value)
		problems = append(problems, problem.Propose(given.Value, report.Nearest(given.Value, known)))
	}
	for _, option := range k.BuildMetadata {
		check("buildMetadata option", option, OriginAnnotations, TransformerAnnotations, ManagedByLabel)
	}
	for _, g := range k.DataGenerators() {
		// "add" is no behavior of kustomize's, but those who write it get what they mean.
		check("behavior", g.Behavior, "create", "merge", "replace", "add")
	}
	return problems
}

// DataGenerators returns the entries of configMapGenerator and secretGenerator.
func (k *Kustomization) DataGenerators() []*Generator {
	generators := make([]*Generator, 0, len(k.ConfigMapGenerator)+len(k.SecretGenerator))
	for i := range k.ConfigMapGenerator {
		generators = append(generators, &k.ConfigMapGenerator[i])
	}
	for i := range k.SecretGenerator {
		generators = append(generators, &k.SecretGenerator[i].Generator)
	}
	return generators
}

func (k *Kustomization) modernize() {
	k.Resources, k.Bases = append(k.Resources, k.Bases...), nil
	k.Images, k.ImageTags = append(k.Images, k.ImageTags...), nil
	for _, g := range k.DataGenerators() {
		if g.Env.Value != "" {
			g.Envs = append(g.Envs, g.Env)
		}
		g.Options = g.Options.over(k.GeneratorOptions)
	}
	k.modernizeCharts()
}

// over returns a generator's own options on top of the kustomization's.
func (o GeneratorOptions) over(shared GeneratorOptions) GeneratorOptions {
	return GeneratorOptions{
		Labels:                slices.Concat(shared.Labels, o.Labels),
		Annotations:           slices.Concat(shared.Annotations, o.Annotations),
		DisableNameSuffixHash: o.DisableNameSuffixHash || shared.DisableNameSuffixHash,
		Immutable:             o.Immutable || shared.Immutable,
	}
}
