package report_test

import (
	"os"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/report"
)

var _ = Describe("Codes", func() {
	It("lists each code that is declared", func() {
		text, err := os.ReadFile("code.go")
		Expect(err).NotTo(HaveOccurred())
		var declared []report.Code
		for _, match := range regexp.MustCompile(`Code = "(.*)"`).FindAllSubmatch(text, -1) {
			declared = append(declared, report.Code(match[1]))
		}
		Expect(report.Codes()).To(ConsistOf(declared))
	})
})
