package edit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// PathList is a field that lists files or folders.
type PathList string

// The lists of paths.
const (
	Resources      PathList = "resources"
	Components     PathList = "components"
	Generators     PathList = "generators"
	Transformers   PathList = "transformers"
	Configurations PathList = "configurations"
)

// AddMatches adds what the patterns match on disk. Resources and components may also be URLs,
// which are not fetched; for them, a pattern without a match is an error.
func (k *Kustomization) AddMatches(list PathList, patterns []string) error {
	var paths []string
	for _, pattern := range patterns {
		matches, err := glob(pattern)
		switch {
		case err != nil:
			return err
		case len(matches) > 0:
			paths = append(paths, matches...)
		case list != Resources && list != Components:
			k.notef("%s has no match", pattern)
		case remoteurl.IsGit(pattern) || exists(pattern):
			paths = append(paths, pattern)
		default:
			return fmt.Errorf("%s has no match", remoteurl.Redact(pattern))
		}
	}
	k.AddPaths(list, paths)
	return nil
}

// glob passes over hidden files unless the pattern asks for them.
func glob(pattern string) ([]string, error) {
	isHidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
	matches, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", remoteurl.Redact(pattern), err)
	}
	if !isHidden(pattern) {
		matches = slices.DeleteFunc(matches, isHidden)
	}
	return collect.Map(matches, filepath.ToSlash), nil
}

// AddPaths adds the paths that are not listed yet, without looking for them.
func (k *Kustomization) AddPaths(list PathList, paths []string) {
	listed := k.listed(list)
	var added []string
	for _, path := range paths {
		switch {
		case filepath.Clean(path) == k.name:
		case listed[path]:
			k.notef("%s is already in %s", remoteurl.Redact(path), list)
		default:
			listed[path], added = true, append(added, path)
		}
	}
	key := string(list)
	// bases come after resources, and kustomize adds after both.
	if list == Resources && !get(k.root, "bases").IsEmpty() && textOf(get(k.root, "sortOptions"), "order") == spec.FIFOOrder {
		key = "bases"
	}
	k.root = k.appended(k.root, key, newTexts(added)...)
}

// AddBases adds folders to resources. Each must exist, and not be listed yet.
func (k *Kustomization) AddBases(paths []string) error {
	listed := k.listed(Resources)
	for _, path := range paths {
		switch {
		case !exists(path):
			return fmt.Errorf("%s does not exist", remoteurl.Redact(path))
		case listed[path]:
			return fmt.Errorf("%s is already in resources", path)
		}
		listed[path] = true
	}
	k.AddPaths(Resources, paths)
	return nil
}

// RemoveMatches removes the entries that a pattern matches.
func (k *Kustomization) RemoveMatches(list PathList, patterns []string) error {
	for _, pattern := range patterns {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return fmt.Errorf("%s: %w", remoteurl.Redact(pattern), err)
		}
		removed := 0
		for _, key := range list.keys() {
			removed += k.removeItems(key, func(item *node.Node) bool {
				matches, _ := filepath.Match(pattern, item.Text())
				return matches
			})
		}
		if removed == 0 {
			k.notef("%s matches nothing in %s", remoteurl.Redact(pattern), list)
		}
	}
	return nil
}

// keys returns the list's key, and the deprecated one that means the same.
func (l PathList) keys() []string {
	if l == Resources {
		return []string{string(l), "bases"}
	}
	return []string{string(l)}
}

func (k *Kustomization) listed(list PathList) map[string]bool {
	listed := map[string]bool{}
	for _, key := range list.keys() {
		for _, item := range k.items(k.root, key) {
			listed[item.Text()] = true
		}
	}
	return listed
}
