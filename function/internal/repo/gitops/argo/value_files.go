package argo

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// valueFiles finds the files that the helm settings of one source name.
type valueFiles struct {
	build         *gitops.Build
	environment   environment
	inRemoteChart bool
	// revision is OtherBranch if some file may come from one.
	revision gitops.Relation
	// unknown says why some file cannot be read here.
	unknown gitops.Reason
}

// resolve returns each file once. One that a glob matches, and that is also named, keeps the place of its name.
func (v *valueFiles) resolve(written []spec.Text, optional bool) (resolved []helmchart.Values) {
	type identity struct {
		file    string
		inChart bool
	}
	identityOf := func(file helmchart.Values) identity { return identity{file.File, file.InChart} }
	located := collect.Map(written, v.locate)
	named, added := collect.Set(located, identityOf), map[identity]bool{}
	for _, entry := range located {
		names, isGlob := []string{entry.File}, strings.ContainsAny(entry.File, "*?[")
		if isGlob {
			names = v.matching(entry, optional)
		}
		for _, name := range names {
			file := helmchart.Values{File: name, InChart: entry.InChart, Optional: optional, At: entry.At}
			if id := identityOf(file); name != "" && !added[id] && (!isGlob || !named[id]) {
				added[id] = true
				if _, mayExist := v.read(file); mayExist {
					resolved = append(resolved, file)
				}
			}
		}
	}
	return resolved
}

// read counts a file as an input and as used, whether or not helm will run.
func (v *valueFiles) read(file helmchart.Values) (text []byte, mayExist bool) {
	if file.InChart {
		return nil, true
	}
	v.build.Reads = append(v.build.Reads, file.File)
	if v.build.Object.Repo.Ignores(file.File) { // it is private, and Argo CD never sees it
		if !file.Optional {
			v.build.Report(report.Errorf(report.FileMissing, file.At.Origin(), "git ignores %s", file.File))
		}
		return nil, false
	}
	content, err := v.build.Object.Repo.Top.Exact("./" + file.File)
	if err == nil {
		return content.Source.Text, true
	}
	switch o := v.build.Object; {
	case file.Optional && !o.Repo.Files.Exists(file.File):
	case o.MayLack(file.File, v.revision):
		v.unknown = gitops.ValuesElsewhere
	default:
		v.build.Report(report.From(err, report.FileMissing, file.At.Origin()))
	}
	return nil, false
}

// text returns the content of a file of fileParameters.
func (v *valueFiles) text(written spec.Text) string {
	file := v.locate(written)
	if file.InChart {
		v.unknown = gitops.ValuesElsewhere
	}
	if file.File == "" {
		return ""
	}
	text, _ := v.read(file)
	return string(text)
}

// locate returns an entry with no File if it has reported why there is none, or has set unknown.
func (v *valueFiles) locate(written spec.Text) helmchart.Values {
	o := v.build.Object
	file := helmchart.Values{InChart: v.inRemoteChart, At: written.Node}
	name, from := written.Value, v.build.Folder
	hasSources := o.Doc.Get("spec", "sources").Len() > 0
	if first, rest, _ := strings.Cut(name, "/"); hasSources && strings.HasPrefix(first, "$") {
		if !v.isThisRepository(first, written) {
			return file
		}
		name, from, file.InChart = rest, ".", false
	}
	if name = v.environment.expand(name); strings.HasPrefix(name, "/") {
		from = "."
	}
	switch joined := path.Join(from, name); {
	case remoteurl.IsWeb(name):
		v.unknown = gitops.ValuesElsewhere
	case strings.Contains(name, "://"): // as in secrets://
		v.unknown = gitops.NeedsPlugin
	case hasPlaceholder(o, name):
		v.unknown = gitops.UnknownPath
	case !filepath.IsLocal(joined) || slices.Contains(strings.Split(strings.ToLower(joined), "/"), ".git"):
		v.build.Report(report.Errorf(report.FileOutsideRoot, written.At(), "%s leads out of the repository", name))
	default:
		file.File = joined
	}
	return file
}

// isThisRepository follows a $NAME to the source whose ref it is.
func (v *valueFiles) isThisRepository(variable string, written spec.Text) bool {
	o := v.build.Object
	ref := collect.Find(o.Doc.Get("spec", "sources").Items(), func(source *node.Node) bool {
		return "$"+source.Get("ref").TextOrEmpty() == variable
	})
	switch {
	case ref == nil:
		v.build.Report(report.Errorf(report.SpecInvalid, written.At(), "no source has the ref %s", variable[1:]))
	case ref.Get("chart").TextOrEmpty() != "":
		v.build.Report(report.Errorf(report.SpecInvalid, written.At(),
			"%s is a chart, which cannot give value files", variable))
	case !o.Repo.Clone().HasRemote(ref.Get("repoURL").TextOrEmpty()),
		o.Repo.Clone().RelationTo(ref.Get("targetRevision").TextOrEmpty()) == gitops.Pinned:
		v.unknown = gitops.ValuesElsewhere
	default:
		v.revision = min(v.revision, o.Repo.Clone().RelationTo(ref.Get("targetRevision").TextOrEmpty()))
		return true
	}
	return false
}

// matching returns the files of a glob, those of a folder before those of its subfolders.
func (v *valueFiles) matching(entry helmchart.Values, optional bool) []string {
	if entry.InChart {
		v.unknown = gitops.ValuesElsewhere
		return nil
	}
	glob, err := pattern.ParseGlob(entry.File)
	if err != nil {
		v.build.Report(report.From(err, report.SpecInvalid, entry.At.Origin()))
		return nil
	}
	repo := v.build.Object.Repo
	files := slices.DeleteFunc(collect.Filter(repo.AllFiles(), glob.Matches), repo.Ignores)
	if len(files) == 0 && !optional {
		v.build.Report(report.Errorf(report.FileMissing, entry.At.Origin(), "no file matches %s", entry.File))
	}
	slices.SortFunc(files, func(a, b string) int {
		return cmp.Or(strings.Compare(flatten(path.Dir(a)), flatten(path.Dir(b))), strings.Compare(a, b))
	})
	return files
}
