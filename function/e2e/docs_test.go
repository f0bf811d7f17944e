//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"
)

var (
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	fileBlock    = regexp.MustCompile("(?s)\n`([^` ]+)`:\n\n```\\w*\n(.*?\n)```\n")
	consoleBlock = regexp.MustCompile("(?s)\n```console\n(.*?\n)```\n")
	hiddenStep   = regexp.MustCompile(`<!-- example: run (.*) -->`)
)

// `make test` replays these pages once, with exec. Here each example is run twice, and with the
// container too. Its last command must print the same as on the page.
var _ = Describe("the documented example", func() {
	pages := []string{
		"reference/function.md", "guides/kpt.md", "guides/kpt-edit.md", "guides/kpt-adopt.md",
		"guides/kustomize-plugin.md", "guides/ci.md",
	}
	for _, name := range pages {
		page, err := os.ReadFile(filepath.Join(top, "docs", name))
		Expect(err).NotTo(HaveOccurred())
		examples := strings.Split(string(page), "<!-- example: new -->")
		for i, example := range examples[1:] {
			headings := heading.FindAllStringSubmatch(examples[i], -1)
			for _, r := range runtimes {
				if r == asExec || r.adapt(example) != example {
					It(name+", "+headings[len(headings)-1][1]+", holds with "+string(r), func() { runExample(r, example) })
				}
			}
		}
	}
})

func runExample(r runtime, example string) {
	var files []txtar.File
	for _, block := range fileBlock.FindAllStringSubmatch(example, -1) {
		files = append(files, txtar.File{Name: block[1], Data: []byte(block[2])})
	}
	var script, shown string
	for _, step := range hiddenStep.FindAllStringSubmatch(example, -1) {
		script += step[1] + "\n"
	}
	for _, block := range consoleBlock.FindAllStringSubmatch(example, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				script, shown = script+"echo ::last\n"+command, ""
			} else if strings.TrimSpace(line) == "..." {
				shown += "(?s:.*)"
			} else {
				shown += regexp.QuoteMeta(line)
			}
		}
	}
	Expect(shown).NotTo(BeEmpty(), "an example ends by showing its outcome")
	outputs := strings.Split(newWorkspace(r, files).runTwice("set +x; exec 2>&1\n"+script), "::last\n")
	Expect(outputs[len(outputs)-1]).To(MatchRegexp("^" + shown + "$"))
}
