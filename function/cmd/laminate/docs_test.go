package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// docs/contributing.md describes how a page marks its examples.
var _ = Describe("the examples in", func() {
	for _, path := range pages() {
		It(filepath.Base(path), func() {
			want, err := os.ReadFile(path)
			Expect(err).NotTo(HaveOccurred())
			reader := pageReader{shell: newShell()}
			got := reader.follow(string(want))
			if !updating {
				expectSame(got, string(want))
			} else if got != string(want) {
				Expect(os.WriteFile(path, []byte(got), 0o644)).To(Succeed())
			}
			if reader.lacked != "" {
				Skip("the other examples hold, but some need " + reader.lacked + ", which is not installed")
			}
		})
	}
})

// pages returns the README and the pages of the manual.
func pages() []string {
	paths, _ := doublestar.FilepathGlob(top + "/{README.md,docs/**/*.md}")
	return paths
}

var (
	fileTitle = regexp.MustCompile("^`([^` ]+)`:$")
	directive = regexp.MustCompile(`^<!-- example: (\w+) ?(.*?) -->$`)
	fenceOpen = regexp.MustCompile("^(```+)(.*)$")
)

// pageReader does what a page shows, from top to bottom.
type pageReader struct {
	shell  *shell
	title  string   // names the file that the next block holds
	needs  []string // the programs that the next console block runs
	lacked string
}

// follow returns the page with the output that its commands really give.
func (r *pageReader) follow(page string) string {
	var fresh strings.Builder
	for page != "" {
		var line string
		line, page, _ = strings.Cut(page, "\n")
		fresh.WriteString(line + "\n")
		Expect(line).NotTo(MatchRegexp("^\\s+```console"), "an indented console block would not be run")
		fence := fenceOpen.FindStringSubmatch(line)
		if fence == nil {
			r.prose(line)
			continue
		}
		end := strings.Index("\n"+page, "\n"+fence[1]+"\n")
		Expect(end).NotTo(Equal(-1), "a block is not closed")
		fresh.WriteString(r.block(fence[2], page[:end]) + fence[1] + "\n")
		page = page[end+len(fence[1])+1:]
	}
	return fresh.String()
}

func (r *pageReader) prose(line string) {
	if line != "" {
		r.title = ""
	}
	if title := fileTitle.FindStringSubmatch(line); title != nil {
		r.title = title[1]
	}
	if words := directive.FindStringSubmatch(line); words != nil {
		r.obey(words[1], words[2])
	}
}

func (r *pageReader) obey(word, rest string) {
	switch word {
	case "new":
		r.shell = newShell()
	case "in":
		r.shell = newShell()
		Expect(os.CopyFS(r.shell.dir, os.DirFS(filepath.Join(top, rest)))).To(Succeed())
	case "run":
		if missing(r.needs) == "" {
			output := r.shell.asOnTerminal(rest)
			Expect(r.shell.status).To(BeZero(), output)
		}
	case "needs":
		r.needs = strings.Fields(rest)
	default:
		Fail("unknown directive: " + word)
	}
}

func (r *pageReader) block(language, text string) string {
	if r.title != "" {
		r.shell.write(r.title, []byte(text))
		r.title = ""
	}
	if language != "console" {
		return text
	}
	program := missing(r.needs)
	if r.needs = nil; program != "" {
		r.lacked = program
		return text
	}
	Expect(text).To(HavePrefix("$ "), "a console block starts with a command")
	return replay(text, r.shell.asOnTerminal)
}

func (s *shell) asOnTerminal(command string) string {
	var output bytes.Buffer
	s.run(command, &output, &output)
	return endLine(&output)
}
