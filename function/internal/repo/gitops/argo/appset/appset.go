// Package appset expands an ApplicationSet into its Applications, as far as files can tell them.
package appset

import (
	"cmp"
	"errors"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Expansion is what a set gives.
type Expansion struct {
	// Applications is empty if Results hold an error.
	Applications []*node.Node
	// LeftOut says why some generator was not run.
	LeftOut    gitops.Reason
	Unexpanded []gitops.Generator
	Results    report.Results
}

// expander expands one set.
type expander struct {
	fill.Filler
	Expansion

	set       *gitops.Object
	namespace string
	spec      *node.Node
	// clusters is nil until a generator asks for them.
	clusters []cluster
}

// leftOut is the error of a generator whose rows cannot be known.
type leftOut gitops.Reason

func (l leftOut) Error() string { return string(l) }

// Expand takes the namespace that the set ends up in, or "" if that is not known.
func Expand(set *gitops.Object, namespace string) Expansion {
	e := &expander{set: set, namespace: namespace, spec: node.AsYAML11(set.Doc.Get("spec"))}
	e.Earlier = set.Repo.TemplateSteps
	if err := e.expand(); err != nil {
		e.Applications = nil
		e.Results = append(e.Results, *report.From(err, report.SpecInvalid, set.Doc.Origin()))
	}
	set.Repo.TemplateSteps = e.Total()
	return e.Expansion
}

func (e *expander) expand() error {
	e.GoTemplate, e.MissingKey = e.spec.Get("goTemplate").Bool(), fill.PrintNoValue
	for _, option := range e.spec.Get("goTemplateOptions").Items() {
		if e.MissingKey = fill.MissingKey(option.Text()); e.GoTemplate && !e.MissingKey.IsValid() {
			return invalid(option, "Go templates have no option %s", option.Text()).Suggestf("write %s", fill.Refuse)
		}
	}
	for _, entry := range e.spec.Get("generators").Items() {
		e.warnOfUnknownKeys(entry)
		for _, g := range generatorsOf(entry, 0) {
			rows, err := e.rows(g)
			if reason, isLeftOut := errors.AsType[leftOut](err); isLeftOut {
				e.leaveOut(entry, gitops.Reason(reason))
				continue
			} else if err != nil {
				return err
			}
			if err := e.addApplications(g, rows); err != nil {
				return err
			}
		}
	}
	return e.checkNames()
}

func (e *expander) leaveOut(entry *node.Node, reason gitops.Reason) {
	e.LeftOut = cmp.Or(e.LeftOut, reason)
	if reason != gitops.NoClusters { // a set that has lost its last cluster is known to have no apps
		settings := string(node.AppendJSON(nil, entry))
		e.Unexpanded = append(e.Unexpanded, gitops.Generator{Settings: settings, Reason: reason})
	}
}

func (e *expander) addApplications(g generator, rows []fill.Row) error {
	if len(e.Applications)+len(rows) > mostRows {
		return tooManyRows(g)
	}
	template := withDefaults(g.settings.Get("template"), e.spec.Get("template"))
	for i, row := range rows {
		application, err := e.application(template, row)
		if err != nil {
			return report.From(err, report.SpecInvalid, template.Origin()).
				Notef(g.key.Origin(), "with row %d of this generator", i+1)
		}
		e.Applications = append(e.Applications, application)
	}
	return nil
}

func (e *expander) checkNames() error {
	taken := map[string]bool{}
	for _, application := range e.Applications {
		name := resource.IDOf(application).Name
		at := cmp.Or(application.Get("metadata", "name"), application)
		switch {
		case name == "":
			return invalid(at, "%s gives an Application with no name", e.set.ID)
		case taken[name]:
			return report.Errorf(report.ResourceDuplicate, at.Origin(),
				"%s gives two Applications named %s", e.set.ID, name).
				Suggestf("put a parameter in the name that tells their rows apart")
		}
		taken[name] = true
	}
	return nil
}

func invalid(at *node.Node, format string, args ...any) *report.Result {
	return report.Errorf(report.SpecInvalid, at.Origin(), format, args...)
}
