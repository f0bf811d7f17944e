package edit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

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
	k.setNamed(namedList{keys: []string{"replicas"}, overlapping: overlappingReplicas}, changes)
	return nil
}

// overlappingReplicas finds the entries of which one's name is part of another's, since a workload
// answers to its name both with and without a base's prefix and suffix.
func overlappingReplicas(entries []namedEntry) []int {
	const longestName = 253
	placeOf, overlaps := map[string]int{}, map[int]bool{}
	for i, entry := range entries {
		placeOf[nameOf(entry.Node)] = i
	}
	for name, i := range placeOf {
		for end := range min(len(name), longestName) + 1 {
			for start := range end {
				if j, found := placeOf[name[start:end]]; found && j != i {
					overlaps[i], overlaps[j] = true, true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(overlaps))
}
