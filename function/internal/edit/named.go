package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// keepValue, in place of an image's name, tag or digest, keeps the one that its entry has.
const keepValue = "*"

// SetImages sets an entry of images for each [NAME=]IMAGE[:TAG][@DIGEST].
func (k *Kustomization) SetImages(args []string) error {
	var changes []namedChange
	for _, arg := range args {
		name, image, renames := strings.Cut(arg, "=")
		if !renames {
			name, image = "", arg
		}
		newName, tag, digest := splitImage(image)
		if newName == arg {
			return fmt.Errorf("%q sets nothing; write NAME:TAG, NAME@DIGEST or NAME=NEWNAME[:TAG][@DIGEST]", arg)
		}
		if name == "" {
			name, newName = newName, ""
		}
		changes = append(changes, namedChange{name, func(entry *node.Node) *node.Node {
			for _, field := range [][2]string{{"newName", newName}, {"newTag", tag}, {"digest", digest}, {"tagSuffix", ""}} {
				if key, text := field[0], field[1]; text != keepValue {
					entry = withText(entry, key, text)
				}
			}
			return entry
		}})
	}
	k.setNamed(namedList{keys: []string{"images", "imageTags"}, mayOverlap: imagesMayOverlap}, changes)
	return nil
}

// splitImage takes registry/path:tag@digest apart. A colon before the first slash is a port's.
func splitImage(image string) (name, tag, digest string) {
	host, path, hasHost := strings.Cut(image, "/")
	if host += "/"; !hasHost || host == "/" {
		host, path = "", image
	}
	path, digest, _ = strings.Cut(path, "@")
	path, tag, _ = strings.Cut(path, ":")
	return host + path, tag, digest
}

// imagesMayOverlap reports whether the second entry may match an image that the first has changed.
func imagesMayOverlap(first, second *node.Node) bool {
	nameIn := func(entry *node.Node, key string) string {
		name, _, _ := splitImage(textOf(entry, key))
		return name
	}
	name, undotted := nameIn(second, "name"), strings.ReplaceAll(textOf(second, "name"), ".", "")
	isPattern := regexp.QuoteMeta(undotted) != undotted
	return isPattern || name == nameIn(first, "name") || name == nameIn(first, "newName")
}

// SetReplicas sets an entry of replicas for each NAME=COUNT.
func (k *Kustomization) SetReplicas(args []string) error {
	var changes []namedChange
	for _, arg := range args {
		name, digits, _ := strings.Cut(arg, "=")
		count, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not of the form NAME=COUNT", arg)
		}
		changes = append(changes, namedChange{name, func(entry *node.Node) *node.Node {
			return with(entry, "count", newInt(strconv.FormatInt(count, 10)))
		}})
	}
	// A workload answers to its name both with and without a base's prefix and suffix.
	mayOverlap := func(first, second *node.Node) bool { return strings.Contains(nameOf(first), nameOf(second)) }
	k.setNamed(namedList{keys: []string{"replicas"}, mayOverlap: mayOverlap}, changes)
	return nil
}

func nameOf(entry *node.Node) string { return textOf(entry, "name") }

// namedList is a list whose entries are known by name, and are applied in their order.
type namedList struct {
	// keys are the list's key, and then any deprecated one whose entries are applied after it.
	keys []string
	// mayOverlap reports whether two entries may concern the same field of a resource.
	mayOverlap func(first, second *node.Node) bool
}

type namedChange struct {
	name  string
	apply func(entry *node.Node) *node.Node
}

// namedEntry is an entry with the key of the list that holds it.
type namedEntry struct {
	*node.Node
	key string
}

// setNamed changes or adds entries. kustomize then sorts the list and keeps one entry for each
// name, and that is done here too if it could make a difference to the build.
func (k *Kustomization) setNamed(list namedList, changes []namedChange) {
	lastChange := map[string]int{}
	for i, change := range changes {
		lastChange[change.name] = i
	}
	var entries []namedEntry
	changed := map[string]bool{}
	for _, key := range list.keys {
		for _, entry := range k.items(k.root, key) {
			switch i, concerned := lastChange[nameOf(entry)]; {
			case !concerned:
				entries = append(entries, namedEntry{entry, key})
			case !changed[nameOf(entry)]:
				changed[nameOf(entry)], entries = true, append(entries, namedEntry{changes[i].apply(entry), key})
			}
		}
	}
	for i, change := range changes {
		if lastChange[change.name] == i && !changed[change.name] {
			entries = append(entries, namedEntry{change.apply(newMap("name", change.name)), list.keys[0]})
		}
	}
	slices.SortStableFunc(entries, func(a, b namedEntry) int { return slices.Index(list.keys, a.key) - slices.Index(list.keys, b.key) })

	inPlace, sorted := k.withEntries(list, entries), k.withEntries(list, list.sorted(entries))
	if k.root = inPlace; !node.Equal(inPlace, sorted) && !k.buildsAlike(inPlace, sorted) {
		k.root = sorted
		k.notef("entries of %s that may overlap are now sorted, with one for each name, as kustomize leaves them", list.keys[0])
	}
}

// sorted keeps the last entry for each name, and sorts those that may overlap among themselves.
func (l namedList) sorted(entries []namedEntry) []namedEntry {
	last := map[string]int{}
	for i, entry := range entries {
		last[nameOf(entry.Node)] = i
	}
	var kept []namedEntry
	for i, entry := range entries {
		if last[nameOf(entry.Node)] == i {
			kept = append(kept, entry)
		}
	}
	var places []int
	var overlapping []*node.Node
	for i, a := range kept {
		if slices.ContainsFunc(kept, func(b namedEntry) bool {
			return a != b && (l.mayOverlap(a.Node, b.Node) || l.mayOverlap(b.Node, a.Node))
		}) {
			places, overlapping = append(places, i), append(overlapping, a.Node)
		}
	}
	slices.SortFunc(overlapping, func(a, b *node.Node) int { return strings.Compare(nameOf(a), nameOf(b)) })
	for i, place := range places {
		kept[place].Node = overlapping[i]
	}
	return kept
}

func (k *Kustomization) withEntries(list namedList, entries []namedEntry) *node.Node {
	root := k.root
	for _, key := range list.keys {
		var items []*node.Node
		for _, entry := range entries {
			if entry.key == key {
				items = append(items, entry.Node)
			}
		}
		root = k.withItems(root, key, items)
	}
	return root
}
