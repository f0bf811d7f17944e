package report_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

var _ = Describe("GitHub's limits", func() {
	// many returns warnings, and then one error.
	many := func(warnings int) report.Results {
		var results report.Results
		for range warnings {
			results = append(results, *report.Warnf(report.FileUnused, placeIn("a.yaml", "", 0, 0), "unused"))
		}
		return append(results, *report.Errorf(report.FileMissing, placeIn("b.yaml", "", 1, 1), "%s", strings.Repeat("long ", 20_000)))
	}

	It("leave ten annotations of a severity, errors first, and the rest in the log", func() {
		var out strings.Builder
		Expect(many(12).ForCodeHost("apps").WriteGitHub(&out)).To(Succeed())
		lines := strings.Split(out.String(), "\n")
		Expect(lines[0]).To(HavePrefix("::error title=file-missing,file=apps/b.yaml,"))
		Expect(len(lines[0])).To(BeNumerically("<", 4096))
		Expect(lines[1:11]).To(HaveEach(HavePrefix("::warning ")))
		Expect(lines[11:]).To(Equal([]string{
			"GitHub shows only 10 annotations of each severity, which leaves 2 warnings:",
			"warning[file-unused]: apps/a.yaml: unused",
			"warning[file-unused]: apps/a.yaml: unused",
			"",
		}))
	})

	It("leave 5,000 SARIF results, errors first, each with a line", func() {
		kept := many(5001).ForCodeScanning(".")
		Expect(kept).To(HaveLen(5000))
		Expect(kept[0].Severity).To(Equal(report.Error))
		Expect(kept[1].Place.String()).To(Equal("a.yaml:1"))
		Expect(kept[4999].Related).To(Equal([]report.Note{{Message: "GitHub keeps only 5000 results, so this file leaves out 2 warnings"}}))
	})
})

var _ = Describe("an ignore comment", func() {
	It("silences only its own line of a result that a log has folded", func() {
		file := &report.File{Path: "a.yaml", Text: []byte("a: 1 # laminate:ignore null-leaked\nb: 2\n")}
		var log report.Log
		for line := range int32(2) {
			log.Add(report.Warnf(report.NullLeaked, report.Place{File: file, Line: line + 1}, "the same").About(report.ResourceRef{Name: "a"}, ""))
		}
		Expect(log.Results()).To(HaveLen(1))
		Expect(report.Policy{}.Apply(log.Results())).To(ConsistOf(And(HaveField("Place.Line", int32(2)), HaveField("Related", BeEmpty()))))
	})
})
