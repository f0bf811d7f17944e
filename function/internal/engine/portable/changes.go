package portable

import (
	"bytes"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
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
	found.addDiffering(ours, theirs)
	return found
}

// addDiffering adds the origins of our values that differ from theirs, and reports whether any does.
func (o origins) addDiffering(ours, theirs *node.Node) bool {
	if ours == theirs {
		return false
	}
	differs := theirs == nil || ours.Len() != theirs.Len() || ours.IsScalar() && !node.Equal(ours, theirs)
	theirFields := map[string]*node.Node{}
	for key, value := range theirs.Fields() {
		theirFields[key.Text()] = value
	}
	for key, value := range ours.Fields() {
		differs = o.addDiffering(value, theirFields[key.Text()]) || differs
	}
	for i, item := range ours.Items() {
		var theirItem *node.Node
		if i < len(theirs.Items()) {
			theirItem = theirs.Items()[i]
		}
		differs = o.addDiffering(item, theirItem) || differs
	}
	if differs {
		o[ours.Origin()] = true
	}
	return differs
}
