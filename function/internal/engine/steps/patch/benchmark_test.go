package patch_test

import (
	"fmt"
	"testing"

	"github.com/laminate-fn/laminate/function/internal/engine/steps/patch"
)

func BenchmarkMerge(b *testing.B) {
	run := func(name, targetText, patchText string) {
		b.Run(name, func(b *testing.B) {
			target, given := document("app.yaml", targetText), document("patch.yaml", patchText)
			for b.Loop() {
				if _, err := builtin.Merge(target, given); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("one field", longPod(3, "old"), pod("containers: [{name: a, image: new}]"))
	for _, length := range []int{100, 1000, 10000} {
		run(fmt.Sprint("lists of ", length), longPod(length, "old"), longPod(length, "new"))
	}
}

func BenchmarkOperations(b *testing.B) {
	target := document("app.yaml", longPod(3, "old"))
	operations, err := patch.ParseOperations(document("patch.yaml", "- {op: add, path: /spec/containers/0/env/-, value: {name: a}}"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := operations.Apply(target, patch.Hooks{}); err != nil {
			b.Fatal(err)
		}
	}
}
