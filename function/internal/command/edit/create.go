package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Contents is what a new kustomization starts with.
type Contents struct {
	// Resources are patterns or URLs.
	Resources                         []string
	Namespace, NamePrefix, NameSuffix string
	// Labels and Annotations are each KEY:VALUE.
	Labels, Annotations []string
	// Autodetect adds the files that hold Kubernetes objects, and Recursive looks in subfolders too.
	Autodetect, Recursive bool
}

// Create starts a kustomization for the working directory, which must have none.
func Create(contents Contents) (*Kustomization, error) {
	if names := kustomizationsIn("."); len(names) > 0 {
		return nil, fmt.Errorf("%s already exists", names[0])
	}
	k, err := parse("kustomization.yaml", nil, nil)
	if err != nil {
		return nil, err
	}
	k.addType()
	if err := k.AddMatches(Resources, contents.Resources); err != nil {
		return nil, err
	}
	if contents.Autodetect {
		found, err := k.detectResources(contents.Recursive)
		if err != nil {
			return nil, err
		}
		listed := k.listed(Resources)
		k.AddPaths(Resources, slices.DeleteFunc(found, func(path string) bool { return listed[path] }))
	}
	k.SetText("namePrefix", contents.NamePrefix)
	k.SetText("nameSuffix", contents.NameSuffix)
	k.SetText("namespace", contents.Namespace)
	return k, errors.Join(k.AddPairs(CommonLabels, contents.Labels, true), k.AddPairs(CommonAnnotations, contents.Annotations, true))
}

// detectResources finds the files of Kubernetes objects, and the subfolders that have a kustomization.
func (k *Kustomization) detectResources(recursive bool) ([]string, error) {
	var found []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case !entry.IsDir():
			isResource, err := k.holdsObjects(path)
			if isResource {
				found = append(found, filepath.ToSlash(path))
			}
			return err
		case !recursive:
			return fs.SkipDir
		case len(kustomizationsIn(path)) > 0:
			found = append(found, filepath.ToSlash(path))
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}

func (k *Kustomization) holdsObjects(path string) (bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > node.MaxInputSize {
		return false, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	docs, err := node.Parse(&report.File{Path: filepath.ToSlash(path), Text: data})
	if err != nil && fspath.IsYAML(path) {
		k.notef("passed over %v", err)
	}
	docs = slices.DeleteFunc(docs, (*node.Node).IsEmpty)
	return len(docs) > 0 && !slices.ContainsFunc(docs, isNoObject), nil
}

func isNoObject(doc *node.Node) bool {
	id := resource.IDOf(doc)
	if strings.HasSuffix(id.Kind, "List") {
		return slices.ContainsFunc(doc.Get("items").Items(), isNoObject)
	}
	return id.Kind == "" || id.Name == ""
}

// addType adds apiVersion and kind where they are missing, and reports whether one was.
func (k *Kustomization) addType() bool {
	before := k.root
	if textOf(k.root, "kind") == "" {
		k.root = insertedAfter(without(k.root, "kind"), keyOf(k.root, "apiVersion"), "kind", "Kustomization")
	}
	if textOf(k.root, "apiVersion") == "" {
		version := "kustomize.config.k8s.io/v1beta1"
		if textOf(k.root, "kind") == "Component" {
			version = "kustomize.config.k8s.io/v1alpha1"
		}
		k.root = insertedAfter(without(k.root, "apiVersion"), nil, "apiVersion", version)
	}
	return k.root != before
}

// insertedAfter adds a field after another's key, or first if that is nil.
func insertedAfter(in, previous *node.Node, key, text string) *node.Node {
	pairs, at := in.Children(), 0
	if previous != nil {
		at = slices.Index(pairs, previous) + 2
	}
	return in.WithChildren(slices.Insert(pairs, at, newText(key), newText(text)))
}
