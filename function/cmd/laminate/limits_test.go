package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// capped runs a build that the system ends if it takes 1 GB or several seconds of CPU. The time is
// far above what a refusal takes, so that a slow machine passes and a missing limit does not.
const capped = "ulimit -d 1000000; ulimit -t 10; if [ -e list.yaml ]; then laminate < list.yaml; else laminate build layer0; fi"

const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n"

// numbered repeats a text with each number up to n in place of %[1]d, and the next in place of %[2]d.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// oneLayer writes a Widget, and a kustomization with more fields.
func (s *shell) oneLayer(body, fields string) {
	s.write("layer0/widget.yaml", []byte(widget+body))
	s.write("layer0/kustomization.yaml", []byte("resources: [widget.yaml]\n"+fields))
}

// stack writes layers that each include the next some times, down to a last one.
func (s *shell) stack(levels, times int, last string) {
	for i := range levels {
		s.write(fmt.Sprintf("layer%d/kustomization.yaml", i), []byte("resources:\n"+strings.Repeat(fmt.Sprintf("- ../layer%d\n", i+1), times)))
	}
	s.write(fmt.Sprintf("layer%d/kustomization.yaml", levels), []byte(last))
}

func (s *shell) sparse(name string, size int64) {
	s.write(name, nil)
	Expect(os.Truncate(filepath.Join(s.dir, name), size)).To(Succeed())
}

var _ = DescribeTable("a limit holds within a cap on memory and time", func(message string, write func(*shell)) {
	sh := newShell()
	sh.binary = plainBinary()
	write(sh)
	var stdout, stderr bytes.Buffer
	sh.run(capped, &stdout, &stderr)
	first, _, _ := strings.Cut(stderr.String(), "\n")
	Expect(first).To(Equal("error[limit-exceeded]: " + message))
	Expect(sh.status).To(Equal(1))
	Expect(stdout.Len()).To(BeZero())
},
	Entry("input size", "layer0/widget.yaml is larger than the limit of 256 MiB", func(s *shell) {
		s.oneLayer("", "")
		s.sparse("layer0/widget.yaml", 256<<20+1)
	}),
	Entry("entries in a document", "the document has more than 2000000 fields and list items", func(s *shell) { s.oneLayer("spec: ["+strings.Repeat("0,", 2_100_000)+"]\n", "") }),
	Entry("documents in a file", "the input has more than 1000000 documents", func(s *shell) { s.oneLayer(strings.Repeat("---\n#\n", 1_000_001), "") }),
	Entry("entries in a file", "the input has more than 10000000 fields and list items", func(s *shell) {
		s.oneLayer(strings.Repeat("---\n["+strings.Repeat("0,", 1_000_000)+"]\n", 11), "")
	}),
	Entry("the size of a ResourceList", "the ResourceList is larger than the limit of 256 MiB", func(s *shell) { s.sparse("list.yaml", 256<<20+1) }),
	Entry("entries in a ResourceList", "the ResourceList has more than 10000000 fields and list items", func(s *shell) {
		s.write("list.yaml", []byte("kind: ResourceList\nitems: ["+strings.Repeat("0,", 10_000_000)+"]\n"))
	}),
	Entry("a merge without keys", "an item has no name, in a merge of more than 2000 items", func(s *shell) {
		s.write("layer0/pod.yaml", []byte("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  volumes:\n  - {}\n"+numbered(100_000, "  - {name: v%[1]d-%[2]d}\n")))
		s.write("layer0/kustomization.yaml", []byte("resources: [pod.yaml]\npatches: [{path: pod.yaml}]\n"))
	}),
	Entry("definitions that double their fields", "these definitions expand to more than 1000000 fields", func(s *shell) {
		s.oneLayer("", "crds: [types.yaml]\n")
		s.write("layer0/types.yaml", []byte("a.Widget: {Schema: {properties: {apiVersion: {}, kind: {}, metadata: {}, spec: {$ref: t0}}}}\n"+
			numbered(60, "t%[1]d: {Schema: {properties: {a: {$ref: t%[2]d}, b: {$ref: t%[2]d}}}}\n")))
	}),
	Entry("nesting", "maps and lists are nested more than 1000 deep", func(s *shell) { s.oneLayer("spec: "+strings.Repeat("[", 100_000), "") }),
	Entry("aliases", "aliases and merge keys expand to more than 1000000 nodes", func(s *shell) {
		s.oneLayer("a0: &a0 [x]\n"+numbered(60, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n"), "")
	}),
	Entry("JSON patch copies", "this copy takes the resource past 1000000 keys and values", func(s *shell) {
		s.oneLayer("spec: {a: b}\n", "patches:\n- target: {}\n  patch: |\n"+numbered(60, "    - {op: copy, from: /spec, path: /spec/k%[1]d-%[2]d}\n"))
	}),
	Entry("replacements that double a map", "replacements and vars copy more than 2000000 values or 64 MiB", func(s *shell) {
		s.oneLayer("spec: {a: b}\n", "replacements:\n"+numbered(60, "- {source: {fieldPath: spec}, targets: [{select: {}, fieldPaths: [spec.k%[1]d-%[2]d], options: {create: true}}]}\n"))
	}),
	Entry("replacements that double a text", "replacements and vars copy more than 2000000 values or 64 MiB", func(s *shell) {
		s.oneLayer("spec: text\n", "replacements:\n"+strings.Repeat("- {source: {fieldPath: spec}, targets: [{select: {}, fieldPaths: [spec], options: {delimiter: /, index: -1}}]}\n", 60))
	}),
	Entry("layer depth", "layers are nested more than 200 deep", func(s *shell) { s.stack(300, 1, "resources: []\n") }),
	Entry("a diamond of 25 levels", "the build has more than 200000 layers", func(s *shell) { s.stack(25, 2, "resources: []\n") }),
	Entry("resources", "the build has more than 1000000 resources", func(s *shell) {
		s.stack(10, 2, "resources: [many.yaml]\n")
		s.write("layer10/many.yaml", []byte(numbered(1000, "---\n{kind: Widget, metadata: {name: w%[1]d-%[2]d}}\n")))
	}),
	Entry("a large file included many times", "the build's resources have more than 100000000 values or 1024 MiB", func(s *shell) {
		s.stack(11, 2, "resources: [large.yaml]\n")
		s.write("layer11/large.yaml", []byte(widget+"spec: "+strings.Repeat("x", 1<<20)))
	}),
	Entry("generator input", "the build's generators read more than 256 MiB", func(s *shell) {
		s.oneLayer("", "configMapGenerator:\n"+numbered(1000, "- {name: m%[1]d-%[2]d, files: [large]}\n"))
		s.write("layer0/large", bytes.Repeat([]byte("x"), 32<<20))
	}),
)
