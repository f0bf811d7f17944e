package spelling

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestSpelling(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "spelling")
}

var _ = DescribeTable("a slip",
	func(key, known string, want bool) { Expect(isSlip(key, known)).To(Equal(want)) },
	Entry("has another case", "repoUrl", "repoURL", true),
	Entry("lacks a letter", "dependOn", "dependsOn", true),
	Entry("swaps letters", "pruen", "prune", true),
	Entry("has two wrong letters in a long word", "targetNamspase", "targetNamespace", true),
	Entry("is no plural", "sourceRefs", "sourceRef", false),
	Entry("is no other short word", "uri", "url", false),
	Entry("is no word with an ending", "serviceAccountNameOf", "serviceAccountName", false),
	Entry("is no other word", "prefix", "prune", false),
)

var _ = It("names only shapes that exist", func() {
	for _, shape := range specs {
		Expect(shapes).To(HaveKey(shape))
	}
	for shape := range shapes {
		for _, inner := range fieldsOf(shape) {
			Expect(inner == "" || shapes[inner] != "").To(BeTrue(), inner)
		}
	}
})

// Each real key was once new, so the keys that exist tell how often a new one would be taken for a slip.
var _ = It("would take few real keys for slips, if they were new", func() {
	var mistaken []string
	for shape := range shapes {
		for key := range fieldsOf(shape) {
			for known := range fieldsOf(shape) {
				if key != known && key+"s" != known && isSlip(key, known) {
					mistaken = append(mistaken, strings.Join([]string{key, known}, " for "))
				}
			}
		}
	}
	Expect(mistaken).To(ConsistOf("patch for path", "path for patch"))
})
