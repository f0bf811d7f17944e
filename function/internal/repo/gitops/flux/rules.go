package flux

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// rules are what kustomize-controller does between kustomize and the cluster.
type rules struct {
	build     *gitops.Build
	spec      kustomizationSpec
	artifact  *artifact
	variables variables
	// leavesVariables is set if the objects that the build deploys may have variables left in them.
	leavesVariables bool
}

// Preview fills in the variables. The build itself reports any problem with that.
func (k *rules) Preview(docs []*node.Node) []*node.Node {
	s := substitution{variables: variablesOf(k.build.Object, k.spec.PostBuild)}
	k.leavesVariables = s.mayStay()
	return collect.Map(docs, s.apply)
}

func (k *rules) Resolve() string {
	k.variables = variablesOf(k.build.Object, k.spec.PostBuild)
	return k.variables.definition() + k.artifact.String()
}

func (k *rules) Finish(output *engine.Output) {
	b, postBuild, common := k.build, k.spec.PostBuild, k.spec.CommonMetadata
	s := substitution{variables: k.variables}
	by := resource.Revision{Step: "spec", At: b.At}
	if postBuild != nil {
		by = resource.Revision{Step: "postBuild", Effect: resource.CopiesValues, At: postBuild.At}
	}
	// What fills in the object's own variables also fills those that it hands on.
	mayHandOn := b.Object.Doubtful || holdsVariable(b.Object.Doc.Get("spec"))
	results := output.Amend(by, func(r *resource.Resource) *node.Node {
		r.Literal = !mayHandOn && (!s.appliesTo(r.Root()) || !s.mayStay())
		return withPairs(withPairs(s.apply(r.Root()), "labels", common.Labels), "annotations", common.Annotations)
	})
	seen := map[resource.ID]*resource.Resource{}
	for _, r := range output.Resources {
		if first := seen[r.Key()]; first != nil && s.enabled {
			s.report(report.Errorf(report.ResourceDuplicate, r.At(), "%s is defined twice once Flux has put its variables in", r).
				Notef(first.At(), "the other one is here"))
		}
		seen[r.Key()] = r
	}
	if slices.ContainsFunc(output.Documents(), s.appliesTo) {
		s.problems = append(s.problems, collect.Map(s.badNames, refusedName)...)
	}
	for _, problem := range s.problems {
		results = append(results, *problem.Notef(postBuild.At, "the variables of %s are set here", b.Object.ID))
	}
	output.Add(results)
}

// withPairs sets labels or annotations in a resource's own metadata, and not in its templates.
func withPairs(doc *node.Node, field string, pairs spec.Pairs) *node.Node {
	for _, pair := range pairs {
		doc = doc.Put(edit.Text(pair.Value, pair.At), "metadata", field, pair.Key)
	}
	return doc
}
