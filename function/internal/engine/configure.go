package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// configure settles which fields the steps work on: those of the inner layers, the built-in ones,
// and those of this layer's configurations and crds.
func (l *layer) configure() {
	own, err := schema.DefaultFields().Merge(l.readFields(l.spec.Configurations, spec.ParseConfiguration))
	if err != nil {
		l.Report(report.From(err, report.SpecInvalid, l.spec.At))
	}
	l.mergeFields(own, l.spec.At)
	l.mergeFields(l.readFields(l.spec.CRDs, spec.ParseCRDs), l.spec.At)
}

func (l *layer) readFields(refs []spec.Text, parse func(*node.Node) (*schema.Fields, []*report.Result)) *schema.Fields {
	var all *schema.Fields
	for _, ref := range refs {
		doc, ok := l.files().Document(ref)
		if !ok {
			continue
		}
		fields, problems := parse(doc)
		l.ReportAll(append(problems, mistake.InConfiguration(doc)...))
		var err error
		if all, err = all.Merge(fields); err != nil {
			l.Report(report.From(err, report.SpecInvalid, ref.At()))
		}
	}
	return all
}

func (l *layer) mergeFields(more *schema.Fields, at report.Place) {
	var err error
	if l.fields, err = l.fields.Merge(more); err != nil {
		l.Report(report.From(err, report.SpecInvalid, at))
	}
}

// chooseSchema acts on the openapi field. The first layer to have one decides for the whole build.
func (l *layer) chooseSchema() {
	choice := l.spec.OpenAPI
	if choice == nil || choice.Path.Value+choice.Version.Value == "" {
		return
	}
	var doc *node.Node
	if choice.Path.Value != "" {
		if doc, _ = l.files().Document(choice.Path); doc == nil {
			return
		}
	}
	if l.schemaChosen {
		return
	}
	chosen, err := l.loadSchema(choice, doc)
	if err != nil {
		l.Report(report.From(err, report.SpecInvalid, choice.At))
		return
	}
	l.ReportAll(mistake.InOpenAPI(choice.Path, doc))
	l.Build.Schema, l.schemaChosen = chosen, true
	for outer := l; outer != nil; outer = outer.parent {
		outer.Set.Rescope()
	}
}

func (l *layer) loadSchema(choice *spec.OpenAPI, doc *node.Node) (*schema.Schema, error) {
	switch {
	case doc == nil:
		if chosen, ok := schema.ForVersion(choice.Version.Value); ok {
			return chosen, nil
		}
		return nil, report.Errorf(report.SpecInvalid, choice.Version.At(), "there is no built-in schema for Kubernetes %s", choice.Version.Value).
			Suggestf("remove the version, or give the path of an OpenAPI document")
	case choice.Version.Value != "":
		return nil, report.Errorf(report.SpecInvalid, choice.At, "openapi takes either a path or a version, and not both")
	case l.Build.KubernetesTypesLoaded && l.parent != nil:
		return schema.ExtendBuiltin(doc)
	}
	return schema.FromOpenAPI(doc)
}
