package helm

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHelm(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "helm")
}

var _ = DescribeTable("a .helmignore file ignores a file, a folder, both or neither",
	func(text, ref string, asFile, asFolder bool) {
		rules := parseIgnoreRules(text)
		Expect([]bool{rules.ignores(ref, false), rules.ignores(ref, true)}).To(Equal([]bool{asFile, asFolder}))
	},
	Entry("by its last element", "*.bak", "files/a.bak", true, true),
	Entry("as a folder alone", ".venv/", "tools/.venv", false, true),
	Entry("by its whole path", "files/*.md", "files/a.md", true, true),
	Entry("but not deeper than the pattern", "files/*.md", "charts/db/files/a.md", false, false),
	Entry("at the top alone", "/notes", "files/notes", false, false),
	Entry("if a negated rule does not match", "!*.yaml", "notes", true, true),
	Entry("even if a later negated rule matches", "a.yaml\n!*.yaml", "a.yaml", true, true),
	Entry("as a file, under a negated rule for folders", "!files/", "files", true, false),
	Entry("if it is hidden in templates", "", "templates/.a.yaml.swp", true, true),
	Entry("with a byte order mark, spaces and CRLF", "\ufeff notes \r\n", "notes", true, true),
	Entry("but not by a comment", "#notes", "#notes", false, false),
	Entry("nor by a malformed pattern", "![", "notes", false, false),
	Entry("and never the default values", "*", "values.yaml", false, false),
)

// FuzzIgnoreRules checks that line ends change nothing, and that a further rule never ignores less.
func FuzzIgnoreRules(f *testing.F) {
	f.Add("# notes\n.venv/\n/a/*.md\n![a-z]*\n", "a/b.md")
	f.Add("!\n/\n\\", "templates/.a")
	f.Fuzz(func(t *testing.T, text, ref string) {
		ignored := parseIgnoreRules(text).ignores(ref, true)
		if parseIgnoreRules(strings.ReplaceAll(text, "\n", "\r\n")).ignores(ref, true) != ignored {
			t.Error("CRLF changes the answer")
		}
		if ignored && !parseIgnoreRules(text+"\n!a").ignores(ref, true) {
			t.Error("a further rule undoes an earlier one")
		}
	})
}
