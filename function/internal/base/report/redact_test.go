package report_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

var _ = DescribeTable("Secrets mask",
	func(text, want string) {
		var secrets report.Secrets
		secrets.Add("ab12", "cd3", "hunter2")
		Expect(secrets.Mask(text)).To(Equal(want))
	},
	Entry("a long value anywhere", "xhunter2x", "x(masked)x"),
	Entry("a short value as a word", "pin ab12.", "pin (masked)."),
	Entry("no short value inside another word", "ab12x xcd3 ab12cd3x", "ab12x xcd3 ab12cd3x"),
	Entry("short values run together", "key cd3ab12cd3!", "key (masked)!"),
	Entry("short values beside a long one", "ab12hunter2cd3", "(masked)(masked)"),
)
