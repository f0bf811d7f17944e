package patch

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// MergeMemo has the latest merge of each patch. In a fleet, every tenant merges the same
// components into the same base, and all but the first can take the tree that the first made.
type MergeMemo map[*node.Node]pastMerge

type pastMerge struct {
	kinds          *schema.Schema
	target, merged *node.Node
}

// Merge patches all of a resource but its apiVersion. The Merger must have Warn and AsKustomize.
// A merge that calls either is not kept, so that each resource gets its own results.
func (memo MergeMemo) Merge(m Merger, target, patch *node.Node) (*node.Node, error) {
	reusable := len(m.MergeBy) == 0
	if past := memo[patch]; reusable && past.target == target && past.kinds == m.Kinds {
		return past.merged, nil
	}
	watched := m
	watched.Warn = func(warning *report.Result) {
		reusable = false
		m.Warn(warning)
	}
	watched.AsKustomize = func(ours *node.Node, info *report.Result) bool {
		reusable = false
		return m.AsKustomize(ours, info)
	}
	merged, err := watched.Merge(target, restore(patch, target, "apiVersion"))
	if reusable && err == nil {
		memo[patch] = pastMerge{m.Kinds, target, merged}
	}
	return merged, err
}
