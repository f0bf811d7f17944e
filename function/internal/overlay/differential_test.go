package overlay_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/laminate-fn/laminate/function/internal/option"
	"github.com/laminate-fn/laminate/function/internal/overlay"
	"github.com/laminate-fn/laminate/function/internal/plugin"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/source/fetch"
	"github.com/laminate-fn/laminate/function/internal/source/helm"
)

// onlyKustomizeFails recognises the failures that laminate is meant to get past: docs/kustomize.md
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
	It("builds to kustomize's bytes, or fails as in kustomize", func() {
		silenceKustomize()
		scratch, built, total := GinkgoT().TempDir(), 0, 0
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			dir, err := os.MkdirTemp(scratch, "")
			must(err)
			defer func() { must(os.RemoveAll(dir)) }()
			tree := randomTree(t, dir)
			tree.writeTo(dir)
			if tree.commit != "" {
				commit(filepath.Join(dir, tree.commit))
			}

			want, err := kustomize(filepath.Join(dir, tree.root), tree.hasSchema)
			build := func(options option.Options) *overlay.Output {
				network := &fetch.Network{}
				loader := source.NewLoader(source.Disk(dir), source.Options{Fetcher: network, Inflater: &helm.Inflater{Options: helm.Options{Enabled: true}, Network: network}})
				return buildWith(loader, tree.root, overlay.Options{Options: options, Functions: &plugin.Runner{Enabled: true, Exec: true}})
			}
			got, byDefault := build(option.Options{FollowRenames: new(false)}), build(option.Options{})
			if err == nil && printed(byDefault) != want && !strings.Contains(summary(byDefault, report.Info), string(report.ReplacementFollowed)) {
				t.Fatalf("%s\nroot %s differs by default, and follows no rename\n%s%s", tree.files, tree.root, summary(byDefault, report.Error), cmp.Diff(want, printed(byDefault)))
			}
			switch total++; {
			case err == nil && printed(got) != want:
				t.Fatalf("%s\nroot %s\n%s%s", tree.files, tree.root, summary(got, report.Error), cmp.Diff(want, printed(got)))
			case err == nil:
				built++
			case !got.Results.Failed() && !onlyKustomizeFails(err, tree):
				t.Fatalf("%s\nroot %s builds, but kustomize says: %.600v", tree.files, tree.root, err)
			}
		})
		AddReportEntry("trees", fmt.Sprintf("%d of %d built", built, total))
		Expect(built).To(BeNumerically(">", total/3), "too few trees build for the comparison to mean much")
	})
})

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
