package source

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source/fspath"
	"github.com/laminate-fn/laminate/function/internal/source/remoteurl"
)

// RenderedBy is the annotation of each resource that the function has rendered.
const RenderedBy = "laminate.dev/rendered-by"

// Match is a file or a folder that a glob has found.
type Match struct {
	// Ref is its path, as the kustomization would have written it.
	Ref string
	Entry
}

// HasWildcard reports whether a path has any of the characters that make a glob.
func HasWildcard(ref string) bool { return strings.ContainsAny(ref, "*?[{") }

// IsGlob reports whether a reference has a wildcard, and is neither a URL nor a path that exists.
func (d *Dir) IsGlob(ref string) bool {
	if !HasWildcard(ref) || strings.Contains(ref, "://") || remoteurl.IsGit(ref) || !doublestar.ValidatePattern(ref) {
		return false
	}
	_, exists := d.Find(ref)
	return !exists
}

// Find returns what a local reference leads to, without counting that as a use of it.
func (d *Dir) Find(ref string) (Entry, bool) {
	entry, err := d.tree.lookUp(d.name, ref)
	return entry, err == nil
}

// HasKustomization reports whether a reference leads to a folder with a kustomization file.
func (d *Dir) HasKustomization(ref string) bool {
	return slices.ContainsFunc(KustomizationNames(), func(name string) bool {
		entry, exists := d.Find(path.Join(ref, name))
		return exists && !entry.IsDir
	})
}

// Glob returns the matches of a pattern in byte order. As in a shell, a wildcard does not match a
// leading dot, and ** stands for any number of folders but follows no symbolic link. A match is
// not yet read, so the load restrictor applies to it as to a path that is written out.
func (d *Dir) Glob(pattern string) []Match {
	refs := map[string]bool{".": true}
	if path.IsAbs(pattern) {
		refs = map[string]bool{"/": true}
	}
	elements := strings.Split(pattern, "/")
	if elements[len(elements)-1] == "**" {
		elements = append(elements, "*")
	}
	for _, element := range elements {
		next := map[string]bool{}
		for ref := range refs {
			d.addMatches(next, ref, element)
		}
		refs = next
	}
	var matches []Match
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		switch entry, err := d.tree.lookUp(d.name, ref); {
		case errors.Is(err, fs.ErrNotExist), entry.IsPipe, strings.HasSuffix(pattern, "/") && !entry.IsDir:
		case err != nil: // reading it will say what is wrong
			matches = append(matches, Match{Ref: ref, Entry: Entry{Name: fspath.Join(d.name, ref)}})
		case entry.IsDir || !d.isAboutPackage(entry.Name, HasWildcard(path.Dir(pattern)) || strings.HasSuffix(pattern, "**")):
			matches = append(matches, Match{Ref: ref, Entry: entry})
		}
	}
	return matches
}

// addMatches adds the paths that one element of a pattern leads to from a folder.
func (d *Dir) addMatches(found map[string]bool, folder, element string) {
	entry, _ := d.Find(folder)
	switch {
	case !entry.IsDir || element == "**" && found[folder]:
		return
	case !HasWildcard(element):
		found[path.Join(folder, element)] = true
		return
	case element == "**":
		found[folder] = true
	}
	for _, name := range d.tree.fs.List(fspath.Join(d.name, folder)) {
		switch ref := path.Join(folder, name); {
		case name[0] == '.' && element[0] != '.':
		case element == "**":
			if child, _ := d.Find(ref); child.Name == path.Join(entry.Name, name) {
				d.addMatches(found, ref, element)
			}
		case doublestar.MatchUnvalidated(element, name):
			found[ref] = true
		}
	}
}

// isAboutPackage reports whether a file is one that kpt or laminate keep in a package for
// themselves, so that adopting or rendering a tree does not change what its globs match. Rendered
// output counts only if the pattern did not name its folder.
func (d *Dir) isAboutPackage(name string, orOutput bool) bool {
	if path.Base(name) == "Kptfile" {
		return true
	}
	if extension := path.Ext(name); extension != ".yaml" && extension != ".yml" || !d.mayRead(name) {
		return false
	}
	content, _ := d.tree.fs.Read(name, Parsed) // not through the tree, which would count the file as used
	docs := content.Documents
	if bytes.Contains(content.Data, []byte("laminate.dev/")) || bytes.Contains(content.Data, []byte("kpt.dev/")) {
		docs, _ = node.Parse(&report.File{Text: content.Data})
	}
	return len(docs) > 0 && !slices.ContainsFunc(docs, func(doc *node.Node) bool {
		group, _, _ := strings.Cut(doc.Get("apiVersion").Text(), "/")
		isInventory := group == "kpt.dev" && doc.Get("kind").Text() == "ResourceGroup"
		isOutput := doc.Get("metadata", "annotations", RenderedBy) != nil
		return group != "laminate.dev" && !isInventory && (!orOutput || !isOutput)
	})
}
