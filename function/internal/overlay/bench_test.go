package overlay_test

import (
	"io"
	"testing"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// BenchmarkBuild times parsing, resolving and writing 1,000 resources that are in memory.
func BenchmarkBuild(b *testing.B) {
	for _, shape := range shapes {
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
	for _, shape := range shapes {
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
