package edit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// keepValue, in place of an image's name, tag or digest, keeps the one that its entry has.
const keepValue = "*"

// SetImages sets an entry of images for each [NAME=]IMAGE[:TAG][@DIGEST].
func (k *Kustomization) SetImages(args []string) error {
	var changes []namedChange
	for _, arg := range args {
		name, fields := schema.ImageOverride(arg)
		if fields == nil {
			return fmt.Errorf("%q sets nothing; write NAME:TAG, NAME@DIGEST or NAME=NEWNAME[:TAG][@DIGEST]", arg)
		}
		changes = append(changes, namedChange{name, func(entry *node.Node) *node.Node {
			for _, field := range append(fields, [2]string{"tagSuffix", ""}) {
				if key, text := field[0], field[1]; text != keepValue {
					entry = withText(entry, key, text)
				}
			}
			return entry
		}})
	}
	k.setNamed(namedList{keys: []string{"images", "imageTags"}, overlapping: overlappingImages}, changes)
	return nil
}

// overlappingImages finds the entries that may match an image that another has changed, and those others.
func overlappingImages(entries []namedEntry) (places []int) {
	imagesOf := func(entry namedEntry) (name, newName string) {
		name, _, _ = schema.SplitImage(nameOf(entry.Node))
		newName, _, _ = schema.SplitImage(textOf(entry.Node, "newName"))
		return name, cmp.Or(newName, name)
	}
	matched, renamedTo, hasPattern := map[string]int{}, map[string]bool{}, false
	for _, entry := range entries {
		name, newName := imagesOf(entry)
		matched[name]++
		renamedTo[newName] = renamedTo[newName] || newName != name
		hasPattern = hasPattern || strings.ContainsAny(nameOf(entry.Node), `*+?()[]|^$\`)
	}
	for i, entry := range entries {
		if name, newName := imagesOf(entry); hasPattern || matched[name] > 1 || renamedTo[name] || newName != name && matched[newName] > 0 {
			places = append(places, i)
		}
	}
	return places
}
