package gitops

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// postProcess is what a controller does between kustomize and the cluster.
type postProcess struct {
	plan      *plan
	variables variables
	// defaults are the targets of the patches that may select nothing.
	defaults map[position]bool
}

func (pp postProcess) apply(output *engine.Output) {
	p := pp.plan
	output.Results = slices.DeleteFunc(output.Results, func(r report.Result) bool {
		return r.Code == report.PatchUnmatched && pp.defaults[positionOf(r.Place)]
	})

	s := substitution{variables: pp.variables}
	by := resource.Revision{Step: "spec", At: p.at}
	if p.postBuild != nil {
		by = resource.Revision{Step: "postBuild", Effect: resource.CopiesValues, At: p.postBuild.At}
	}
	results := output.Amend(by, func(r *resource.Resource) *node.Node {
		doc := withPairs(withPairs(s.apply(r.Root()), "labels", p.labels), "annotations", p.annotations)
		if namespace := p.defaultNamespace; namespace.Value != "" && r.ID().Namespace == "" && !r.ClusterScoped() {
			doc = doc.Put(text(namespace.Value, namespace.At()), "metadata", "namespace")
		}
		return doc
	})
	seen := map[resource.ID]*resource.Resource{}
	for _, r := range output.Resources {
		if first := seen[r.Key()]; first != nil && s.enabled {
			s.report(report.Errorf(report.ResourceDuplicate, r.At(), "%s is defined twice once Flux has put its variables in", r).
				Notef(first.At(), "the other one is here"))
		}
		seen[r.Key()] = r
	}
	for _, problem := range s.problems {
		results = append(results, *problem.Notef(p.postBuild.At, "the variables of %s are set here", p.object.id))
	}
	output.Add(results)
}

// withPairs sets labels or annotations in a resource's own metadata, and not in its templates.
func withPairs(doc *node.Node, field string, pairs spec.Pairs) *node.Node {
	for _, pair := range pairs {
		doc = doc.Put(text(pair.Value, pair.At), "metadata", field, pair.Key)
	}
	return doc
}

// sharedPatches returns the targets of the patches that something else gave to several objects,
// and that name no resource. Such a patch sets defaults for a kind, which not every app has.
func sharedPatches(objects []*object) map[position]bool {
	firstHolder, shared := map[position]position{}, map[position]bool{}
	for _, o := range objects {
		holder := positionOf(o.doc.Origin())
		for _, p := range o.plans {
			for _, patch := range p.patches {
				target := patch.Get("target")
				if target == nil || target.Get("name") != nil {
					continue
				}
				at := positionOf(target.Origin())
				if first, seen := firstHolder[at]; !seen {
					firstHolder[at] = holder
				} else if first != holder {
					shared[at] = true
				}
			}
		}
	}
	return shared
}
