package fleet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
)

// Changes are the files in which two versions of a tree differ. They are kept by their names in
// the source.FS, since a file has many relative paths but one name.
type Changes struct {
	// Everything is set by a change that bears on every build, such as one to the project file.
	Everything bool

	workDir string
	// changed names count with all that is below them. holders are the folders above those.
	changed, holders map[string]bool
	// links are the symlinks that lead to a change.
	links map[string]bool
	// watched folders reach the layers that list a file in them.
	watched map[string]bool
}

// NewChanges takes the names that differ, and the names that each symlink of the tree leads to.
func NewChanges(workDir string, names []string, symlinks map[string][]string) *Changes {
	c := &Changes{workDir: workDir, changed: map[string]bool{}, holders: map[string]bool{}, links: map[string]bool{}, watched: map[string]bool{}}
	for _, name := range names {
		c.add(name)
	}
	for grown := true; grown; { // a symlink may lead to another
		grown = false
		for link, targets := range symlinks {
			if !c.links[link] && slices.ContainsFunc(targets, c.touchesFolder) {
				c.add(link)
				c.links[link], grown = true, true
			}
		}
	}
	return c
}

func (c *Changes) add(name string) {
	c.changed[name] = true
	for folder := path.Dir(name); !c.holders[folder]; folder = path.Dir(folder) {
		c.holders[folder] = true
	}
}

// Paths returns what has changed, as results show it.
func (c *Changes) Paths() []string {
	names := slices.Sorted(maps.Keys(c.changed))
	return collect.Map(names, func(name string) string { return fspath.Relative(c.workDir, name) })
}

// Touches reports whether a path, or anything below it, has changed.
func (c *Changes) Touches(path string) bool { return c.touchesFolder(fspath.Join(c.workDir, path)) }

// With returns the changes and some more files. It is for check, which has a say on files that no
// layer lists: each of the neighbours reaches the layers that list any file in its folder.
func (c *Changes) With(files, neighbours []string) *Changes {
	wider := *c
	wider.changed, wider.holders, wider.watched = maps.Clone(c.changed), maps.Clone(c.holders), maps.Clone(c.watched)
	for _, file := range files {
		wider.add(fspath.Join(c.workDir, file))
	}
	for _, file := range neighbours {
		wider.watched[path.Dir(fspath.Join(c.workDir, file))] = true
	}
	return &wider
}

func (c *Changes) touchesFile(name string) bool {
	for ; !c.changed[name]; name = path.Dir(name) {
		if name == "/" {
			return false
		}
	}
	return true
}

func (c *Changes) touchesFolder(name string) bool { return c.holders[name] || c.touchesFile(name) }

// touchesGlob reports whether a change is at or below something that a glob matches, or would.
func (c *Changes) touchesGlob(from, glob string) bool {
	base, pattern := doublestar.SplitPattern(glob)
	folder := fspath.Join(from, base)
	if !c.holders[folder] {
		return c.touchesFile(folder)
	}
	for name := range c.changed {
		below, inside := strings.CutPrefix(name, folder+"/")
		if inside && (c.links[name] || doublestar.MatchUnvalidated(pattern+"/**", below) || doublestar.MatchUnvalidated(pattern, below)) {
			return true
		}
	}
	return false
}

// touchesInputs takes the folder that the inputs start at, as results show it.
func (c *Changes) touchesInputs(folder string, in outline.Inputs) bool {
	from := fspath.Join(c.workDir, folder)
	touchesFile := func(ref string) bool {
		name := fspath.Join(from, ref)
		return c.touchesFile(name) || c.watched[path.Dir(name)] && path.Ext(name) != "" && name != from
	}
	return slices.ContainsFunc(in.Files, touchesFile) ||
		slices.ContainsFunc(in.Folders, func(ref string) bool { return c.touchesFolder(fspath.Join(from, ref)) }) ||
		slices.ContainsFunc(in.Globs, func(glob string) bool { return c.touchesGlob(from, glob) })
}
