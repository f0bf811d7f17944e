package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// SetText sets a top-level field such as namespace, or removes it for "".
func (k *Kustomization) SetText(key, text string) { k.root = withText(k.root, key, text) }

// PairMap is a field that holds labels or annotations.
type PairMap string

// The maps of pairs.
const (
	CommonLabels      PairMap = "commonLabels"
	CommonAnnotations PairMap = "commonAnnotations"
)

// AddPairs adds each KEY:VALUE. A key that is there already is an error, unless overwrite is set.
func (k *Kustomization) AddPairs(field PairMap, args []string, overwrite bool) error {
	root, err := k.withPairs(k.root, string(field), args, overwrite)
	if err == nil {
		k.root = root
	}
	return err
}

// SetAnnotations is AddPairs with overwrite, and checks the keys as kustomize's set command does.
func (k *Kustomization) SetAnnotations(args []string) error {
	valid := regexp.MustCompile(`^([a-zA-Z]([-a-zA-Z0-9.]{0,251}[a-zA-Z0-9])?/)?[a-zA-Z0-9]([-\w.]{0,61}[a-zA-Z0-9])?$`)
	for _, arg := range args {
		if key, _, _ := strings.Cut(arg, ":"); !valid.MatchString(key) {
			return fmt.Errorf("%q is not a valid annotation key; write KEY:VALUE", key)
		}
	}
	return k.AddPairs(CommonAnnotations, args, true)
}

// AddLabelsWithoutSelector adds each KEY:VALUE to the first entry of labels that leaves selectors
// alone and treats templates as asked, or else to a new one.
func (k *Kustomization) AddLabelsWithoutSelector(args []string, includeTemplates, overwrite bool) error {
	entries := k.items(k.root, "labels")
	i := slices.IndexFunc(entries, func(entry *node.Node) bool {
		return entry.Kind() == node.Map && !isTrue(entry, "includeSelectors") && isTrue(entry, "includeTemplates") == includeTemplates
	})
	if i < 0 {
		i, entries = len(entries), append(entries, newMap())
	}
	entry, err := k.withPairs(entries[i], "pairs", args, overwrite)
	if err != nil {
		return err
	}
	if includeTemplates && !isTrue(entry, "includeTemplates") {
		entry = with(entry, "includeTemplates", newTrue())
	}
	entries[i] = entry
	k.root = k.withItems(k.root, "labels", entries)
	return nil
}

func (k *Kustomization) withPairs(in *node.Node, field string, args []string, overwrite bool) (*node.Node, error) {
	old := k.expect(in, field, node.Map)
	pairs := old
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, ":")
		if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		}
		switch {
		case key == "":
			return nil, fmt.Errorf("%q has no key; write KEY:VALUE", arg)
		case old.Get(key) != nil && !overwrite:
			return nil, fmt.Errorf("%s: %s is already in %s; --force overwrites it", old.Key(key).Origin(), key, field)
		}
		pairs = pairs.With(key, newText(value))
	}
	return with(in, field, pairs), nil
}

// RemovePairs removes keys. One that is not there is an error, unless ignoreMissing is set.
func (k *Kustomization) RemovePairs(field PairMap, keys []string, ignoreMissing bool) error {
	old := k.expect(k.root, string(field), node.Map)
	pairs := old
	for _, key := range keys {
		if key == "" || pairs.Get(key) == nil && !ignoreMissing {
			return fmt.Errorf("%q is not in the %s of %s", key, field, k.name)
		}
		pairs = pairs.Without(key)
	}
	if pairs != old {
		k.root = with(k.root, string(field), pairs)
	}
	return nil
}

const buildMetadata = "buildMetadata"

// AddBuildMetadata adds options, of which none may be there yet.
func (k *Kustomization) AddBuildMetadata(options []string) error {
	for _, option := range options {
		if k.hasBuildMetadata(option) {
			return fmt.Errorf("%s is already in buildMetadata", option)
		}
		k.root = k.appended(k.root, buildMetadata, newText(option))
	}
	return checkBuildMetadata(options)
}

// SetBuildMetadata leaves these options and no others.
func (k *Kustomization) SetBuildMetadata(options []string) error {
	for _, option := range options {
		if !k.hasBuildMetadata(option) {
			k.root = k.appended(k.root, buildMetadata, newText(option))
		}
	}
	k.removeItems(buildMetadata, func(item *node.Node) bool { return !slices.Contains(options, item.Text()) })
	return checkBuildMetadata(options)
}

// RemoveBuildMetadata removes options.
func (k *Kustomization) RemoveBuildMetadata(options []string) error {
	k.removeItems(buildMetadata, func(item *node.Node) bool { return slices.Contains(options, item.Text()) })
	return checkBuildMetadata(options)
}

func (k *Kustomization) hasBuildMetadata(option string) bool {
	return slices.ContainsFunc(k.items(k.root, buildMetadata), func(item *node.Node) bool { return item.Text() == option })
}

func checkBuildMetadata(options []string) error {
	known := []string{spec.OriginAnnotations, spec.TransformerAnnotations, spec.ManagedByLabel}
	for _, option := range options {
		if !slices.Contains(known, option) {
			return fmt.Errorf("%q is no buildMetadata option; the options are %s", option, strings.Join(known, ", "))
		}
	}
	return nil
}
