package engine_test

import (
	"io"
	"strings"
	"testing"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// definitions is a tree as most real ones are: nearly all of its bytes are the descriptions in CRDs.
func definitions(n int) files {
	field := strings.ReplaceAll(`
field#:
  description: |-
    Field # says how many replicas the controller keeps while it rolls out a new version,
    and defaults to the value that the cluster's operator has set.
  items:
    description: An entry names one resource, by its group, its kind and its name, which
      must all be given.
    maxLength: 253
    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
    type: string
  type: array`, "\n", "\n          ")
	return withResources(numbered(n/50, `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things-#.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:`+numbered(200, field)+"\n"), "namespace: system")
}

// BenchmarkBuild times parsing, resolving and writing 1,000 resources, or 20 CRDs, that are in memory.
// `make profile` takes the compiler's profile from it.
func BenchmarkBuild(b *testing.B) {
	for _, shape := range append(shapes, shape{"crds", definitions}) {
		tree := shape.make(1000)
		b.Run(shape.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(node.Write(io.Discard, tree.build("top").Documents()))
			}
		})
	}
}

// BenchmarkParsing times the parsing in BenchmarkBuild alone. With -cpu 1 their ratio is its share.
func BenchmarkParsing(b *testing.B) {
	for _, shape := range append(shapes, shape{"crds", definitions}) {
		tree := shape.make(1000)
		b.Run(shape.name, func(b *testing.B) {
			for b.Loop() {
				for _, text := range tree {
					_, err := node.Parse(&report.File{Text: []byte(text)})
					must(err)
				}
			}
		})
	}
}
