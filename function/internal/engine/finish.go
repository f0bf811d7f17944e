package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/reference"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// finish takes the root layer through the steps that need every name to be final.
func (l *layer) finish() []*resource.Resource {
	l.finalFields = l.fields
	if l.InPlace {
		l.handOn()
	}
	l.begin("hash", report.Place{})
	if l.KustomizeFinishes {
		l.hashForCustomReferences()
	} else {
		l.copies.Hash(l.Context, l.fields, generate.Hash)
	}
	l.DropDuplicates()
	if l.beginFinal("references") {
		l.followCrossings()
		reference.Resolve(l.Context, l.fields.References, reference.Options{FollowRenames: l.FollowsRenames(), KustomizeFinishes: l.KustomizeFinishes})
	}
	if l.Kpt != nil && l.beginFinal("references") {
		reference.FollowForKpt(l.Context)
	}
	if l.beginFinal("follow") {
		l.copies.Follow(l.Context, l.fields)
	}
	if l.beginFinal("vars") {
		l.vars.Expand(l.Context, l.fields.Tables[schema.Vars], &l.copies)
	}
	if !l.Failed() && l.beginFinal("inferReferences") { // what an error has kept out would look like one more mistake
		found := infer.Search(l.Set, l.fields)
		reference.FollowInferred(l.Context, found)
		l.ReportAll(l.Checks.Finish(mistake.Output{Set: l.Set, Fields: l.fields, Found: found,
			KustomizeFinishes: l.KustomizeFinishes}))
	}

	if !l.beginFinal("output") {
		return nil
	}
	if l.Kpt != nil {
		l.unsetClusterNamespaces()
	}
	if l.tool != PlainFiles {
		l.dropLocalConfig()
	}
	l.labelAsManaged()
	l.tidy()
	l.check(l.Set.All())
	return l.sorted(l.Set.All())
}

// beginFinal names a step of finish, and reports whether it should run.
func (l *layer) beginFinal(name string) bool {
	l.begin(name, report.Place{})
	return !l.interrupted()
}

// dropLocalConfig leaves out what only served the build. If kustomize goes on, its outer layers
// may still read those resources, so only the namesakes that it would refuse are dropped.
func (l *layer) dropLocalConfig() {
	taken := map[resource.ID]bool{}
	for _, r := range l.Set.All() {
		if l.KustomizeFinishes && !r.LocalConfig() {
			taken[r.Key()] = true
		}
	}
	for _, r := range l.Set.All() {
		if r.LocalConfig() {
			if !l.KustomizeFinishes || taken[r.Key()] {
				l.Set.Remove(r)
				l.localConfig = append(l.localConfig, r)
			}
			taken[r.Key()] = true
		}
	}
}

func (l *layer) labelAsManaged() {
	if l.ManagedByLabel || l.spec.Asks(spec.ManagedByLabel) {
		label := spec.Pair{Key: "app.kubernetes.io/managed-by", Value: "laminate", At: l.spec.At}
		transform.Pairs(l.Context, spec.Pairs{label}, schema.NewTable(schema.FieldSpec{Path: "metadata/labels", Create: true}))
	}
}

// tidy leaves each resource with only the annotations that are meant for the output.
func (l *layer) tidy() {
	l.Set.EditAll(func(r *resource.Resource) (*node.Node, error) {
		r.Unshare()
		doc := resource.TidyMetadata(resource.WithoutBookkeeping(r.Root()), "annotations")
		if l.KustomizeFinishes {
			return doc, nil
		}
		return l.withoutUnaskedProvenance(doc), nil
	})
	if !l.KustomizeFinishes {
		return
	}
	for _, r := range l.Set.All() {
		if l.FollowsRenames() {
			r.RecordAll()
		}
		l.Set.Update(r, r.WithHistory())
	}
}

// check reports what cannot be printed, or should not be, and keeps what only kustomize would fail on.
// The walks of one resource run in turn, while its tree is in the processor's cache.
func (l *layer) check(resources []*resource.Resource) {
	invalid, leaked := make([]error, len(resources)), make([][]*node.Node, len(resources))
	l.outputInfos = make([][]*report.Result, len(resources))
	parallel.Each(len(resources), resource.Batch, func(i int) bool {
		r := resources[i]
		invalid[i], leaked[i] = node.Validate(r.Root()), patch.LeakedDirectives(r.Root())
		if l.comparesWithKustomize && invalid[i] == nil {
			l.outputInfos[i] = append(portable.FailuresInPrint(r), portable.Crashes(r)...)
		}
		return true
	})
	for i, r := range resources {
		l.CheckIdentity(r)
		l.ReportAll(r.PendingResults())
		if invalid[i] != nil {
			l.ReportAbout(r, invalid[i], report.YAMLInvalid, r.At())
		}
		for _, key := range leaked[i] {
			l.Report(report.Warnf(report.DirectiveLeaked, key.Origin(), "the directive %s ends up in %s", key.Text(), r).About(r.Ref(), key.Text()).
				Suggestf("it has no effect here: remove it, or make the change with a JSON patch"))
		}
	}
}
