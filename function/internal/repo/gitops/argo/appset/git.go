package appset

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func (e *expander) gitRows(g generator) (rows []fill.Row, err error) {
	clone := e.set.Repo.Clone()
	directories, files := g.settings.Get("directories").Items(), g.settings.Get("files").Items()
	switch {
	case !clone.HasRemote(g.settings.Get("repoURL").TextOrEmpty()):
		return nil, leftOut(gitops.OtherRepository)
	case clone.RelationTo(g.settings.Get("revision").TextOrEmpty()) == gitops.Pinned:
		return nil, leftOut(gitops.PinnedSource)
	case len(directories) > 0:
		return e.directoryRows(g, directories)
	case len(files) > 0:
		return e.fileRows(g, files)
	}
	return nil, invalid(g.key, "this git generator has neither directories nor files")
}

func (e *expander) directoryRows(g generator, entries []*node.Node) (rows []fill.Row, err error) {
	folders, err := e.matching(entries, foldersMatching)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		row := fill.Row{}
		e.addPath(row, g, folder, "")
		if err := e.addValues(row, g); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (e *expander) fileRows(g generator, entries []*node.Node) (rows []fill.Row, err error) {
	for _, entry := range entries {
		if written := entry.Get("path"); written.TextOrEmpty() != "" && !filepath.IsLocal(written.Text()) {
			return nil, report.Errorf(report.FileOutsideRoot, written.Origin(),
				"this path leads out of the repository").
				Suggestf("write a path that starts at the repository's top, with no / before it")
		}
	}
	files, err := e.matching(entries, filesMatching)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		contents, err := e.read(file)
		if err != nil {
			return nil, report.From(err, report.FileUnreadable, g.key.Origin()).
				Notef(g.key.Origin(), "this generator reads it")
		}
		for _, content := range contents {
			row := fill.Row{}
			if e.GoTemplate {
				maps.Copy(row, content)
			} else if err := e.flatten(row, "", content); err != nil {
				return nil, err
			}
			e.addPath(row, g, path.Dir(file), path.Base(file))
			if err := e.addValues(row, g); err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// read returns the map, or each of the maps, of a file's first document.
func (e *expander) read(name string) (contents []fill.Row, err error) {
	doc, err := e.set.Repo.Top.FirstDocument("./" + name)
	if doc == nil {
		return []fill.Row{nil}, err
	}
	if doc.Kind() != node.List {
		doc = node.NewList(doc.Origin(), doc)
	}
	err = decode(doc, "this file", &contents)
	return contents, err
}

// addPath adds the parameters of a folder, and of a file in it unless that is "".
func (e *expander) addPath(row fill.Row, g generator, folder, file string) {
	names := fill.Row{"basename": path.Base(folder), "basenameNormalized": fill.Normalize(path.Base(folder))}
	if file != "" {
		names["filename"], names["filenameNormalized"] = file, fill.Normalize(file)
	}
	prefix, segments := g.settings.Get("pathParamPrefix").TextOrEmpty(), strings.Split(folder, "/")
	if e.GoTemplate {
		names["path"], names["segments"] = folder, segments
		if prefix == "" {
			row["path"] = names
		} else {
			row[prefix] = fill.Row{"path": names}
		}
		return
	}
	key := "path"
	if prefix != "" {
		key = prefix + ".path"
	}
	row[key] = folder
	for name, value := range names {
		row[key+"."+name] = value
	}
	for i, segment := range segments {
		row[fmt.Sprintf("%s[%d]", key, i)] = segment
	}
}

// matcher returns the path that a pattern matches for one file of the repository, or "".
type matcher func(pattern, file string) string

// matching returns, in order, the paths that some entry matches and that none excludes.
func (e *expander) matching(entries []*node.Node, match matcher) ([]string, error) {
	repo := e.set.Repo
	included, excluded := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		pattern, found := entry.Get("path").TextOrEmpty(), included
		if entry.Get("exclude").Bool() {
			found = excluded
		}
		files := candidates(repo.AllFiles(), pattern)
		if err := e.Spend(len(files) * (1 + len(pattern)/100)); err != nil {
			return nil, report.From(err, report.LimitExceeded, entry.Origin())
		}
		for _, file := range files {
			if name := match(pattern, file); name != "" && !found[name] && !repo.Ignores(file) {
				found[name] = true
			}
		}
	}
	maps.DeleteFunc(included, func(name string, _ bool) bool { return excluded[name] })
	return slices.Sorted(maps.Keys(included)), nil
}

// candidates narrows sorted files to those that start as a pattern does.
func candidates(files []string, pattern string) []string {
	prefix := strings.TrimPrefix(path.Clean("/"+pattern), "/")
	if end := strings.IndexAny(prefix, `*?[\`); end >= 0 {
		prefix = prefix[:end]
	}
	first, _ := slices.BinarySearch(files, prefix)
	end, _ := slices.BinarySearch(files, prefix+"\xff")
	return files[first:end]
}

// foldersMatching matches name by name, and never sees a hidden folder. git has no folder without a file.
func foldersMatching(pattern, file string) string {
	depth := strings.Count(pattern, "/") + 1
	names := strings.SplitN(file, "/", depth+1)
	if len(names) <= depth {
		return ""
	}
	folder := strings.Join(names[:depth], "/")
	if matches, _ := path.Match(pattern, folder); !matches || strings.Contains("/"+folder, "/.") {
		return "" // Argo CD passes over a broken pattern too
	}
	return folder
}

// filesMatching matches as git ls-files does: a * spans folders, and a folder stands for all below it.
func filesMatching(pattern, file string) string {
	onlyFolder := strings.HasSuffix(pattern, "/")
	pattern = path.Clean(pattern)
	glob := strings.ReplaceAll(strings.ReplaceAll(pattern, "/", "\x00"), "[!", "[^")
	matches, _ := path.Match(glob, strings.ReplaceAll(file, "/", "\x00"))
	if pattern == "." || strings.HasPrefix(file, pattern+"/") || !onlyFolder && (matches || file == pattern) {
		return file
	}
	return ""
}
