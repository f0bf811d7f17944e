package report_test

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

func placeIn(path, text string, line, column int32) report.Place {
	return report.Place{File: &report.File{Path: path, Text: []byte(text)}, Line: line, Column: column}
}

func textOf(results ...*report.Result) string {
	var list report.Results
	for _, r := range results {
		list = append(list, *r)
	}
	var out strings.Builder
	Expect(list.WriteText(&out, report.Palette{})).To(Succeed())
	return out.String()
}

// unmatched has every part that a result can have.
func unmatched() *report.Result {
	at := placeIn("prod/patch.yaml", "kind: Deployment\nmetadata:\n  name: wbe # typo\n", 3, 9)
	return report.Errorf(report.PatchUnmatched, at, "no Deployment is called wbe").
		About(report.ResourceRef{APIVersion: "apps/v1", Kind: "Deployment", Name: "wbe"}, "metadata.name").
		Notef(placeIn("base/web.yaml", "", 4, 9), "the nearest is web").
		Notef(report.Place{}, "the build has 2 Deployments").
		Suggestf("write name: web")
}

func inItem() report.Place {
	at := placeIn("base/kustomization.yaml", "a line of stdin\n", 1, 1)
	at.File.Item = &report.Item{Index: 0, FieldAt: func(int, int) string { return "patches[0].path" }}
	return at
}

var _ = Describe("text", func() {
	It("shows each part of a result, and parts results by an empty line", func() {
		Expect(textOf(unmatched(), report.Infof(report.FileCarried, report.Place{}, "no place"))).To(Equal(`error[patch-unmatched]: no Deployment is called wbe
 --> prod/patch.yaml:3, in metadata.name
3 |   name: wbe # typo
  |         ^^^
  = note: base/web.yaml:4: the nearest is web
  = note: the build has 2 Deployments
  = help: write name: web

info[file-carried]: no place
`))
	})

	It("colours only on request, and changes nothing else", func() {
		var out strings.Builder
		Expect(report.Results{*unmatched()}.WriteText(&out, report.Palette{Colored: true})).To(Succeed())
		Expect(out.String()).To(HavePrefix("\x1b[1;31merror[patch-unmatched]\x1b[0m: "))
		Expect(regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(out.String(), "")).To(Equal(textOf(unmatched())))
	})

	DescribeTable("marks a token",
		func(line string, column int, shown, marker string) {
			lines := strings.Split(textOf(report.Warnf(report.SpecInvalid, placeIn("f", line, 1, int32(column)), "m")), "\n")
			Expect(lines[2:4]).To(Equal([]string{"1 | " + shown, "  | " + marker}))
		},
		Entry("a key", "a: b", 1, "a: b", "^"),
		Entry("a value with a colon", "a: b:c d", 4, "a: b:c d", "   ^^^^^"),
		Entry("in quotes", `a: "b: \"c" # d`, 4, `a: "b: \"c" # d`, "   ^^^^^^^^"),
		Entry("in a flow map", "{a: bc, d: e}", 5, "{a: bc, d: e}", "    ^^"),
		Entry("the line, with no column", "  a: b  \r\n", 0, "  a: b", "  ^^^^"),
		Entry("the line, for a column past its end", "a: b", 9, "a: b", "^^^^"),
		Entry("after wide characters", "名前: é", 5, "名前: é", "      ^"),
		Entry("after a tab", "\ta: b", 2, `\ta: b`, "  ^"),
		Entry("far into a long line", strings.Repeat("x", 500)+" y: "+strings.Repeat("z", 500), 502,
			"..."+strings.Repeat("x", 59)+" y: "+strings.Repeat("z", 57)+"...", strings.Repeat(" ", 63)+"^"),
	)

	DescribeTable("shows no source",
		func(at report.Place, kind, where string) {
			result := report.Errorf(report.SpecInvalid, at, "m").About(report.ResourceRef{Kind: kind}, "")
			Expect(textOf(result)).To(Equal("error[spec-invalid]: m\n --> " + where + "\n"))
		},
		Entry("for an item", inItem(), "", "base/kustomization.yaml (document 0, patches[0].path)"),
		Entry("for a Secret", placeIn("f", "password: hunter2", 1, 1), "Secret", "f:1"),
		Entry("without a line", placeIn("f", "a: b", 0, 0), "", "f"),
		Entry("past the end of the file", placeIn("f", "a: b\n", 3, 1), "", "f:3"),
	)

	DescribeTable("shows no concealed line",
		func(lineBreak string) {
			at := placeIn("f", "a: b"+lineBreak+"c: d\npassword: hunter2\n", 3, 1)
			at.File.Conceal(3, 3)
			before := at
			before.Line = 2
			Expect(textOf(report.Errorf(report.SpecInvalid, at, "m"), report.Errorf(report.SpecInvalid, before, "m"))).
				To(And(ContainSubstring("2 | c: d\n"), Not(ContainSubstring("hunter2"))))
		},
		Entry("after LF", "\n"), Entry("after CRLF", "\r\n"), Entry("after CR", "\r"), Entry("after a line separator", "\u2028"),
	)

	It("lets no text act on a terminal or a CI runner", func() {
		const text = "\x1b[2J\u202e\xff##[error]\r\n  ::error::x\rz"
		result := report.Errorf(report.HelmFailed, placeIn(text, "::\x07", 1, 1), text).Notef(report.Place{}, text)
		Expect(textOf(result)).To(Equal(`error[helm-failed]: \x1b[2J\u202e\xff##\[error]
  |     ::error::x\rz
 --> \x1b[2J\u202e\xff##\[error]\r\n  ::error::x\rz:1
1 | ::\a
  | ^^^^
  = note: \x1b[2J\u202e\xff##\[error]
  |     ::error::x\rz
`))
		Expect(report.PrintableLine("  ::warning::x")).To(Equal(`  \::warning::x`))
		Expect(report.PrintableLine("host: ::1")).To(Equal("host: ::1"))
	})
})
