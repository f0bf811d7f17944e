package engine_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/plugin"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helm"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// onlyKustomizeFails recognises the failures that laminate is meant to get past: docs/reference/kustomize.md
// has each. The trees stay clear of the differences in output, and a tree that follows a rename is compared
// without following.
func onlyKustomizeFails(err error, tree *tree) bool {
	causes := `(no|multiple) matches for Id|does not exist; cannot merge or replace|found multiple objects .* that could accept merge`
	if strings.Contains(tree.String(), "local-config") {
		causes += `|already registered id|not found in removal|produces ID conflict`
	}
	if strings.Contains(tree.String(), "key: 2") {
		causes += `|cannot decode !!str .* as a !!int`
	}
	return regexp.MustCompile(causes).MatchString(err.Error())
}

var _ = Describe("a random tree", func() {
	BeforeEach(silenceKustomize)

	It("builds to kustomize's bytes, or fails as in kustomize", func() {
		built, total := 0, 0
		eachRandomTree(0, func(tree *tree) {
			got, byDefault := tree.laminate(option.Options{FollowRenames: new(false)}), tree.laminate(option.Options{})
			want, err := tree.kustomize()
			if err == nil && printed(byDefault) != want && !reports(byDefault, report.ReplacementFollowed) {
				tree.fail("differs by default, and follows no rename\n%s%s", summary(byDefault, report.Error), cmp.Diff(want, printed(byDefault)))
			}
			switch total++; {
			case err == nil && printed(got) != want:
				tree.fail("differs\n%s%s", summary(got, report.Error), cmp.Diff(want, printed(got)))
			case err == nil:
				built++
			case !got.Results.Failed() && !onlyKustomizeFails(err, tree):
				tree.fail("builds, but kustomize says: %.600v", err)
			}
		})
		AddReportEntry("trees", fmt.Sprintf("%d of %d built", built, total))
		Expect(built).To(BeNumerically(">", total/3), "too few trees build for the comparison to mean much")
	})

	It("is refused as not portable exactly if kustomize fails or prints other bytes", func() {
		var total, agreed, failed, differed int
		eachRandomTree(2, func(tree *tree) {
			total++
			byDefault := tree.laminate(option.Options{})
			if byDefault.Results.Failed() {
				return
			}
			portable := tree.laminate(option.Options{Portable: new(true)})
			want, err := tree.kustomize()
			alike := err == nil && want == printed(byDefault)
			switch {
			case alike && (portable.Results.Failed() || reports(byDefault, report.KustomizeDiffers) || printed(portable) != want):
				tree.fail("is said to differ, but kustomize agrees\n%s%s", summary(portable, report.Error), summary(byDefault, report.Info))
			case alike:
				agreed++
			case !portable.Results.Failed() || !reports(byDefault, report.KustomizeDiffers) && !reports(byDefault, report.ReplacementFollowed):
				tree.fail("is taken for portable, but kustomize says: %.600v\n%.3000s", err, cmp.Diff(want, printed(byDefault)))
			case err != nil:
				failed++
			default:
				differed++
			}
		})
		AddReportEntry("trees", fmt.Sprintf("of %d, kustomize agrees on %d, fails on %d and prints other bytes for %d; laminate fails on the rest", total, agreed, failed, differed))
		Expect(min(agreed, failed, differed)).To(BeNumerically(">", total/20), "one outcome is too rare for the comparison to mean much")
	})

	It("is built for a controller to kustomize's bytes, or fails as in kustomize", func() {
		imitated := 0
		eachRandomTree(2, func(tree *tree) {
			own := tree.laminate(option.Options{})
			if own.Results.Failed() {
				return
			}
			got := tree.laminateAs(engine.Kustomize, option.Options{})
			switch want, err := tree.kustomize(); {
			case (err != nil) != got.Results.Failed():
				tree.fail("has another verdict: kustomize says %.600v\n%s", err, summary(got, report.Error))
			case err != nil || strings.Contains(want, "app.kubernetes.io/managed-by: kustomize"):
			case printed(got) != want:
				tree.fail("differs\n%.3000s", cmp.Diff(want, printed(got)))
			case printed(own) != want:
				imitated++
			}
		})
		Expect(imitated).To(BeNumerically(">", 0), "no tree tells the two builds apart")
	})
})

// eachRandomTree writes trees to disk, each of which walks into up to so many topics of differences.
func eachRandomTree(mostTopics int, test func(*tree)) {
	scratch := GinkgoT().TempDir()
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		dir, err := os.MkdirTemp(scratch, "")
		must(err)
		defer func() { must(os.RemoveAll(dir)) }()
		tree := randomTree(t, dir, mostTopics)
		tree.writeTo(dir)
		if tree.commit != "" {
			commit(filepath.Join(dir, tree.commit))
		}
		test(tree)
	})
}

func (g *tree) laminate(options option.Options) *engine.Output {
	return g.laminateAs(engine.Laminate, options)
}

func (g *tree) laminateAs(tool engine.Tool, options option.Options) *engine.Output {
	network := &fetch.Network{}
	loader := source.NewLoader(source.Disk(g.dir), source.Options{Fetcher: network, Inflater: &helm.Inflater{Options: helm.Options{Enabled: true}, Network: network}})
	defer loader.Close()
	dir, err := loader.Root(g.root)
	must(err)
	input := engine.Input{Dir: dir, Controller: engine.Controller{Tool: tool}}
	return engine.Build(input, engine.Options{Options: options, Functions: &plugin.Runner{Enabled: true, Exec: true}})
}

// kustomize may change the files on disk, so it must come after laminate's builds.
func (g *tree) kustomize() (string, error) {
	for name, text := range g.files {
		if strings.Contains(text, createsAnchored) {
			files{name: strings.ReplaceAll(text, createsAnchored, "create: false")}.writeTo(g.dir)
		}
	}
	return kustomize(filepath.Join(g.dir, g.root), g.hasSchema)
}

func (g *tree) fail(format string, args ...any) {
	g.Fatalf("%s\nroot %s %s", g.files, g.root, fmt.Sprintf(format, args...))
}

func reports(output *engine.Output, code report.Code) bool {
	return slices.ContainsFunc(output.Results, func(r report.Result) bool { return r.Code == code })
}

// silenceKustomize keeps its deprecation warnings out of the test's output.
func silenceKustomize() {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	Expect(err).NotTo(HaveOccurred())
	stderr := os.Stderr
	os.Stderr = null
	log.SetOutput(io.Discard)
	DeferCleanup(func() error {
		os.Stderr = stderr
		return null.Close()
	})
}

func kustomize(root string, hasSchema bool) (output string, err error) {
	if hasSchema { // kustomize keeps its schema in a package variable
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	options.PluginConfig.FnpLoadingOptions.EnableExec = true
	options.PluginConfig.HelmConfig.Command = "helm"
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), root)
	if err != nil {
		return "", err
	}
	text, err := resources.AsYaml()
	return string(text), err
}

func commit(dir string) {
	script := "git init -q -b main && git add . && git -c user.name=test -c user.email=test@example.com commit -qm base"
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	must(cmd.Run())
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
