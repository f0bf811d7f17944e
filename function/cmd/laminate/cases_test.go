package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"
)

// A case is a txtar of files and a transcript named "console". Its comment may have the lines
// "needs: PROGRAM...", "files: FOLDER", a folder of the repository to start from, and "binary: plain".
var _ = Describe("commands", func() {
	paths, _ := filepath.Glob(top + "/testdata/cli/*.txtar")
	for _, path := range paths {
		It(strings.TrimSuffix(filepath.Base(path), ".txtar"), func() { runCase(path) })
	}
})

func runCase(path string) {
	archive, err := txtar.ParseFile(path)
	Expect(err).NotTo(HaveOccurred())
	sh := newShell()
	for line := range strings.Lines(string(archive.Comment)) {
		switch word, rest, _ := strings.Cut(line, ":"); word {
		case "needs":
			if program := missing(strings.Fields(rest)); program != "" {
				Skip(program + " is not installed")
			}
		case "files":
			Expect(os.CopyFS(sh.dir, os.DirFS(filepath.Join(top, strings.TrimSpace(rest))))).To(Succeed())
		case "binary":
			Expect(strings.TrimSpace(rest)).To(Equal("plain"))
			sh.binary = plainBinary()
		}
	}
	at := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == "console" })
	Expect(at).NotTo(Equal(-1), "the case has no console")
	for _, file := range slices.Concat(archive.Files[:at], archive.Files[at+1:]) {
		sh.write(file.Name, file.Data)
	}

	want := string(archive.Files[at].Data)
	got := replay(want, sh.streamsApart)
	if updating {
		archive.Files[at].Data = []byte(got)
		Expect(os.WriteFile(path, txtar.Format(archive), 0o644)).To(Succeed())
		return
	}
	expectSame(got, want)
}

// streamsApart shows stdout, then stderr and the exit status if there are any.
func (s *shell) streamsApart(command string) string {
	var stdout, stderr bytes.Buffer
	s.run(command, &stdout, &stderr)
	shown := endLine(&stdout)
	if stderr.Len() > 0 {
		shown += "[stderr]\n" + endLine(&stderr)
	}
	if s.status != 0 {
		shown += fmt.Sprintf("[exit %d]\n", s.status)
	}
	return shown
}
