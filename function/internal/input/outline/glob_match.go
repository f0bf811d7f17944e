package outline

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// match is a file or a folder that a glob has found.
type match struct {
	// Ref is its path, as the kustomization would have written it.
	Ref string
	source.Entry
}

// hasWildcard reports whether a path has any of the characters that make a glob.
func hasWildcard(ref string) bool { return strings.ContainsAny(ref, "*?[{") }

// IsGlob reports whether a reference has a wildcard, and is neither a URL nor a path that exists.
func IsGlob(d *source.Dir, ref string) bool {
	if !hasWildcard(ref) || strings.Contains(ref, "://") || remoteurl.IsGit(ref) || !doublestar.ValidatePattern(ref) {
		return false
	}
	_, err := d.Find(ref)
	return err != nil
}

// matchesOf returns the matches of a pattern in byte order. As in a shell, a wildcard does not match a
// leading dot, and ** stands for any number of folders but follows no symbolic link. A match is
// not yet read, so the load restrictor applies to it as to a path that is written out.
func matchesOf(d *source.Dir, glob string) []match {
	start := "."
	if path.IsAbs(glob) {
		start = "/"
	}
	var matches []match
	for _, pattern := range alternatives(glob) {
		matches = append(matches, matchesFrom(d, start, pattern)...)
	}
	slices.SortFunc(matches, func(a, b match) int { return strings.Compare(a.Ref, b.Ref) })
	return slices.CompactFunc(matches, func(a, b match) bool { return a.Ref == b.Ref })
}

// matchesFrom takes a pattern without braces.
func matchesFrom(d *source.Dir, start, pattern string) []match {
	refs := map[string]bool{start: true}
	elements := strings.Split(pattern, "/")
	if elements[len(elements)-1] == "**" {
		elements = append(elements, "*")
	}
	for _, element := range elements {
		next := map[string]bool{}
		for ref := range refs {
			addMatches(d, next, ref, element)
		}
		refs = next
	}
	var matches []match
	own, _ := d.Find(".")
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		switch entry, err := d.Find(ref); {
		case errors.Is(err, fs.ErrNotExist), entry.IsPipe, strings.HasSuffix(pattern, "/") && !entry.IsDir:
		case err != nil: // reading it will say what is wrong
			matches = append(matches, match{Ref: ref, Entry: source.Entry{Name: fspath.Join(own.Name, ref)}})
		case entry.IsDir || !isAboutPackage(d, entry, hasWildcard(path.Dir(pattern)) || strings.HasSuffix(pattern, "**")):
			matches = append(matches, match{Ref: ref, Entry: entry})
		}
	}
	return matches
}

// addMatches adds the paths that one element of a pattern leads to from a folder.
func addMatches(d *source.Dir, found map[string]bool, folder, element string) {
	entry, _ := d.Find(folder)
	switch {
	case !entry.IsDir || element == "**" && found[folder]:
		return
	case !hasWildcard(element) && !strings.Contains(element, `\`):
		found[path.Join(folder, element)] = true
		return
	case element == "**":
		found[folder] = true
	}
	for _, name := range d.List(folder) {
		switch ref := path.Join(folder, name); {
		case name[0] == '.' && element[0] != '.':
		case element == "**":
			if child, _ := d.Find(ref); child.Name == path.Join(entry.Name, name) {
				addMatches(d, found, ref, element)
			}
		case doublestar.MatchUnvalidated(element, name):
			found[ref] = true
		}
	}
}

// isAboutPackage reports whether a file is one that kpt or laminate keep in a package for
// themselves, so that adopting or rendering a tree does not change what its globs match. Rendered
// output counts only if the pattern did not name its folder.
func isAboutPackage(d *source.Dir, entry source.Entry, orOutput bool) bool {
	if path.Base(entry.Name) == "Kptfile" {
		return true
	}
	if !fspath.IsYAML(entry.Name) {
		return false
	}
	content := d.Preview(entry)
	docs := content.Documents
	if bytes.Contains(content.Data, []byte("laminate.dev/")) || bytes.Contains(content.Data, []byte("kpt.dev/")) {
		docs, _ = node.Parse(&report.File{Text: content.Data})
	}
	return len(docs) > 0 && !slices.ContainsFunc(docs, func(doc *node.Node) bool {
		group, _, _ := strings.Cut(doc.Get("apiVersion").Text(), "/")
		isInventory := group == "kpt.dev" && doc.Get("kind").Text() == "ResourceGroup"
		isOutput := doc.Get("metadata", "annotations", resource.RenderedBy) != nil
		return group != "laminate.dev" && !isInventory && (!orOutput || !isOutput)
	})
}
