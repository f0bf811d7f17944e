package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// packageRoot is where the package is mounted in the function's file system. It is nested deeply so that
// a path can lead out of the package: mounted at "/", "../base" would resolve to the package's own base.
const packageRoot = "/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_"

// unionFS holds every file that the function can read. The first layer that has a file provides it.
type unionFS struct {
	caller caller
	// start is the folder that the build starts in, which exists even with no file in it.
	start  string
	layers []source.FS
	// output is the step's own output folder, and root is nil without --root. They explain a missing file.
	output string
	root   *rootFolder
}

func (u *unionFS) Stat(name string) (source.Entry, error) {
	if within(name, u.start) || within(name, packageRoot) {
		return source.Entry{Name: name, IsDir: true}, nil
	}
	for _, layer := range u.layers {
		if entry, err := layer.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			return entry, err
		}
	}
	return source.Entry{}, fs.ErrNotExist
}

func (u *unionFS) Read(name string, use source.Use) (source.Content, error) {
	for _, layer := range u.layers {
		if content, err := layer.Read(name, use); !errors.Is(err, fs.ErrNotExist) {
			return content, err
		}
	}
	return source.Content{}, report.Errorf(report.FileMissing, report.Place{},
		"%s is needed byte for byte, but came only as items, which a host reformats", display(name)).Suggestf("%s", u.Advice(name, use))
}

func (u *unionFS) List(name string) []string {
	var names []string
	for _, layer := range u.layers {
		names = append(names, layer.List(name)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (*unionFS) Display(name string) string { return display(name) }

func display(name string) string {
	top, up := packageRoot, ""
	for !within(top, name) {
		top, up = path.Dir(top), up+"../"
	}
	if top == "/" { // an absolute reference
		return path.Base(name)
	}
	return path.Clean(up + "." + name[len(top):])
}

func (u *unionFS) Advice(name string, _ source.Use) string {
	if within(u.output, name) {
		return "this is the step's own output, which it cannot read; list another step's, or set output to another folder"
	}
	if u.root != nil && u.root.digests[name] != "" {
		return "the package was adopted with this file, but `kpt pkg update` skips the YAML files that .krmignore lists; copy it from the upstream package"
	}
	supply := fmt.Sprintf("give its text in an Overlay, as spec.files[%q], or run laminate with a --root that holds it", display(name))
	switch u.caller {
	case kpt:
		return "kpt sends only the Kubernetes objects in YAML and JSON files that .krmignore does not list; " +
			"to carry other files run `laminate adopt`, or " + supply
	case kustomizeBuild:
		return "kustomize sends a function no files; " + supply
	default:
		return "the function reads no file by itself; " + supply
	}
}

// mount places files in a folder of the package.
func mount(files source.Files, folder string) source.FS {
	place := func(name string) string { return path.Join(packageRoot, folder, name) }
	moved := source.Files{Text: map[string]string{}, Binary: map[string]string{}, Links: map[string]string{}}
	for name, text := range files.Text {
		moved.Text[place(name)] = text
	}
	for name, text := range files.Binary {
		moved.Binary[place(name)] = text
	}
	for name, target := range files.Links {
		if !path.IsAbs(name) {
			name = place(name)
		}
		moved.Links[name] = place(target)
	}
	return memfs.Of(moved)
}

// documentReaders has a function for each file that returns its documents.
type documentReaders map[string]func() ([]*node.Node, error)

// readersOf puts items back together as files.
func readersOf(items []*item) documentReaders {
	readers := documentReaders{}
	for name, file := range collect.Group(items, func(it *item) string { return it.path }) {
		slices.SortStableFunc(file, func(a, b *item) int { return cmp.Compare(a.index, b.index) })
		readers[path.Join(packageRoot, name)] = func() ([]*node.Node, error) { return documents(file) }
	}
	return readers
}

// documentFiles are files whose documents are known, but not their bytes.
type documentFiles struct {
	source.FS // has the names, but no content
	readers   documentReaders
}

func newDocumentFiles(readers documentReaders) documentFiles {
	names := map[string]string{}
	for name := range readers {
		names[name] = ""
	}
	return documentFiles{FS: memfs.Of(source.Files{Text: names}), readers: readers}
}

func (f documentFiles) Read(name string, use source.Use) (source.Content, error) {
	if use == source.Exact || f.readers[name] == nil {
		return source.Content{}, fs.ErrNotExist
	}
	docs, err := f.readers[name]()
	return source.Content{Documents: docs}, err
}
