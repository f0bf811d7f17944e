package project

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	apiVersion = "laminate.dev/v1alpha1"
	kind       = "Project"
)

// document is a project file as it is written. docs/schema/project.schema.json describes it.
type document struct {
	APIVersion string     `yaml:"apiVersion"`
	Kind       string     `yaml:"kind"`
	Metadata   *node.Node `yaml:"metadata"`
	Spec       struct {
		Overlays []spec.Text `yaml:"overlays"`
		Exclude  []spec.Text `yaml:"exclude"`
		Ignore   []struct {
			Code  spec.Text   `yaml:"code"`
			Paths []spec.Text `yaml:"paths"`
			At    report.Place
		} `yaml:"ignore"`
		option.Options `only:"project"`
		CRDs           []spec.Text `yaml:"crds"`
		Clusters       []Cluster   `yaml:"clusters"`
	} `yaml:"spec"`
}

// reader fills a Project, and goes on after a problem so that one run finds them all.
type reader struct {
	files    source.LocalFS
	project  *Project
	problems report.Results
}

func (r *reader) report(problem *report.Result) {
	problem.Code = report.ConfigInvalid
	r.problems = append(r.problems, *problem)
}

func (r *reader) parse(file *report.File) {
	documents, err := node.Parse(file)
	switch {
	case err != nil:
		r.problems = append(r.problems, *report.From(err, report.YAMLInvalid, report.Place{File: file}))
	case len(documents) > 1:
		r.report(invalid(documents[1], "a project file has only one document"))
	case len(documents) == 0 || documents[0].Get("apiVersion").Text() != apiVersion || documents[0].Get("kind").Text() != kind:
		r.report(report.Errorf(report.ConfigInvalid, report.Place{File: file, Line: 1}, "%s is not a %s", FileName, kind).
			Suggestf("start it with apiVersion: %s and kind: %s", apiVersion, kind))
	default:
		r.decode(documents[0])
	}
}

func (r *reader) decode(root *node.Node) {
	// A version is taken as written, so 1.30 needs no quotes.
	if version := root.Get("spec", "kubeVersion"); version.IsScalar() {
		root = root.Put(node.NewString(version.TextOrEmpty(), version.Origin()), "spec", "kubeVersion")
	}
	var written document
	for _, problem := range spec.Decode(root, &written) {
		r.report(problem)
	}
	s, p := written.Spec, r.project
	p.Options, p.Overlays, p.Exclude = s.Options, r.globs(s.Overlays), r.globs(s.Exclude)
	for _, rule := range s.Ignore {
		r.ignore(rule.Code, rule.Paths, rule.At)
	}
	for _, ref := range s.CRDs {
		r.crds(ref)
	}
	for _, cluster := range s.Clusters {
		r.cluster(cluster)
	}
}

func (r *reader) cluster(c Cluster) {
	switch {
	case c.Name == "" || c.Server == "":
		r.report(report.Errorf(report.ConfigInvalid, c.At, "this cluster needs a name and a server"))
	case slices.ContainsFunc(r.project.Clusters, func(other Cluster) bool { return other.Name == c.Name }):
		r.report(report.Errorf(report.ConfigInvalid, c.At, "two clusters are named %s", c.Name))
	default:
		r.project.Clusters = append(r.project.Clusters, c)
	}
}

func (r *reader) globs(texts []spec.Text) Patterns {
	var patterns Patterns
	for _, text := range texts {
		glob, err := NewPattern(text.Value, fspath.Relative(path.Dir(r.project.Name), r.files.WorkDir()))
		switch {
		case errors.Is(err, pattern.ErrTooLarge):
			r.problems = append(r.problems, *report.From(err, report.LimitExceeded, text.At()))
		case err != nil:
			r.report(invalid(text.Node, "%v", err))
		case slices.Contains(strings.Split(text.Value, "/"), ".."):
			r.report(invalid(text.Node, "%s leads out of the project file's folder", text.Value).
				Suggestf("move %s up to a folder that holds it", FileName))
		default:
			glob.At = text.At()
			patterns = append(patterns, glob)
		}
	}
	return patterns
}

func (r *reader) ignore(name spec.Text, paths []spec.Text, at report.Place) {
	code, err := report.ParseCode(name.Value)
	switch {
	case name.Value == "":
		r.report(report.Errorf(report.ConfigInvalid, at, "this entry of ignore has no code"))
	case err != nil:
		r.report(invalid(name.Node, "%v", err))
	case len(paths) == 0:
		r.project.Ignore = append(r.project.Ignore, report.IgnoreRule{Code: code, Covers: func(string) bool { return true }})
	default:
		r.project.Ignore = append(r.project.Ignore, report.IgnoreRule{Code: code, Covers: r.globs(paths).Covers})
	}
}

func (r *reader) crds(ref spec.Text) {
	if remoteurl.IsWeb(ref.Value) {
		r.project.CRDs = append(r.project.CRDs, ref.Value)
		return
	}
	name := fspath.Join(path.Dir(r.project.Name), ref.Value)
	entry, err := r.files.Stat(name)
	switch {
	case !fspath.Within(r.project.Top, name) || err == nil && !fspath.Within(r.project.Top, entry.Name):
		r.report(invalid(ref.Node, "this path leads out of the repository").Suggestf("give it on the command line, with --crds"))
	case err != nil:
		r.report(invalid(ref.Node, "%s does not exist", r.files.Display(name)))
	default:
		r.project.CRDs = append(r.project.CRDs, r.files.Display(entry.Name))
	}
}
