package argo

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/appset"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// planSet gives an ApplicationSet one build, whose resources are its Applications.
func planSet(o *gitops.Object) gitops.Plan {
	if o.Doc.Get("spec", "generators") == nil || o.Doc.Get("spec", "template") == nil {
		return gitops.Plan{} // it is a patch, or validation refuses it
	}
	namespace := o.ID.Namespace
	if o.Parent != nil {
		namespace = cmp.Or(namespace, destinationNamespace(o.Parent).TextOrEmpty())
	}
	set := appset.Expand(o, namespace)
	if o.Doubtful && set.Results.Failed() { // its patches may be all that it lacks
		return gitops.Plan{LeftAlone: gitops.HolderFails}
	}
	b := o.NewBuild(spec.Text{})
	b.Results, b.Rules = set.Results, setRules{o, set.Applications}
	b.Render = func(options engine.Options) *engine.Output { return buildPlain(b, set.Applications, options) }
	return gitops.Plan{
		Builds:     []*gitops.Build{b},
		Objects:    set.Applications,
		LeftAlone:  set.LeftOut,
		Unexpanded: set.Unexpanded,
	}
}

// hasPlaceholder reports whether a field of an Application is still to be filled in.
func hasPlaceholder(o *gitops.Object, text string) bool {
	if o.Parent != nil && applicationSetKind.Has(o.Parent.ID) {
		return awaitsValue(text)
	}
	return gitops.HasPlaceholder(text)
}

// awaitsValue is for a text that a set has filled. A {{name}} that is left is final, unless it is the
// metadata of a cluster, which the repository may not show.
func awaitsValue(text string) bool {
	if !strings.Contains(text, "metadata.") {
		text = strings.ReplaceAll(text, "{{", "")
	}
	return gitops.HasPlaceholder(text)
}

// awaitsMetadata reports whether a set has left a placeholder for a cluster's metadata in some settings.
func awaitsMetadata(o *gitops.Object, settings *node.Node) bool {
	if o.Parent == nil || !applicationSetKind.Has(o.Parent.ID) || o.Parent.Doc.Get("spec", "goTemplate").Bool() {
		return false
	}
	return settings.Contains(func(n *node.Node) bool {
		return strings.Contains(n.Text(), "{{metadata.") || strings.Contains(n.Text(), "{{ metadata.")
	})
}

// setRules are how the controller of ApplicationSets writes Applications.
type setRules struct {
	set          *gitops.Object
	applications []*node.Node
}

func (setRules) Preview(docs []*node.Node) []*node.Node { return docs }

// Resolve makes a change to a data file or a cluster reach the set, if it alters an Application.
func (s setRules) Resolve() string {
	return string(node.AppendJSON(nil, node.NewList(report.Place{}, s.applications...)))
}

func (setRules) Finish(*engine.Output) {}

// Refusals finds the names and label values that a parameter has made invalid.
func (s setRules) Refusals(applications []*resource.Resource) (results report.Results) {
	for _, r := range applications {
		judge := func(subject string, value *node.Node, problemsOf func(string) []string) {
			if !s.set.Doubtful && !awaitsValue(value.Text()) && len(problemsOf(value.Text())) > 0 {
				results = append(results, *report.Errorf(report.ApplyRefused, value.Origin(),
					"%s gives an Application the invalid %s %q", s.set.ID, subject, value.Text()).
					Suggestf("check its parameters, or use a normalized one"))
			}
		}
		judge("name", r.Root().Get("metadata", "name"), validation.IsDNS1123Subdomain)
		for _, value := range r.Root().Get("metadata", "labels").Fields() {
			judge("label value", value, validation.IsValidLabelValue)
		}
	}
	return results
}

func (setRules) WithoutNamespace([]*resource.Resource) report.Results { return nil }

func (setRules) Update(_, _ *node.Node) apply.Update { return apply.Fails }

func (s setRules) Prunes(*node.Node) bool {
	policy := s.set.Doc.Get("spec", "syncPolicy", "applicationsSync").Text()
	return policy != "create-only" && policy != "create-update"
}

// Cascades is true, since a set owns its Applications.
func (setRules) Cascades(*node.Node) bool { return true }
