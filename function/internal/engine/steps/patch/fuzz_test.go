package patch_test

import (
	"errors"
	"testing"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func FuzzMerge(f *testing.F) {
	f.Add(longPod(2, "old"), longPod(3, "new"))
	f.Add(pod("volumes: [{name: a}, {name: a}, {}, {name: ''}]"), pod("volumes: [{$patch: replace}, {name: a, $patch: delete}, null]"))
	f.Add(service("ports: [{port: 1, protocol: UDP}, {port: 1}, ~]"), service("ports: [{port: 1, $patch: replace}, {name: a}]"))
	f.Add(pod("topologySpreadConstraints: [{topologyKey: a}, {whenUnsatisfiable: b}]"),
		pod("topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: b, $patch: delete}]"))
	fuzzPatching(f, patch.Merger{Kinds: schema.Builtin(), Warn: func(*report.Result) {}}.Merge)
}

func FuzzOperations(f *testing.F) {
	f.Add(application, "[{op: add, path: /spec/containers/-1, value: {a: ~}}, {op: test, path: '', value: 1}]")
	f.Add(application, "[{op: copy, from: /spec, path: /spec/a~1b}, {op: move, from: /spec/containers/0, path: /metadata/labels/a/b}]")
	f.Add(application, "[{op: replace, path: /spec/nothing, value: []}, {op: remove, path: /spec/nothing/0}]")
	fuzzPatching(f, func(target, given *node.Node) (*node.Node, error) {
		operations, err := patch.ParseOperations(given)
		if err != nil {
			return nil, err
		}
		return operations.Apply(target, patch.Hooks{})
	})
}

// fuzzPatching checks that patching leaves its inputs alone, and gives a sound tree or a result
// with a place.
func fuzzPatching(f *testing.F, run func(target, given *node.Node) (*node.Node, error)) {
	f.Fuzz(func(t *testing.T, targetText, patchText string) {
		target, given := firstDocument(targetText), firstDocument(patchText)
		if target.Kind() != node.Map || given == nil {
			return
		}
		before := asJSON(target) + asJSON(given)
		patched, err := run(target, given)
		if result, ok := errors.AsType[*report.Result](err); err != nil && (!ok || result.Place.Line == 0) {
			t.Fatalf("an error without a place: %v", err)
		}
		if patched != nil && (patched.Kind() != node.Map || hasGap(patched)) {
			t.Fatalf("an unsound tree: %s", asJSON(patched))
		}
		if after := asJSON(target) + asJSON(given); after != before {
			t.Fatalf("the inputs changed from %s to %s", before, after)
		}
	})
}

func firstDocument(text string) *node.Node {
	docs, err := node.Parse(&report.File{Path: "in.yaml", Text: []byte(text)})
	if err != nil || len(docs) == 0 {
		return nil
	}
	return docs[0]
}

func hasGap(n *node.Node) bool {
	gap := n == nil
	n.EditChildren(func(_, child *node.Node) *node.Node {
		gap = gap || hasGap(child)
		return child
	})
	return gap
}
