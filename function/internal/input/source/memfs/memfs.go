// Package memfs serves stored files from memory.
package memfs

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Of returns the files as a file system whose "/" is their top.
func Of(f source.Files) source.FS {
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

func (m *memory) Stat(name string) (source.Entry, error) {
	if target, ok := m.links[name]; ok {
		name = target
	}
	_, isFile := m.files[name]
	if !isFile && m.folders[name] == nil {
		return source.Entry{}, fs.ErrNotExist
	}
	return source.Entry{Name: name, IsDir: !isFile}, nil
}

func (m *memory) Read(name string, _ source.Use) (source.Content, error) {
	file, ok := m.files[name]
	switch {
	case !ok:
		return source.Content{}, fs.ErrNotExist
	case !file.base64:
		return source.Content{Data: []byte(file.text)}, nil
	}
	data, err := base64.StdEncoding.DecodeString(file.text)
	if err != nil {
		return source.Content{}, report.Errorf(report.ConfigInvalid, report.Place{}, "%s in binaryFiles is not base64: %v", m.Display(name), err)
	}
	return source.Content{Data: data}, nil
}

func (m *memory) List(name string) []string { return slices.Sorted(maps.Keys(m.folders[name])) }

func (*memory) Display(name string) string { return fspath.Relative("/", name) }

func (*memory) Advice(string, source.Use) string { return "" }
