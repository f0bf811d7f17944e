package argo

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Refusals implements apply.Policy.
func (a rules) Refusals(resources []*resource.Resource) (results report.Results) {
	if a.build.Object.Doubtful { // a patch may give it other options
		return nil
	}
	for _, r := range resources {
		switch doc := r.Root(); {
		case a.replaces(doc) || annotation(doc, "hook") == "Skip":
		case a.option(doc, "ServerSideApply") == "true":
			results = append(results, apply.ServerSide(r)...)
		default:
			if refusal := apply.ClientSide(r); refusal != nil {
				refusal.Notef(a.build.At, "%s deploys it", a.build.Object.ID)
				results = append(results, *refusal.Suggestf("add ServerSideApply=true to syncPolicy.syncOptions"))
			}
		}
	}
	destination := a.build.Object.Doc.Get("spec", "destination")
	switch server, name := destination.Get("server").TextOrEmpty(), destination.Get("name").TextOrEmpty(); {
	case server != "" && name != "":
		results = append(results, *report.Errorf(report.ApplyRefused, destination.Get("name").Origin(),
			"Argo CD refuses a destination that has both server and name").Suggestf("remove one of them"))
	case server == "" && name == "" && !destination.IsNull():
		results = append(results, *report.Errorf(report.ApplyRefused, destination.Origin(),
			"Argo CD refuses a destination that has neither server nor name").Suggestf("give it one of them"))
	}
	return append(results, a.WithoutNamespace(collect.Filter(resources, apply.LacksNamespace))...)
}

// WithoutNamespace implements apply.Policy. Argo CD does not look for a namespace on a hook.
func (a rules) WithoutNamespace(resources []*resource.Resource) (results report.Results) {
	o := a.build.Object
	isDraft := o.Doubtful || o.Doc.Get("spec", "destination").IsNull()
	if isDraft || destinationNamespace(o).TextOrEmpty() != "" {
		return nil
	}
	for _, r := range resources {
		if !isHook(r.Root()) {
			refusal := report.Errorf(report.ApplyRefused, r.At(),
				"%s has no namespace, and its Application gives none", r).
				About(r.Ref(), "").Notef(a.build.At, "%s deploys it", o.ID)
			results = append(results, *refusal.Suggestf("give it one, or set destination.namespace"))
		}
	}
	return results
}

func isHook(doc *node.Node) bool {
	return annotation(doc, "hook") != "" || doc.Get("metadata", "annotations", "helm.sh/hook") != nil
}

// Update implements apply.Policy. Replace alone is an update too, which the API server refuses.
func (a rules) Update(before, after *node.Node) apply.Update {
	isForced := forces(before) || forces(after)
	// Server-side apply cannot be forced in this sense.
	canForce := a.replaces(before) || a.replaces(after) || a.option(after, "ServerSideApply") != "true"
	switch {
	case annotation(after, "hook") == "Skip":
		return apply.Skips
	case isHook(after) || isForced && canForce:
		return apply.Recreates
	}
	return apply.Fails
}

// Prunes implements apply.Policy. Without automated, a person chooses at each sync, and may prune.
func (a rules) Prunes(doc *node.Node) bool {
	automated := a.syncPolicy().Get("automated")
	isManual := automated.IsNull() || automated.Get("enabled") != nil && !automated.Get("enabled").Bool()
	return (isManual || automated.Get("prune").Bool()) && a.option(doc, "Prune") != "false"
}

// Cascades implements apply.Policy.
func (a rules) Cascades(doc *node.Node) bool {
	finalizers := a.build.Object.Doc.Get("metadata", "finalizers").Items()
	cascades := func(n *node.Node) bool { return strings.HasPrefix(n.Text(), "resources-finalizer.argocd."+group) }
	isKept := doc.Get("metadata", "annotations", "helm.sh/resource-policy").Text() == "keep"
	isDefinition := doc.Get("kind").Text() == "CustomResourceDefinition"
	return slices.ContainsFunc(finalizers, cascades) && a.option(doc, "Delete") != "false" && !isKept && !isDefinition
}

// forces goes by a resource's annotation alone, since Argo CD does not read Force from syncOptions.
func forces(doc *node.Node) bool { return optionIn(ownOptions(doc), "Force") == "true" }

// replaces is not undone by a resource's own Replace=false, as the other options are.
func (a rules) replaces(doc *node.Node) bool {
	return a.option(doc, "Replace") == "true" || a.option(nil, "Replace") == "true"
}

// option returns the value of a sync option for a resource: its own, or else the Application's.
func (a rules) option(doc *node.Node, name string) string {
	shared := collect.Map(a.syncPolicy().Get("syncOptions").Items(), (*node.Node).Text)
	return optionIn(append(ownOptions(doc), shared...), name)
}

func ownOptions(doc *node.Node) []string { return strings.Split(annotation(doc, "sync-options"), ",") }

func optionIn(options []string, name string) string {
	for _, option := range options {
		if value, found := strings.CutPrefix(strings.TrimSpace(option), name+"="); found {
			return value
		}
	}
	return ""
}

func (a rules) syncPolicy() *node.Node { return a.build.Object.Doc.Get("spec", "syncPolicy") }

func annotation(doc *node.Node, name string) string {
	return doc.Get("metadata", "annotations", "argocd."+group+"/"+name).TextOrEmpty()
}
