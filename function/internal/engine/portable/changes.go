package portable

import (
	"bytes"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Changes say how the output of a build differs from that of its imitation of kustomize.
type Changes struct {
	// Any is set if the two print other bytes.
	Any bool
	// origins has an entry for each resource of the first build that prints otherwise.
	origins map[*resource.Resource]origins
}

// origins are the places that set the values which differ, and the maps and lists around them.
type origins map[report.Place]bool

// Compare finds the changes between laminate's resources and those of the imitation.
func Compare(ours, theirs []*resource.Resource) Changes {
	counterparts := make(map[resource.ID]*node.Node, len(theirs))
	for _, r := range theirs {
		counterparts[unhashedID(r)] = r.Root()
	}
	found := make([]origins, len(ours))
	parallel.Each(len(ours), resource.Batch, func(i int) bool {
		if i < len(theirs) && ours[i].ID() == theirs[i].ID() {
			found[i] = compareDocuments(ours[i].Root(), theirs[i].Root())
		} else {
			found[i] = compareDocuments(ours[i].Root(), counterparts[unhashedID(ours[i])])
		}
		return true
	})
	changes := Changes{Any: len(ours) != len(theirs), origins: map[*resource.Resource]origins{}}
	for i, r := range ours {
		if found[i] != nil {
			changes.origins[r] = found[i]
		}
		changes.Any = changes.Any || found[i] != nil || r.ID() != theirs[i].ID()
	}
	return changes
}

func unhashedID(r *resource.Resource) resource.ID {
	id := r.ID()
	id.Name = r.Unhashed()
	return id
}

// compareDocuments returns nil if two documents print the same.
func compareDocuments(ours, theirs *node.Node) origins {
	if ours == theirs || theirs != nil && bytes.Equal(node.Append(nil, ours), node.Append(nil, theirs)) {
		return nil
	}
	found := origins{}
	found.addDiffering(fieldpath.Pair{Before: theirs, After: ours})
	return found
}

// addDiffering adds the origins of our values, the later side, that differ from theirs.
func (o origins) addDiffering(p fieldpath.Pair) {
	if p.After != nil && p.Differs() {
		o[p.After.Origin()] = true
		for _, part := range p.Parts() {
			o.addDiffering(part)
		}
	}
}
