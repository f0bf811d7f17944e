package engine

import (
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/replace"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The annotations by which kustomize and a plugin talk about a resource.
const (
	behaviorAnnotation  = "kustomize.config.k8s.io/behavior"
	needsHashAnnotation = "kustomize.config.k8s.io/needs-hash"
	validatedByLabel    = "validated-by"
)

// configs returns the plugin configs that some entries hold, inline ones first. They are gathered
// like resources, so a folder of them can have overlays of its own.
func (l *layer) configs(entries []entry) []*resource.Resource {
	if len(entries) == 0 {
		return nil
	}
	apart := *l
	apart.gathered = &gathered{Context: step.NewContext(l.Build, l.Log, l.id), vars: &replace.Vars{}}
	isInline := func(e entry) bool { return e.ref.IsInline() }
	for _, e := range entries {
		if isInline(e) {
			docs, _ := apart.files().Inline(e.ref, false)
			for _, doc := range apart.Objects(docs) {
				apart.Set.Add(l.markRead(l.scope.Config(doc), l.ownFile()), e.ref.At())
			}
		}
	}
	apart.gather(slices.DeleteFunc(slices.Clone(entries), isInline))
	if apart.Skipped.Any() {
		l.Skipped.AddUnknown()
	}
	return apart.Set.All()
}

func (l *layer) runGenerator(config *resource.Resource) []generate.Object {
	if isBuiltin(config) {
		return l.builtinGenerator(config)
	}
	docs, _ := l.call(config, nil)
	objects := make([]generate.Object, len(docs))
	for i, doc := range docs {
		objects[i] = generate.Object{
			Doc:      resource.Unannotate(doc, behaviorAnnotation, needsHashAnnotation),
			Behavior: resource.Annotation(doc, behaviorAnnotation).Text(),
			At:       config.At(),
		}
		if mark := resource.Annotation(doc, needsHashAnnotation); mark != nil {
			var err error
			if objects[i].NeedsHash, err = strconv.ParseBool(mark.Text()); err != nil {
				l.Report(report.Errorf(report.PluginFailed, config.At(), "%s gave %s a %s that is neither true nor false", config, resource.IDOf(doc), needsHashAnnotation))
			}
		}
	}
	return objects
}

func (l *layer) inflate(chart spec.Chart, globals helmchart.Globals) []generate.Object {
	file, err := l.runHelm(chart.Chart, globals)
	if !l.files().Check(chart.At, file, err) {
		l.Skipped.AddUnknown()
		return nil
	}
	l.ReportAll(mistake.InChart(chart, globals, l.dir))
	docs := l.Objects(file.Documents)
	l.Build.Secrets.Add(node.SecretsIn(docs...)...)
	objects := make([]generate.Object, len(docs))
	for i, doc := range docs {
		objects[i] = generate.Object{Doc: doc, FromChart: true, At: chart.At}
	}
	return objects
}

func (l *layer) runTransformer(config *resource.Resource) {
	if isBuiltin(config) {
		l.ReportAll(mistake.InTransformer(config.Root()))
		l.builtinTransformer(config)
		return
	}
	for _, r := range l.Set.All() {
		l.ReportAll(r.PendingResults())
		l.ReportAll(portable.FailuresInPrint(r))
	}
	l.Build.Step.Effect = resource.CopiesValues
	trip := resource.NewPluginRoundTrip(l.Set)
	if docs, ok := l.call(config, trip.Documents); ok {
		trip.Return(docs, config.At())
		l.pluginRecord.noteReturned(l.Set.All())
		l.DropDuplicates()
	}
}

// validate runs the validators, which are transformers that may only add a label.
func (l *layer) validate() {
	for _, config := range l.configs(l.validators) {
		before := map[*resource.Resource]*node.Node{}
		for _, r := range l.Set.All() {
			before[r] = r.Root()
		}
		l.runValidator(config)
		bare := func(doc *node.Node) *node.Node {
			if labels := doc.Get("metadata", "labels"); labels != nil {
				doc = doc.Put(labels.Without(validatedByLabel), "metadata", "labels")
			}
			// kyaml's runtime gives a path to whatever a function returns.
			doc = resource.Unannotate(doc, "config.kubernetes.io/path", "internal.config.kubernetes.io/path")
			return resource.TidyMetadata(resource.TidyMetadata(doc, "labels"), "annotations")
		}
		after := l.Set.All()
		if len(after) != len(before) || slices.ContainsFunc(after, func(r *resource.Resource) bool { return !node.Equal(bare(before[r]), bare(r.Root())) }) {
			l.Report(report.Errorf(report.PluginFailed, config.At(), "the validator %s changes the resources", config).Suggestf("list it under transformers"))
		}
	}
}

// call runs an external plugin. After an error the resources are not fit to be sent anywhere.
func (l *layer) call(config *resource.Resource, items []*node.Node) ([]*node.Node, bool) {
	if !l.Failed() {
		docs, results, err := l.runPlugin(config.Root(), items)
		l.ReportAll(results)
		if err == nil {
			return l.Objects(docs), true
		}
		l.Report(report.From(err, report.PluginFailed, config.At()))
	}
	l.Skipped.AddUnknown()
	for _, r := range l.Set.All() {
		r.Incomplete = true
	}
	return nil, false
}
