package fleet

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
)

// scope is one path or pattern to search.
type scope struct {
	// given is how the user wrote it, and root is the folder to search, as results show it.
	given, root string
	// pattern, if set, selects among the files below root.
	pattern *project.Pattern
	// named is set for a path that the user gave.
	named bool
}

func (s scope) covers(name string) bool {
	return Within(s.root, name) && (s.pattern == nil || s.pattern.Covers(name))
}

func search(tree Tree, paths []string) *Fleet {
	top, _ := tree.Files().Top(".")
	f := &Fleet{Tree: tree, top: top, EmptyPaths: map[string]report.Result{}}
	for _, given := range paths {
		f.addPath(given, true)
	}
	if len(paths) == 0 && len(tree.Overlays) == 0 {
		f.addPath(".", false)
	} else if len(paths) == 0 {
		for _, pattern := range tree.Overlays {
			f.scopes = append(f.scopes, scope{given: pattern.String(), root: pattern.Root(), pattern: &pattern})
		}
	}
	for _, s := range f.scopes {
		f.walk(s)
	}
	slices.Sort(f.Files)
	slices.SortFunc(f.Folders, func(a, b *source.Dir) int { return strings.Compare(a.Path(), b.Path()) })
	f.Files, f.Folders = slices.Compact(f.Files), slices.Compact(f.Folders)
	return f
}

func (f *Fleet) addPath(given string, named bool) {
	root, err := f.Tree.Loader.Root(given)
	if err != nil {
		f.EmptyPaths[given] = *report.From(err, report.FileMissing, report.Place{})
	} else if _, _, _, remote := root.Repo(); remote {
		f.Folders = append(f.Folders, root) // a URL stands for that one overlay
	} else {
		f.scopes = append(f.scopes, scope{given: given, root: root.Path(), named: named})
	}
}

func (f *Fleet) walk(s scope) {
	if !f.Tree.Files().Exists(s.root) {
		return // a pattern's folder is missing, so it matches nothing
	}
	files, unlisted := f.Tree.Files().Below(s.root)
	for _, file := range files {
		// A search from above the working directory comes to it by its name, which results leave out.
		if file = f.Tree.Loader.Display(file); s.covers(file) && !f.Excludes(file) {
			f.addFile(file)
		}
	}
	for _, folder := range unlisted {
		if s.covers(folder.Path) && !f.Excludes(folder.Path) {
			f.Results = append(f.Results, *report.From(folder, report.FileUnreadable, report.Place{}))
		}
	}
}

func (f *Fleet) addFile(file string) {
	f.Files = append(f.Files, file)
	if !source.IsKustomization(file) {
		return
	}
	if dir, err := f.Tree.folder(path.Dir(file)); err != nil {
		f.Results = append(f.Results, *report.From(err, report.FileUnreadable, report.Place{}))
	} else {
		f.Folders = append(f.Folders, dir)
	}
}

// Excludes reports whether a path is left out. A pattern that covers a path which the user gave has
// no effect below that path.
func (f *Fleet) Excludes(name string) bool {
	return slices.ContainsFunc(f.Tree.Exclude, func(pattern project.Pattern) bool {
		return pattern.Covers(name) && !slices.ContainsFunc(f.scopes, func(s scope) bool {
			return s.named && Within(s.root, name) && pattern.Covers(s.root)
		})
	})
}

// isListed reports whether a pattern of Tree.Overlays that was searched names a folder.
func (f *Fleet) isListed(folder string) bool {
	return slices.ContainsFunc(f.scopes, func(s scope) bool { return s.pattern != nil && s.pattern.Names(folder) })
}

// IsNamed reports whether a folder is itself one of the paths that the user gave.
func (f *Fleet) IsNamed(folder string) bool {
	return slices.ContainsFunc(f.scopes, func(s scope) bool { return s.named && s.root == folder })
}

func (f *Fleet) noteEmptyPaths(declared []Target) {
	for _, s := range f.scopes {
		switch {
		case slices.ContainsFunc(f.Folders, func(dir *source.Dir) bool { return s.covers(dir.Path()) }):
		case slices.ContainsFunc(declared, func(target Target) bool { return s.covers(target.Place.Path()) }):
		case s.pattern != nil:
			f.EmptyPaths[s.given] = *report.Errorf(report.FileMissing, s.pattern.At, "%s matches no overlay", s.given)
		case slices.ContainsFunc(f.LeftAlone, func(o gitops.LeftAlone) bool {
			return s.covers(o.Place.Path()) && (o.Reason == gitops.NeedsHelm || o.Reason == gitops.HelmNotEnabled)
		}):
			f.EmptyPaths[s.given] = *report.Errorf(report.NotEnabled, report.Place{},
				"all that could be built in or below %s needs helm", s.root).Suggestf("add --enable-helm")
		case len(f.Tree.Exclude) > 0:
			f.EmptyPaths[s.given] = *report.Errorf(report.FileMissing, report.Place{}, "there is no kustomization.yaml in or below %s that is not excluded", s.root)
		default:
			f.EmptyPaths[s.given] = *report.Errorf(report.FileMissing, report.Place{}, "there is no kustomization.yaml in or below %s", s.root)
		}
	}
}

// Within reports whether a path is the folder or lies below it. Both are as results show them.
func Within(folder, name string) bool {
	if folder == "." || path.Base(folder) == ".." { // a folder above the working directory holds all that is no higher
		return !strings.HasPrefix(name+"/", path.Join(folder, "..")+"/")
	}
	return name == folder || strings.HasPrefix(name, folder+"/")
}
