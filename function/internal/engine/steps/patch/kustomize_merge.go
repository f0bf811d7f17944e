package patch

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file has the places where a strategic merge departs from kustomize's.

func (m Merger) asKustomize(ours *node.Node, info *report.Result) bool {
	return m.AsKustomize != nil && m.AsKustomize(ours, info)
}

// losesNumber reports whether a patch's number must take on the quotes of the value that it overwrites.
func (m Merger) losesNumber(s sides) bool {
	return s.target.Style().Quoted() && m.asKustomize(s.patch,
		portable.Infof(s.patch.Origin(),
			"kustomize makes this number a string, since the value that it overwrites is in quotes").
			Notef(s.target.Origin(), "that value is here").Suggestf("remove those quotes, or set the number with a JSON patch"))
}

// undoesReplace reports whether $patch: replace on an item with a merge key must have no effect.
func (m Merger) undoesReplace(s sides, item *node.Node) bool {
	return m.asKustomize(item, portable.Infof(s.patch.Key(directiveKey).Origin(),
		"kustomize ignores this item, and keeps the one that it is to replace").
		Suggestf("replace the item with a JSON patch (op: replace)"))
}

// mergePortsOrAsKustomize merges a list of ports, which kustomize treats like any list with two keys.
func (m Merger) mergePortsOrAsKustomize(s sides, keys []string, t *schema.Type) ([]*node.Node, *report.Result) {
	ours, fault := m.mergePorts(s, keys, t)
	if fault != nil || m.AsKustomize == nil || arePlainPorts(s, keys[0]) {
		return ours, fault
	}
	theirs, theirFault := m.mergeByKeys(s, keys, t)
	if theirFault == nil && slices.EqualFunc(ours, theirs, node.Equal) {
		return ours, nil
	}
	info := portable.Infof(s.target.Origin(),
		"kustomize drops or reorders some of these ports whenever a merge patch is applied to the resource")
	if s.patch != nil {
		info = portable.Infof(s.patch.Origin(),
			"kustomize merges these ports otherwise: it ignores, drops or reorders some")
	}
	const cure = "give every port its protocol, in the resource and in the patch, " +
		"and no two the same number and protocol; or use a JSON patch"
	if m.asKustomize(s.target, info.Suggestf(cure)) {
		return theirs, theirFault
	}
	return ours, nil
}

// arePlainPorts reports whether kustomize is sure to agree: no port has a protocol or a directive,
// and each side gives a number once.
func arePlainPorts(s sides, numberKey string) bool {
	isPlain := func(ports *node.Node) bool {
		return hasDistinctKeys(ports, numberKey) && !slices.ContainsFunc(ports.Items(), func(port *node.Node) bool {
			return port.Get(protocolKey) != nil || directiveOf(port) != noDirective
		})
	}
	return isPlain(s.target) && isPlain(s.patch)
}

// withFirstOfRepeats returns a map of a patch, with the first value of a repeated key if kustomize is being imitated.
func (m Merger) withFirstOfRepeats(patch *node.Node) *node.Node {
	key := patch.RepeatedKey()
	if key == nil {
		return patch
	}
	if last := patch.Key(key.Text()); last != nil && m.asKustomize(patch.Get(key.Text()),
		portable.Infof(last.Origin(),
			"kustomize takes the first value of the key %s, and laminate the last", key.Text()).
			Notef(key.Origin(), "it first appears here").Suggestf("remove one of the two")) {
		return patch.With(key.Text(), patch.RepeatedValue())
	}
	return patch
}

// mergeByComment merges a list by a key that a comment on it declares, if kustomize is being
// imitated. commented are the nodes that may have that comment.
func (m Merger) mergeByComment(s sides, t *schema.Type, commented ...*node.Node) (merged *node.Node, done bool) {
	if _, known := t.MergeKeys(); known || s.target.Kind() != node.List || s.patch.Kind() != node.List {
		return nil, false
	}
	for _, n := range commented {
		var declared struct {
			Strategy string `json:"x-kubernetes-patch-strategy"`
			Key      string `json:"x-kubernetes-patch-merge-key"`
		}
		comment := strings.TrimLeft(n.NearestComment(), "#")
		if comment == "" || json.Unmarshal([]byte(comment), &declared) != nil || !strings.Contains(declared.Strategy, "merge") {
			continue
		}
		if m.asKustomize(s.patch, portable.Infof(n.Origin(),
			"kustomize merges this list as its comment says, and laminate replaces it").
			Suggestf("declare the merge key in an openapi file")) {
			items, _ := m.mergeItems(s, strings.Fields(declared.Key), nil) // after a fault, no items differ as well
			return s.target.WithChildren(items), true
		}
	}
	return nil, false
}

// clearsAnnotations returns the part of a merge patch that takes all of a resource's annotations away, or nil.
func clearsAnnotations(patch *node.Node) *node.Node {
	metadata := patch.Get("metadata")
	annotations := metadata.Get("annotations")
	for _, n := range []*node.Node{metadata, annotations} {
		if directive := directiveOf(n); n != nil && n.IsNull() || directive == replaceDirective || directive == deleteDirective {
			return n
		}
	}
	return nil
}
