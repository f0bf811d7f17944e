package engine_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// These benchmarks time whole processes. `make bench` builds the two programs.
const (
	laminateProgram  = "../../../bin/laminate"
	kustomizeProgram = "../../../bin/kustomize"
)

// BenchmarkAgainstKustomize also checks that both print the same.
func BenchmarkAgainstKustomize(b *testing.B) {
	race := func(b *testing.B, tree files) {
		root := onDisk(b, tree)
		var want []byte
		runs, start := 0, time.Now()
		for ; time.Since(start) < 10*time.Second; runs++ {
			want = process{kustomizeProgram, "build", root}.run(nil)
		}
		theirs := time.Since(start).Seconds() / float64(runs)
		if !bytes.Equal(process{laminateProgram, "build", root}.measure(b, nil), want) {
			b.Fatal("the outputs differ")
		}
		b.ReportMetric(theirs, "kustomize-s")
		b.ReportMetric(theirs*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
	}
	b.Run("small", func(b *testing.B) { race(b, fleet(appSize)) })
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) { race(b, shape.make(1000)) })
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				process{laminateProgram, "build", onDisk(b, shape.make(size))}.measure(b, nil)
			})
		}
	}
}

// BenchmarkFunction renders packs of BenchmarkGrowth's smaller trees.
func BenchmarkFunction(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name+"/10000", func(b *testing.B) {
			packed := process{laminateProgram, "pack", onDisk(b, shape.make(10_000))}.run(nil)
			process{laminateProgram}.measure(b, packed)
		})
	}
}

func onDisk(b *testing.B, tree files) (root string) {
	if _, err := os.Stat(kustomizeProgram); err != nil {
		b.Skip("run make bench")
	}
	dir := b.TempDir()
	tree.writeTo(dir)
	return filepath.Join(dir, "top")
}

// process is a program and its arguments.
type process []string

func (p process) run(stdin []byte) []byte {
	cmd := exec.Command(p[0], p[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), os.Stderr
	output, err := cmd.Output()
	must(err)
	return output
}

// measure reports the time, and the peak memory where there is GNU time to tell it. The figure
// that Go gets for a child includes this process's own.
func (p process) measure(b *testing.B, stdin []byte) (output []byte) {
	for b.Loop() {
		output = p.run(stdin)
	}
	var printed strings.Builder
	cmd := exec.Command("time", append([]string{"-f", "%M"}, p...)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &printed
	if cmd.Run() == nil {
		kilobytes, err := strconv.ParseFloat(strings.TrimSpace(printed.String()), 64)
		must(err)
		b.ReportMetric(kilobytes/1024, "peak-MiB")
	}
	return output
}
