// Package project reads .laminate.yaml, which holds a repository's settings for check and diff.
//
// A pull request can edit that file. So it has no key that runs a program, and none of its paths
// leads out of the repository.
package project

import (
	"errors"
	"io/fs"
	"path"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FileName is the name of a project file.
const FileName = ".laminate.yaml"

// Project is a project file's settings. The zero Project stands for no file.
type Project struct {
	// Name is the file's name in its FS.
	Name string
	// Top is the name of the repository's top folder, or of the file's own if it is in no repository.
	Top string

	Overlays, Exclude Patterns
	Ignore            []report.IgnoreRule
	// Options are the defaults for the flags.
	Options option.Options
	// CRDs are URLs, and paths from the working directory.
	CRDs     []string
	Clusters []Cluster
}

// Cluster is one that Argo CD knows, and whose Secret is not in the repository.
type Cluster struct {
	Name        string            `yaml:"name"`
	Server      string            `yaml:"server"`
	Labels      map[string]string `yaml:"labels"`
	Annotations map[string]string `yaml:"annotations"`
	At          report.Place
}

// Find reads the nearest project file from the working directory up to the repository's top.
// Outside a repository it looks only in the working directory.
func Find(files source.LocalFS, gitIgnores source.GitIgnores) (*Project, report.Results) {
	top, _ := source.WorkTreeTop(files, files.WorkDir())
	for folder := files.WorkDir(); ; folder = path.Dir(folder) {
		name := path.Join(folder, FileName)
		text, err := readWithin(files, name, top, gitIgnores)
		switch {
		case err == nil:
			r := reader{files: files, project: &Project{Name: name, Top: top}}
			r.parse(&report.File{Path: files.Display(name), Text: text})
			return r.project, r.problems
		case !errors.Is(err, fs.ErrNotExist):
			at := report.InFile(files.Display(name))
			return &Project{}, report.Results{*report.Errorf(report.FileUnreadable, at, "%s cannot be read: %v", FileName, fspath.WithoutPath(err))}
		case folder == top:
			return &Project{}, nil
		}
	}
}

var (
	errOutside = errors.New("it leads out of the repository")
	errIgnored = errors.New("it leads to a file that git ignores")
)

func readWithin(files source.FS, name, top string, gitIgnores source.GitIgnores) ([]byte, error) {
	entry, err := files.Stat(name)
	if err != nil {
		return nil, err
	}
	if !fspath.Within(top, entry.Name) {
		return nil, errOutside
	}
	if entry.Name != name && gitIgnores.File(files.Display(entry.Name)) {
		return nil, errIgnored
	}
	content, err := files.Read(entry.Name, source.Exact)
	return content.Data, err
}

func invalid(at *node.Node, format string, args ...any) *report.Result {
	return report.Errorf(report.ConfigInvalid, at.Origin(), format, args...)
}
