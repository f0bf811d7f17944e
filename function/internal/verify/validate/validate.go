// Package validate tells, without a cluster, whether kube-apiserver would accept finished
// resources, and places each refusal at the line that caused it.
//
// Its subpackages make the findings: builtin and rules for Kubernetes' own kinds, and crd for
// custom ones. This package picks the schema, and finds the step that is to blame.
package validate

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/policy"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/spelling"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Validator validates the resources of one build or of many. Goroutines may share one.
type Validator struct {
	Version  Version
	Severity report.Severity
	// CRDs are documents that define the kinds which no build does.
	CRDs []*node.Node
	// Sources has the charts' CRDs and the catalogues. It may be nil.
	Sources *schemas.Sources

	parsed parallel.Memo[*node.Node, *crd.Definition] // by a CRD's spec, as builds share their bases
}

// New returns the validator for a Kubernetes version, and what is wrong with the arguments.
// The validator is nil if that is an error.
func New(kubeVersion string, sources *schemas.Sources, severity report.Severity) (*Validator, report.Results) {
	version, err := ParseVersion(kubeVersion)
	if err != nil {
		return nil, report.Results{*report.From(err, report.ConfigInvalid, report.Place{})}
	}
	definitions, problems := sources.Given()
	if problems.Failed() {
		return nil, problems
	}
	return &Validator{Version: version, Severity: severity, CRDs: definitions, Sources: sources}, slices.Clone(problems)
}

// Rejections is the step after a build. If the options ask for validation, it returns an error for
// each thing in the resources that a cluster would refuse.
func Rejections(resources []*resource.Resource, options *option.Options, sources *schemas.Sources) report.Results {
	if !options.Validates() {
		return nil
	}
	v, problems := New(options.KubeVersion, sources, report.Error)
	if v == nil {
		return problems
	}
	outcome := v.Build(resources)
	problems = append(problems, v.Complete(outcome)...)
	outcome.Results = append(outcome.Results, v.Admit(&policy.Cache{}, policy.NewBuild(resources))...)
	return append(problems, outcome.Results...)
}

// Outcome is the validation of one build.
type Outcome struct {
	Results report.Results
	// Unchecked are the resources for which no schema is known.
	Unchecked []*resource.Resource
	// Undefined are the kinds that no build defines, whether or not a schema was found elsewhere.
	Undefined []schema.GVK
	// WithoutNamespace are the custom resources that rely on a default namespace.
	WithoutNamespace []*resource.Resource
	// Definitions are the build's own CRDs.
	Definitions []*crd.Definition
}

// inspector returns what is wrong with a resource, or with an earlier revision of it.
type inspector func(doc inspect.Document) []*inspect.Finding

// Build validates the resources that are built in, or whose CRD is among them. Blame is exact
// only if the resources have kept their revisions.
func (v *Validator) Build(resources []*resource.Resource) *Outcome {
	resources = slices.DeleteFunc(slices.Clone(resources), (*resource.Resource).LocalConfig)
	outcome := &Outcome{Unchecked: resources}
	own := catalog{}
	for _, r := range resources {
		if definition := v.definition(r.Root()); definition != nil {
			outcome.Definitions = append(outcome.Definitions, definition)
			own.add(definition)
		}
	}
	outcome.WithoutNamespace = collect.Filter(resources, own.lacksNamespace)
	v.validateUnchecked(outcome, func(r *resource.Resource) inspector {
		if v.Version.judges(r.ID().GVK) {
			return v.Version.inspect
		}
		if check := own.inspector(r.ID().GVK); check != nil {
			return check
		}
		return own.unservedVersion(r.ID().GVK)
	})
	return outcome
}

// Complete validates what Build left unchecked, against the schemas from outside its own build.
// It returns the problems in getting those. An outcome may be nil.
func (v *Validator) Complete(outcomes ...*Outcome) report.Results {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(outcome *Outcome) bool { return outcome == nil })
	built, kinds := catalog{}, []schema.GVK{}
	for _, outcome := range outcomes {
		built.add(outcome.Definitions...)
		kinds = append(kinds, kindsOf(outcome.Unchecked)...)
	}
	found, problems := v.search(built, kinds)
	parallel.Each(len(outcomes), 1, func(i int) bool {
		outcome := outcomes[i]
		outcome.Undefined = slices.DeleteFunc(kindsOf(outcome.Unchecked), built.serves)
		outcome.WithoutNamespace = append(outcome.WithoutNamespace,
			collect.Filter(outcome.Unchecked, found.lacksNamespace)...)
		v.validateUnchecked(outcome, func(r *resource.Resource) inspector { return found.inspector(r.ID().GVK) })
		for _, r := range outcome.Unchecked {
			outcome.Results = append(outcome.Results, v.results(r, spelling.Check)...)
		}
		return true
	})
	return problems
}

// Misspellings returns the misspelt keys of Flux and Argo CD objects that are in no build.
func (v *Validator) Misspellings(docs []*node.Node) (results report.Results) {
	for _, doc := range docs {
		set := resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{})
		results = append(results, v.results(set.Add(doc, doc.Origin()), spelling.Check)...)
	}
	return results
}

// validateUnchecked validates each unchecked resource for which there is an inspector.
func (v *Validator) validateUnchecked(outcome *Outcome, inspectorOf func(*resource.Resource) inspector) {
	resources := outcome.Unchecked
	results, checked := make([]report.Results, len(resources)), make([]bool, len(resources))
	parallel.Each(len(resources), resource.Batch, func(i int) bool {
		if check := inspectorOf(resources[i]); check != nil {
			results[i], checked[i] = v.results(resources[i], withoutSOPS(check)), true
		}
		return true
	})
	outcome.Unchecked = nil
	for i, r := range resources {
		if outcome.Results = append(outcome.Results, results[i]...); !checked[i] {
			outcome.Unchecked = append(outcome.Unchecked, r)
		}
	}
}

// withoutSOPS hides the field that SOPS adds to an encrypted file, and that decryption removes.
func withoutSOPS(check inspector) inspector {
	return func(doc inspect.Document) []*inspect.Finding {
		if doc.Root.Get("sops").Kind() == node.Map {
			doc.Root = doc.Root.Without("sops")
		}
		return check(doc)
	}
}

// definition returns what a document defines, or nil.
func (v *Validator) definition(doc *node.Node) *crd.Definition {
	if !crd.IsDefinition(doc) {
		return nil
	}
	spec := doc.Get("spec")
	return v.parsed.Value(spec, func() *crd.Definition { return crd.Parse(spec) })
}
