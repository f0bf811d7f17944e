package flux

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// artifact is source-controller's copy of the repository, from which Flux builds.
type artifact struct {
	repo *gitops.Repository
	// sparse is the GitRepository's sparseCheckout.
	sparse  *node.Node
	ignores ignoreRules
}

// artifactOf takes a nil GitRepository for one with the default settings.
func artifactOf(repo *gitops.Repository, gitRepository *node.Node) *artifact {
	a := &artifact{repo: repo, sparse: gitRepository.Get("spec", "sparseCheckout")}
	var given ignoreRules
	for _, name := range repo.FilesNamed(".sourceignore") {
		if a.checksOut(name) {
			file := &report.File{Path: repo.Top.Display(name), Text: repo.Files.Text(name, source.Exact)}
			given = append(given, parseIgnoreRules(path.Dir(name), string(file.Text), report.Place{File: file})...)
		}
	}
	slices.SortStableFunc(given, func(a, b ignoreRule) int { return a.depth - b.depth })
	inSpec := gitRepository.Get("spec", "ignore")
	if given = append(given, parseIgnoreRules(".", inSpec.TextOrEmpty(), inSpec.Origin())...); len(given) == 0 {
		given = defaultIgnores()
	}
	a.ignores = slices.Concat(gitIgnores(), given)
	return a
}

// checksOut compares bare prefixes, as Flux's git library does.
func (a *artifact) checksOut(file string) bool {
	return a.sparse.Len() == 0 || slices.ContainsFunc(a.sparse.Items(), func(folder *node.Node) bool {
		return strings.HasPrefix(file, path.Clean("/" + folder.Text())[1:])
	})
}

// filter makes a build fail on a file that the artifact lacks.
func (a *artifact) filter() *source.Filter {
	return &source.Filter{Top: a.repo.Top, Refuse: func(file string, throughLink bool) error {
		if lack := a.lack(file, file, throughLink); lack != nil {
			return lack
		}
		return nil
	}}
}

// lack says why the artifact lacks a file, and so the subject that is or holds it, or returns nil.
func (a *artifact) lack(subject, file string, throughLink bool) *report.Result {
	lack := func(why string) *report.Result {
		return report.Errorf(report.FileMissing, report.Place{}, "Flux's copy of the repository lacks %s, %s",
			a.repo.Top.Display(subject), why)
	}
	switch rule := a.ignores.dropping(file); {
	case throughLink:
		return lack("as it has no symbolic links").Suggestf("write the path that the link leads to")
	case !a.checksOut(file):
		return lack("which is outside sparseCheckout").Notef(a.sparse.Origin(), "the GitRepository sets it here").
			Suggestf("add its folder to that list")
	case rule == nil:
		return nil
	case rule.at.File == nil:
		return lack("as it leaves out "+rule.written+" by default").
			Suggestf("write !%s in .sourceignore; any pattern there takes the place of the defaults", rule.written)
	default:
		return lack("as it ignores "+rule.written).Notef(rule.at, "the pattern is here").
			Suggestf("narrow the pattern, or add !/%s after it", subject)
	}
}

// has reports whether the artifact has a file of a real folder.
func (a *artifact) has(file string) bool {
	folder, _ := a.repo.Top.Find(path.Dir(file))
	entry, _ := a.repo.Top.Find(file)
	return entry.Name == path.Join(folder.Name, path.Base(file)) && a.checksOut(file) && a.ignores.dropping(file) == nil
}

func (a *artifact) hasKustomization(folder string) bool {
	return slices.ContainsFunc(a.repo.Files.KustomizationFiles(folder), a.has)
}

// scan lists the resources of a folder that has no kustomization: its YAML files at any
// depth, and each subfolder that has a kustomization in place of the files in it.
func (a *artifact) scan(folder string) (resources []string, unlisted []source.Unlisted) {
	unlisted = a.repo.Files.Walk(folder, func(name string, entry fs.DirEntry) bool {
		isResource := entry.Type().IsRegular() && fspath.IsYAML(name) && a.has(name) ||
			entry.IsDir() && a.hasKustomization(name)
		if isResource {
			resources = append(resources, name)
		}
		return !isResource
	})
	return resources, unlisted
}

// String differs between two artifacts that may lack other files.
func (a *artifact) String() string {
	var text strings.Builder
	for _, folder := range a.sparse.Items() {
		fmt.Fprintf(&text, "%q", folder.Text())
	}
	for _, rule := range a.ignores {
		fmt.Fprintf(&text, "%q%t", rule.globs, rule.keep)
	}
	return text.String()
}
