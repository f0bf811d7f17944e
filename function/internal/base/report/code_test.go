package report_test

import (
	"os"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// codesIn returns what a pattern's group matches in a file.
func codesIn(pattern, path string) (codes []report.Code) {
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		codes = append(codes, report.Code(match[1]))
	}
	return codes
}

var _ = Describe("Codes", func() {
	It("lists each code that is declared", func() {
		Expect(report.Codes()).To(ConsistOf(codesIn(`Code = "(.*)"`, "code.go")))
	})

	It("has each in the manual, with a severity, a cause and a cure", func() {
		row := "(?m)^\\| `([a-z-]+)` \\| (?:error|warning|info)[^|]* \\| [^|]+ \\| [^|]+ \\|$"
		Expect(codesIn(row, "../../../../docs/reference/results.md")).To(ConsistOf(report.Codes()))
		for _, code := range report.Codes() {
			Expect(code.Cases()).NotTo(BeEmpty(), string(code))
			Expect(code.Cases()).NotTo(ContainElement(HaveField("Cure", ContainSubstring("]("))))
		}
	})

	It("takes a code's cases from its row and those below it", func() {
		Expect(report.PatchUnmatched.Cases()).To(HaveExactElements(
			And(HaveField("Severity", "error"), HaveField("Cause", ContainSubstring(", finds no resource"))),
			And(HaveField("Severity", "warning"), HaveField("Cure", HaveSuffix("remove the entry"))),
		))
	})
})
