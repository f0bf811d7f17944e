package edit

import (
	"errors"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Patch is an entry of patches.
type Patch struct {
	Path, Patch string
	Target      Target
}

// Target is what a patch selects. The zero Target stands for none.
type Target struct {
	Group, Version, Kind, Name, Namespace, LabelSelector, AnnotationSelector string
}

// AddPatch adds a patch, unless the same one is there.
func (k *Kustomization) AddPatch(patch Patch) error {
	if (patch.Path == "") == (patch.Patch == "") {
		return errors.New("give either --path or --patch")
	}
	if slices.ContainsFunc(k.items(k.root, "patches"), patch.equals) {
		k.notef("this patch is already in patches")
		return nil
	}
	t := patch.Target
	target := newMap("group", t.Group, "version", t.Version, "kind", t.Kind, "name", t.Name, "namespace", t.Namespace,
		"labelSelector", t.LabelSelector, "annotationSelector", t.AnnotationSelector)
	k.root = k.appended(k.root, "patches", with(newMap("path", patch.Path, "patch", patch.Patch), "target", target))
	return nil
}

// RemovePatch removes the entries that are exactly this patch.
func (k *Kustomization) RemovePatch(patch Patch) error {
	if patch.Path != "" && patch.Patch != "" {
		return errors.New("give either --path or --patch")
	}
	if k.removeItems("patches", patch.equals) == 0 {
		k.notef("no entry of patches has exactly this path or text and this target")
	}
	return nil
}

func (p Patch) equals(entry *node.Node) bool {
	target := get(entry, "target")
	written := Patch{Path: textOf(entry, "path"), Patch: textOf(entry, "patch"), Target: Target{
		Group: textOf(target, "group"), Version: textOf(target, "version"), Kind: textOf(target, "kind"),
		Name: textOf(target, "name"), Namespace: textOf(target, "namespace"),
		LabelSelector: textOf(target, "labelSelector"), AnnotationSelector: textOf(target, "annotationSelector"),
	}}
	// An empty target selects everything, so it is not the same as none.
	return written == p && target.IsNull() == (p.Target == Target{}) && get(entry, "options").IsNull()
}
