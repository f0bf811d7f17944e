package function_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function"
	"github.com/laminate-fn/laminate/function/internal/command/cli"
	"github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

// mapFS takes "-> target" for a symlink.
func mapFS(tree sourcetest.Tree) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range tree {
		files[name] = &fstest.MapFile{Data: []byte(text)}
		if target, isSymlink := strings.CutPrefix(text, "-> "); isSymlink {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return files
}

// watchedFS calls a function for each file that is opened.
type watchedFS struct {
	fstest.MapFS
	onOpen func(name string)
}

func (w watchedFS) Open(name string) (fs.File, error) {
	w.onOpen(name)
	return w.MapFS.Open(name)
}

var _ = Describe("Build", func() {
	var defaults function.BuildOptions
	configMap := sourcetest.ConfigMap

	It("gives what the command prints, to many goroutines at once", func(ctx context.Context) {
		var printed bytes.Buffer
		Expect(cli.Run(ctx, cli.Process{Args: []string{"build", "../testdata/example/overlays/prod"}, Stdout: &printed, Stderr: GinkgoWriter})).To(BeZero())
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				defer GinkgoRecover()
				output, err := function.Build(ctx, os.DirFS("../testdata/example"), "overlays/prod", defaults)
				Expect(err).NotTo(HaveOccurred())
				var documents []string
				for _, resource := range output.Resources {
					documents = append(documents, string(resource.YAML))
				}
				Expect(strings.Join(documents, "---\n")).To(Equal(printed.String()))
				Expect(output.Resources).To(ContainElement(And(HaveField("APIVersion", "apps/v1"), HaveField("Kind", "Deployment"), HaveField("Name", "web"))))
			})
		}
		group.Wait()
	})

	It("returns an error with the results, and no resources", func(ctx context.Context) {
		files := mapFS(sourcetest.Tree{"app/kustomization.yaml": "resources:\n- map.yaml\n- ./mop.yaml\n", "app/map.yaml": configMap("a")})
		output, err := function.Build(ctx, files, "app", defaults)
		Expect(err).To(MatchError("app/kustomization.yaml:3: app/mop.yaml does not exist"))
		Expect(output).To(Equal(function.Output{Results: []function.Result{{
			Severity: "error", Code: "file-missing", Message: "app/mop.yaml does not exist", Help: "did you mean ./map.yaml?",
			File: "app/kustomization.yaml", Line: 3, Column: 3,
		}}}))
	})

	It("lets Values override those of the tree", func(ctx context.Context) {
		files := mapFS(sourcetest.Tree{
			"kustomization.yaml": "resources: [map.yaml]\nvalues: {region: null}\nnamespace: shop-${region}\n",
			"map.yaml":           configMap("a"),
		})
		Expect(function.Build(ctx, files, ".", function.BuildOptions{Values: map[string]string{"region": "east"}})).
			To(HaveField("Resources", ConsistOf(HaveField("Namespace", "shop-east"))))
	})

	It("applies Strict and Ignore", func(ctx context.Context) {
		files := mapFS(sourcetest.Tree{"kustomization.yaml": "resources: [map.yaml]\nimages: [{name: a, newTag: b}]\n", "map.yaml": configMap("a")})
		output, err := function.Build(ctx, files, ".", function.BuildOptions{Strict: true})
		Expect(err).To(HaveOccurred())
		Expect(output.Resources).To(BeEmpty())
		Expect(function.Build(ctx, files, ".", function.BuildOptions{Strict: true, Ignore: []string{output.Results[0].Code}})).
			To(And(HaveField("Resources", HaveLen(1)), HaveField("Results", BeEmpty())))
	})

	DescribeTable("confines a kustomization to its folder, and any build to the file system",
		func(ctx context.Context, ref, restricted, unrestricted string) {
			tree := sourcetest.Tree{
				"app/kustomization.yaml": "resources: [" + ref + "]",
				"app/own/map.yaml":       configMap("a"),
				"app/inner":              "-> own/../own",
				"app/outer":              "-> ../shared",
				"app/escape":             "-> ../../shared",
				"app/absolute":           "-> /shared",
				"app/loop":               "-> loop",
				"shared/map.yaml":        configMap("a"),
			}
			for _, files := range []fs.FS{mapFS(tree), os.DirFS(tree.Write())} {
				for lifted, want := range map[bool]string{false: restricted, true: unrestricted} {
					output, err := function.Build(ctx, files, "app", function.BuildOptions{LoadRestrictionsNone: lifted})
					if want == "" {
						Expect(output.Resources).To(HaveLen(1), "%v", err)
					} else {
						Expect(output.Results).To(HaveExactElements(HaveField("Code", want)))
					}
				}
			}
		},
		Entry(nil, "inner/map.yaml", "", ""),
		Entry(nil, "../shared/map.yaml", "file-outside-root", ""),
		Entry(nil, "outer/map.yaml", "file-outside-root", ""),
		Entry(nil, "../../shared/map.yaml", "file-outside-root", "file-outside-root"),
		Entry(nil, "/shared/map.yaml", "file-outside-root", "file-outside-root"),
		Entry(nil, "escape/map.yaml", "file-outside-root", "file-outside-root"),
		Entry(nil, "absolute/map.yaml", "file-outside-root", "file-outside-root"),
		Entry(nil, "loop", "file-unreadable", "file-unreadable"),
		Entry(nil, "own/map.yaml/below", "file-missing", "file-missing"),
	)

	It("uses the network only if it is allowed", func(ctx context.Context) {
		var requests atomic.Int32
		url := sourcetest.Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			fmt.Fprint(w, configMap("served"))
		}))
		output, _ := function.Build(ctx, mapFS(sourcetest.Tree{"kustomization.yaml": "resources:\n- " + url + "/map.yaml\n- " + url + "/team/repo.git\n"}), ".", defaults)
		Expect(output.Results).To(HaveExactElements(HaveField("Code", "not-enabled"), HaveField("Code", "not-enabled")))
		Expect(requests.Load()).To(BeZero())

		files := mapFS(sourcetest.Tree{"kustomization.yaml": "resources:\n- " + url + "/map.yaml\n"})
		Expect(function.Build(ctx, files, ".", function.BuildOptions{AllowRemote: true})).
			To(HaveField("Resources", HaveExactElements(HaveField("Name", "served"))))
	})

	DescribeTable("runs no program",
		func(ctx context.Context, kustomization string) {
			files := mapFS(sourcetest.Tree{
				"kustomization.yaml": kustomization,
				"plugin.yaml":        `{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: "exec: {path: cat}"}}}`,
			})
			output, _ := function.Build(ctx, files, ".", function.BuildOptions{AllowRemote: true})
			Expect(output.Results).To(HaveExactElements(HaveField("Code", "not-enabled")))
		},
		Entry("for a chart", "helmCharts: [{name: app}]"),
		Entry("for a plugin", "transformers: [plugin.yaml]"),
	)

	It("stops within a glob once its context ends", func(ctx context.Context) {
		tree := sourcetest.Tree{"kustomization.yaml": "resources: ['**/x.yaml']"}
		for i := range 100 {
			tree[fmt.Sprintf("below/%d/other.yaml", i)] = ""
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var opened atomic.Int32
		_, err := function.Build(ctx, struct{ fs.FS }{watchedFS{mapFS(tree), func(name string) {
			if strings.HasPrefix(name, "below/") {
				opened.Add(1)
				cancel()
			}
		}}}, ".", defaults)
		Expect(err).To(MatchError(context.Canceled))
		Expect(opened.Load()).To(BeNumerically("~", 5, 4))
	})

	It("opens no further files once its context ends", func(ctx context.Context) {
		const layers = 100
		tree := sourcetest.Tree{}
		for i := range layers {
			tree[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../%d]", i+1)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var opened atomic.Int32
		output, err := function.Build(ctx, watchedFS{mapFS(tree), func(string) {
			if opened.Add(1) == 3 {
				cancel()
			}
		}}, "0", defaults)
		Expect(err).To(MatchError(context.Canceled))
		Expect(output).To(BeZero())
		Expect(opened.Load()).To(BeEquivalentTo(3))
	})
})
