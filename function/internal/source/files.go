package source

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"maps"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source/fspath"
)

// Files is a tree of files in a form that YAML can hold. Paths are relative to its top.
type Files struct {
	Text map[string]string `json:"files,omitempty" yaml:"files,omitempty"`
	// Binary holds, in base64, the files that are not UTF-8 text.
	Binary map[string]string `json:"binaryFiles,omitempty" yaml:"binaryFiles,omitempty"`
	// Links gives the real path of each whole path that led through a symbolic link.
	// A key that starts with "/" is an absolute reference, as a kustomization wrote it.
	Links map[string]string `json:"links,omitempty" yaml:"links,omitempty"`
}

// Add stores a file as text if it is text.
func (f *Files) Add(path string, data []byte) {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		put(&f.Text, path, string(data))
	} else {
		put(&f.Binary, path, base64.StdEncoding.EncodeToString(data))
	}
}

func put(m *map[string]string, key, value string) {
	if *m == nil {
		*m = map[string]string{}
	}
	(*m)[key] = value
}

// FS returns the files as a file system whose "/" is their top.
func (f Files) FS() FS {
	m := &memory{files: map[string]storedFile{}, links: map[string]string{}, folders: map[string]map[string]bool{"/": {}}}
	for name, text := range f.Text {
		m.files[m.addName(name)] = storedFile{text: text}
	}
	for name, text := range f.Binary {
		m.files[m.addName(name)] = storedFile{text: text, base64: true}
	}
	for name, target := range f.Links {
		m.links[m.addName(name)] = path.Join("/", target)
	}
	return m
}

type memory struct {
	files   map[string]storedFile
	links   map[string]string
	folders map[string]map[string]bool
}

type storedFile struct {
	text   string
	base64 bool
}

// addName lists a path in the folders above it, and returns its name.
func (m *memory) addName(relativePath string) string {
	name := path.Join("/", relativePath)
	for child := name; child != "/"; child = path.Dir(child) {
		folder := path.Dir(child)
		if known := m.folders[folder]; known != nil {
			known[path.Base(child)] = true
			break
		}
		m.folders[folder] = map[string]bool{path.Base(child): true}
	}
	return name
}

func (m *memory) Stat(name string) (Entry, error) {
	if target, ok := m.links[name]; ok {
		name = target
	}
	_, isFile := m.files[name]
	if !isFile && m.folders[name] == nil {
		return Entry{}, fs.ErrNotExist
	}
	return Entry{Name: name, IsDir: !isFile}, nil
}

func (m *memory) Read(name string, _ Use) (Content, error) {
	file, ok := m.files[name]
	switch {
	case !ok:
		return Content{}, fs.ErrNotExist
	case !file.base64:
		return Content{Data: []byte(file.text)}, nil
	}
	data, err := base64.StdEncoding.DecodeString(file.text)
	if err != nil {
		return Content{}, report.Errorf(report.ConfigInvalid, report.Place{}, "%s in binaryFiles is not base64: %v", m.Display(name), err)
	}
	return Content{Data: data}, nil
}

func (m *memory) List(name string) []string { return slices.Sorted(maps.Keys(m.folders[name])) }

func (*memory) Display(name string) string { return fspath.Relative("/", name) }

func (*memory) Advice(string, Use) string { return "" }
