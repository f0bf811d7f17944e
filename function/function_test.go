package function_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function"
)

func TestFunction(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "function")
}

const patchedPackage = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
    labels: &labels {app: web}
    annotations:
      internal.config.kubernetes.io/path: web.yaml
      internal.config.kubernetes.io/id: "1"
  secrets: [*labels]
functionConfig:
  kind: Kustomization
  patches: [{path: patch.yaml}]
`

// reply is what the tests read of a ResourceList.
type reply struct {
	Items []struct {
		Metadata struct{ Annotations map[string]string }
		Patched  bool
	}
	Results fn.Results
}

var _ = DescribeTableSubtree("a processor", func(execute func(root string) (output string, ok bool)) {
	process := func(patched string) (got reply, ok bool) {
		root := GinkgoT().TempDir()
		patch := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: " + patched + "}\npatched: true\n"
		Expect(os.WriteFile(filepath.Join(root, "patch.yaml"), []byte(patch), 0o644)).To(Succeed())
		output, ok := execute(root)
		Expect(output).To(ContainSubstring("&labels"), "a source keeps its anchors")
		Expect(yaml.Unmarshal([]byte(output), &got)).To(Succeed())
		return got, ok
	}

	It("adds to a package, with files from its root", func() {
		got, ok := process("web")
		Expect(ok).To(BeTrue())
		Expect(got.Results).To(BeEmpty())
		Expect(got.Items).To(ConsistOf(
			And(HaveField("Patched", false), HaveField("Metadata.Annotations", HaveKeyWithValue(fn.PathAnnotation, "web.yaml"))),
			And(HaveField("Patched", true), HaveField("Metadata.Annotations", HaveKeyWithValue(fn.PathAnnotation, "rendered/default/serviceaccount_web.yaml"))),
		))
	})

	It("fails with a result and the items as they were", func() {
		got, ok := process("wbe")
		Expect(ok).To(BeFalse())
		Expect(got.Items).To(ConsistOf(HaveField("Patched", false)))
		Expect(got.Results).To(ConsistOf(And(
			HaveField("Severity", fn.Error), HaveField("File.Path", "patch.yaml"), HaveField("ResourceRef.Name", "wbe"),
			HaveField("Tags", And(HaveKeyWithValue("code", "patch-unmatched"), HaveKey("line"))),
		)))
	})
},
	Entry("for kyaml", func(root string) (string, bool) {
		var output strings.Builder
		err := framework.Execute(function.Processor{Root: root}, &kio.ByteReadWriter{Reader: strings.NewReader(patchedPackage), Writer: &output})
		return output.String(), err == nil
	}),
	Entry("on streams, as the binary runs it", func(root string) (string, bool) {
		var output strings.Builder
		err := function.Processor{Root: root}.Run(GinkgoT().Context(), strings.NewReader(patchedPackage), &output, GinkgoWriter)
		return output.String(), err == nil
	}),
	Entry("for the kpt SDK", func(root string) (string, bool) {
		output, err := fn.Run(function.Processor{Root: root}.ForKpt(), []byte(patchedPackage))
		return string(output), err == nil
	}),
)
