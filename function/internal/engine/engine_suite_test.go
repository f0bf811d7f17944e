package engine_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// TestMain seeds the properties; flags on the command line still override these.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestOverlay(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "overlay")
}

// files is a tree, by path.
type files map[string]string

// String gives the tree as a txtar archive, ready to become a case.
func (f files) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		text.WriteString("-- " + name + " --\n" + f[name])
	}
	return text.String()
}

func (f files) loader() *source.Loader {
	return source.NewLoader(memfs.Of(source.Files{Text: f}), source.Options{})
}

func (f files) writeTo(dir string) {
	for name, text := range f {
		path := filepath.Join(dir, name)
		must(os.MkdirAll(filepath.Dir(path), 0o755))
		must(os.WriteFile(path, []byte(text), 0o755))
	}
}

// build builds a folder of the tree as the command does by default.
func (f files) build(root string) *engine.Output {
	return buildWith(f.loader(), root, engine.Options{})
}

func buildWith(loader *source.Loader, root string, options engine.Options) *engine.Output {
	defer loader.Close()
	dir, err := loader.Root(root)
	must(err)
	return engine.Build(engine.Input{Dir: dir}, options)
}

func printed(output *engine.Output) string {
	var text strings.Builder
	must(node.Write(&text, output.Documents()))
	return text.String()
}

// summary gives each result of at least some severity on a line.
func summary(output *engine.Output, least report.Severity) string {
	var text strings.Builder
	for _, result := range output.Results {
		if result.Severity >= least {
			text.WriteString(string(result.Code) + " " + result.Error() + "\n")
		}
	}
	return text.String()
}

// block respells YAML in block style, so that a test can write it on one line.
func block(flow string) string {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(flow), &doc); err != nil {
		panic(err.Error() + " in " + flow)
	}
	var unfold func(*yaml.Node)
	unfold = func(n *yaml.Node) {
		if n.Style &^= yaml.FlowStyle; strings.HasPrefix(n.Value, "folded") {
			n.Style = yaml.FoldedStyle
		}
		for _, child := range n.Content {
			unfold(child)
		}
	}
	unfold(&doc)
	text, err := yaml.Marshal(&doc)
	must(err)
	return string(text)
}

// must is for set-up that fails only if the test is wrong. It works in benchmarks and fuzz targets too.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
