package overlay_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/laminate-fn/laminate/function/internal/node"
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

// BenchmarkAgainstKustomize times whole processes on the same trees, and checks that both print
// the same. `make bench` builds the two programs.
func BenchmarkAgainstKustomize(b *testing.B) {
	const bin = "../../../bin/"
	if _, err := os.Stat(bin + "kustomize"); err != nil {
		b.Skip("run make bench")
	}
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			dir := b.TempDir()
			shape.make(1000).writeTo(dir)
			run := func(program string) []byte {
				output, err := exec.Command(bin+program, "build", filepath.Join(dir, "top")).Output()
				must(err)
				return output
			}
			start := time.Now()
			want := run("kustomize")
			theirs := time.Since(start)
			for b.Loop() {
				if !bytes.Equal(run("laminate"), want) {
					b.Fatal("the outputs differ")
				}
			}
			b.ReportMetric(theirs.Seconds(), "kustomize-s")
			b.ReportMetric(theirs.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
		})
	}
}
