package host

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
)

// kpt applies selectors to the rendered package, so a step's own rename can hide an item from it.
// The step reads such items from the disk. It cannot change them, but its spec still finds them.

// unsentItems returns the saved items that the step has edited, and that selectors now hide from it.
func (r *run) unsentItems(step *inplace.Step) (items []*item, inputs []inplace.Item) {
	disk := r.files.disk
	if disk == nil || step.Selects == nil || step.Eval {
		return nil, nil
	}
	_ = fs.WalkDir(os.DirFS(disk.dir), ".", func(file string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		for _, it := range r.savedItems(file) {
			input, err := it.editInput()
			input.IsUnsent, input.Role = true, inplace.Resource
			if err == nil && !slices.Contains(r.files.indexes[file], it.index) && step.Misses(input) {
				items, inputs = append(items, it), append(inputs, input)
			}
		}
		return nil
	})
	return items, inputs
}

// savedItems returns the documents of a file on the disk, if it has any record.
func (r *run) savedItems(file string) (items []*item) {
	if !fspath.IsYAML(file) {
		return nil
	}
	data, _ := r.files.disk.read(file)
	if !bytes.Contains(data, []byte(inplace.Annotation)) {
		return nil
	}
	docs, _ := kio.FromBytes(data)
	for i, doc := range docs {
		it := newItem(doc.YNode(), file, i)
		it.moveTo(file, i)
		for folder := path.Dir(file); folder != "." && it.pkg == ""; folder = path.Dir(folder) {
			if r.files.disk.has(path.Join(folder, kptfileName)) {
				it.pkg = folder
			}
		}
		items = append(items, it)
	}
	return items
}
