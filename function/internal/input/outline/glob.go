package outline

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

// MatchFiles returns the files that a glob in a generator's files matches, and one result: the error
// that there are none, or else the info that kustomize would fail.
func MatchFiles(dir *source.Dir, glob spec.Text) ([]spec.Text, *report.Result) {
	var refs []spec.Text
	matches, err := matchesOf(dir, glob.Value)
	for _, found := range matches {
		if !found.IsDir {
			refs = append(refs, spec.Text{Value: found.Ref, Node: glob.Node})
		}
	}
	if len(refs) == 0 {
		return nil, noMatch(glob, "file", err)
	}
	return refs, info(glob)
}

// ExpandResources puts the matches of each glob in its place among a kustomization's resources.
// It returns a result for each glob, as MatchFiles does.
func ExpandResources(dir *source.Dir, k *spec.Kustomization) []*report.Result {
	if !slices.ContainsFunc(k.Resources, func(ref spec.Text) bool { return IsGlob(dir, ref.Value) }) {
		return nil
	}
	e := newExpansion(dir, k)
	var results []*report.Result
	for _, ref := range k.Resources {
		if !IsGlob(dir, ref.Value) {
			e.resources = append(e.resources, ref)
		} else if matches, err := matchesOf(dir, ref.Value); e.add(ref, matches) {
			results = append(results, info(ref))
		} else {
			results = append(results, noMatch(ref, "resource file or kustomization folder", err))
			k.Unreadable = append(k.Unreadable, ref.Node)
		}
	}
	k.Resources = e.resources
	return results
}

func noMatch(glob spec.Text, what string, refused error) *report.Result {
	if refused != nil {
		return report.Errorf(report.LimitExceeded, glob.At(), "%v", refused).
			Suggestf("use wildcards, or several entries")
	}
	return report.Errorf(report.FileMissing, glob.At(), "%s matches no %s", glob.Value, what).
		Suggestf("a glob starts at the kustomization's folder, and only ** looks into the folders below")
}

func info(glob spec.Text) *report.Result {
	return report.Infof(report.KustomizeDiffers, glob.At(), "kustomize fails, as it does not expand globs").
		Suggestf("for both, list each path")
}

// use is what a kustomization does with a file or a folder.
type use uint8

const (
	unused use = iota
	asResource
	asSetting
)

// expansion is the resources of one kustomization, as far as they are expanded.
type expansion struct {
	dir *source.Dir
	// own is the real name of the kustomization's folder, and uses goes by real names too.
	own       string
	uses      map[string]use
	resources []spec.Text
}

func newExpansion(dir *source.Dir, k *spec.Kustomization) *expansion {
	own, _ := dir.Find(".")
	e := &expansion{dir: dir, own: own.Name, uses: map[string]use{}}
	for _, ref := range k.Resources {
		e.note(ref.Value, asResource)
	}
	for _, ref := range refsWithMatches(dir, k, Component|Setting|ChartHome) {
		e.note(ref.Value, asSetting)
	}
	return e
}

func (e *expansion) note(ref string, as use) {
	if entry, err := e.dir.Find(ref); err == nil {
		e.uses[entry.Name] = as
	}
}

// useOf returns what is done with a file or folder, or with the nearest folder around it that has
// a use. The kustomization's own folder and those above it do not count.
func (e *expansion) useOf(name string) use {
	for ; name != "/" && !strings.HasPrefix(e.own+"/", name+"/"); name = path.Dir(name) {
		if as := e.uses[name]; as != unused {
			return as
		}
	}
	return unused
}

// add adds a glob's matches. It reports whether any is a resource, even one that is listed already.
func (e *expansion) add(glob spec.Text, matches []match) (matched bool) {
	for _, found := range matches {
		as := e.useOf(found.Name)
		if as == asSetting || !e.holdsResources(found) {
			continue
		}
		if matched = true; as == unused {
			e.uses[found.Name] = asResource
			e.resources = append(e.resources, spec.Text{Value: found.Ref, Node: glob.Node})
		}
	}
	return matched
}

func (e *expansion) holdsResources(found match) bool {
	if found.IsDir {
		return found.Name != e.own && e.dir.View().HasKustomization(found.Ref)
	}
	return fspath.IsManifest(strings.ToLower(found.Ref)) && !source.IsKustomization(found.Ref)
}
