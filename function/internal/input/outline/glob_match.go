package outline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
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
func matchesOf(d *source.Dir, glob string) ([]match, error) {
	start := "."
	if path.IsAbs(glob) {
		start = "/"
	}
	var matches []match
	patterns, err := pattern.ParseGlob(glob)
	s := search{Dir: d, visits: map[string]int{}, err: err}
	for _, alternative := range patterns {
		matches = append(matches, s.matchesFrom(start, alternative)...)
	}
	if s.err != nil {
		return nil, s.err
	}
	slices.SortFunc(matches, func(a, b match) int { return strings.Compare(a.Ref, b.Ref) })
	return slices.CompactFunc(matches, func(a, b match) bool { return a.Ref == b.Ref }), nil
}

// mostVisits bounds how often one glob looks into one folder. Links that lead back to a folder
// multiply the paths to it with each wildcard.
const mostVisits = 5000

// search is the walk of one glob, which ends at its first error.
type search struct {
	*source.Dir
	visits map[string]int // by the real names of folders
	err    error
}

// enters reports whether the walk may look into a folder.
func (s *search) enters(name string) bool {
	if s.visits[name]++; s.visits[name] > mostVisits {
		s.err = fmt.Errorf("%w: it may look into one folder %d times at most", pattern.ErrTooLarge, mostVisits)
	} else if s.Interrupted() {
		s.err = context.Canceled
	}
	return s.err == nil
}

// matchesFrom takes a pattern without braces.
func (s *search) matchesFrom(start, glob string) []match {
	refs := map[string]bool{start: true}
	elements := strings.Split(glob, "/")
	if elements[len(elements)-1] == "**" {
		elements = append(elements, "*")
	}
	for _, element := range elements {
		next := map[string]bool{}
		for ref := range refs {
			s.addMatches(next, ref, element)
		}
		refs = next
	}
	var matches []match
	own, _ := s.Find(".")
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		switch entry, err := s.Find(ref); {
		case errors.Is(err, fs.ErrNotExist), entry.IsPipe, strings.HasSuffix(glob, "/") && !entry.IsDir:
		case err != nil: // reading it will say what is wrong
			matches = append(matches, match{Ref: ref, Entry: source.Entry{Name: fspath.Join(own.Name, ref)}})
		case entry.IsDir || !isAboutPackage(s.Dir, entry, hasWildcard(path.Dir(glob)) || strings.HasSuffix(glob, "**")):
			matches = append(matches, match{Ref: ref, Entry: entry})
		}
	}
	return matches
}

// addMatches adds the paths that one element of a pattern leads to from a folder.
func (s *search) addMatches(found map[string]bool, folder, element string) {
	if s.err != nil {
		return
	}
	entry, _ := s.Find(folder)
	switch {
	case !entry.IsDir || element == "**" && found[folder]:
		return
	case !hasWildcard(element) && !strings.Contains(element, `\`):
		found[path.Join(folder, element)] = true
		return
	case !s.enters(entry.Name):
		return
	case element == "**":
		found[folder] = true
	}
	for _, name := range s.List(folder) {
		switch ref := path.Join(folder, name); {
		case s.err != nil, name[0] == '.' && element[0] != '.':
		case element == "**":
			if child, _ := s.Find(ref); child.Name == path.Join(entry.Name, name) {
				s.addMatches(found, ref, element)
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
