// Package edit carries out kustomize's edit and create commands on the kustomization in the
// working directory. Each changes the file's tree, and package yamltext turns that into text.
package edit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

// Builder builds the working directory with a spec in place of its kustomization.
type Builder func(spec *node.Node, followRenames bool) *engine.Output

// Kustomization is a kustomization file being edited. Nothing is written until Save.
type Kustomization struct {
	// Notes tell the user what was passed over, or done beyond what they asked for.
	Notes []string

	name  string
	file  *yamltext.Document
	root  *node.Node
	build Builder
	// misshapen is the first field that an edit needed and found to be of the wrong kind.
	misshapen error
}

// Lock keeps other runs from editing the working directory's kustomization, from before it is read
// until after it is saved.
func Lock(ctx context.Context) (unlock func(), err error) {
	folder := "."
	for _, name := range kustomizationsIn(folder) {
		folder = filepath.Dir(realPath(name))
	}
	return save.Lock(ctx, folder)
}

func realPath(name string) string {
	if linked, err := filepath.EvalSymlinks(name); err == nil {
		return linked
	}
	return name
}

// Open reads the kustomization in the working directory.
func Open(build Builder) (*Kustomization, error) {
	names := kustomizationsIn(".")
	switch {
	case len(names) == 0:
		return nil, errors.New("there is no kustomization.yaml in this folder; the command create makes one")
	case len(names) > 1:
		return nil, fmt.Errorf("this folder has more than one kustomization: %s", strings.Join(names, ", "))
	}
	data, err := os.ReadFile(names[0])
	if err != nil {
		return nil, err
	}
	return parse(names[0], data, build)
}

func parse(name string, data []byte, build Builder) (*Kustomization, error) {
	file, err := yamltext.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return &Kustomization{name: name, file: file, root: file.Root, build: build}, nil
}

func kustomizationsIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(source.KustomizationNames()), func(name string) bool { return !exists(filepath.Join(folder, name)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Save replaces the file, or the one that it is a link to, unless nothing has changed.
func (k *Kustomization) Save(ctx context.Context) error {
	if k.misshapen != nil || node.Equal(k.root, k.file.Root) {
		return k.misshapen
	}
	data, err := k.file.Rewrite(k.root)
	if err != nil {
		return err
	}
	return save.Files(ctx, save.File{Path: realPath(k.name), Data: data})
}

func (k *Kustomization) notef(format string, args ...any) {
	k.Notes = append(k.Notes, fmt.Sprintf(format, args...))
}

// expect returns a field that an edit needs, and makes Save fail if it is of another kind.
func (k *Kustomization) expect(in *node.Node, key string, kind node.Kind) *node.Node {
	value := get(in, key)
	if value.IsNull() || value.Kind() == kind {
		return value
	}
	if k.misshapen == nil {
		k.misshapen = report.Errorf(report.SpecInvalid, value.Origin(), "%s is %s, but must be %s", key, value.Kind(), kind)
	}
	return nil
}

// items returns a copy of a list's items.
func (k *Kustomization) items(in *node.Node, key string) []*node.Node {
	return slices.Clone(k.expect(in, key, node.List).Items())
}

// withItems returns the map with other items in a list, and without the list if there are none.
func (k *Kustomization) withItems(in *node.Node, key string, items []*node.Node) *node.Node {
	switch old := k.expect(in, key, node.List); {
	case slices.Equal(old.Items(), items):
		return in
	case old.IsNull():
		return with(in, key, newList(items...))
	default:
		return with(in, key, old.WithChildren(items))
	}
}

func (k *Kustomization) appended(in *node.Node, key string, items ...*node.Node) *node.Node {
	return k.withItems(in, key, append(k.items(in, key), items...))
}

// removeItems takes the items that match out of a top-level list, and counts them.
func (k *Kustomization) removeItems(key string, matches func(item *node.Node) bool) int {
	items := k.items(k.root, key)
	kept := slices.DeleteFunc(items, matches)
	k.root = k.withItems(k.root, key, kept)
	return len(items) - len(kept)
}
