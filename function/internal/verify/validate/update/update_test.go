package update

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestUpdate(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "update")
}

func parse(text string) *node.Node {
	GinkgoHelper()
	docs, err := node.Parse(&report.File{Path: "test.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred(), text)
	return docs[0]
}

// refused takes the fields of both versions as one text, in which <old|new> marks each difference.
func refused(apiVersion, kind, fields string, release int) string {
	var texts [2]string
	for part := range strings.SplitSeq(fields, ">") {
		same, differing, _ := strings.Cut(part, "<")
		old, now, _ := strings.Cut(differing, "|")
		texts[0], texts[1] = texts[0]+same+old, texts[1]+same+now
	}
	object := func(text string) *node.Node {
		return parse(fmt.Sprintf("{apiVersion: %s, kind: %s, %s}", apiVersion, kind, text))
	}
	paths := RefusedFields(object(texts[0]), object(texts[1]), release)
	return strings.Join(collect.Map(paths, func(path []string) string { return strings.Join(path, ".") }), " ")
}

var _ = Describe("updates.txt", func() {
	text, err := os.ReadFile("testdata/updates.txt")
	It("is there", func() { Expect(err).NotTo(HaveOccurred()) })
	var apiVersion, kind string
	for line := range strings.Lines(string(text)) {
		fields, want, isUpdate := strings.Cut(strings.TrimSpace(line), " =")
		switch {
		case strings.HasPrefix(line, "#"):
		case isUpdate:
			apiVersion, kind := apiVersion, kind
			It(kind+" "+fields, func() {
				Expect(refused(apiVersion, kind, fields, 34)).To(Equal(strings.TrimSpace(want)))
			})
		default:
			apiVersion, kind, _ = strings.Cut(fields, " ")
		}
	}
})

var _ = It("lets a suspended Job's resources change from 1.36 on", func() {
	const fields = "spec: {suspend: true, template: {spec: {containers: [{resources: {limits: {cpu: <1|2>}}}]}}}"
	Expect(refused("batch/v1", "Job", fields, 35)).To(Equal("spec.template"))
	Expect(refused("batch/v1", "Job", fields, 36)).To(BeEmpty())
})

var _ = It("has rows only for kinds with a schema, and for their fields", func() {
	for name, fields := range immutableFields {
		group, kind, hasGroup := strings.Cut(name, "/")
		if !hasGroup {
			group, kind = "", name
		}
		found := schemaOf(resource.ID{GVK: schema.GVK{Group: group, Kind: kind}})
		for _, field := range fields {
			path := strings.SplitN(strings.TrimSuffix(field.path, ".*"), ".", 3)
			object := node.NewMap(report.Place{}).Put(node.NewString("a", report.Place{}), path...)
			Expect(found.Decode(object, builtin.WithDefaults).Get(path...)).NotTo(BeNil(), "%s of %s", field.path, name)
		}
	}
})
