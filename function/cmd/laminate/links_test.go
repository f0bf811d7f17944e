package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^````.*?^````$|^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
	distFiles   = regexp.MustCompile(`(?m)^DIST_FILES := (.*)$`)
)

var _ = Describe("the links in", func() {
	for _, page := range pages() {
		It(filepath.Base(page), func() {
			var faults []string
			for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(proseOf(page), ""), -1) {
				if fault := faultOfLink(page, match[1]); fault != "" {
					faults = append(faults, match[1]+": "+fault)
				}
			}
			Expect(faults).To(BeEmpty())
		})
	}
})

// faultOfLink says why a link on the page cannot be followed, or returns "".
func faultOfLink(page, target string) string {
	if strings.Contains(target, "://") {
		return ""
	}
	relative, anchor, hasAnchor := strings.Cut(target, "#")
	path := page
	if relative != "" {
		path = filepath.Join(filepath.Dir(page), relative)
	}
	if _, err := os.Stat(path); err != nil {
		return "no such file"
	}
	if isInArchive(page) && !isInArchive(path) {
		return "the archive of make dist lacks that file"
	}
	if hasAnchor && !slices.Contains(anchorsOf(path), anchor) {
		return "no such heading"
	}
	return ""
}

func isInArchive(path string) bool {
	makefile, err := os.ReadFile(filepath.Join(top, "Makefile"))
	Expect(err).NotTo(HaveOccurred())
	list := distFiles.FindSubmatch(makefile)
	Expect(list).NotTo(BeNil(), "the Makefile sets DIST_FILES")
	return slices.ContainsFunc(strings.Fields(string(list[1])), func(entry string) bool {
		below, err := filepath.Rel(filepath.Join(top, entry), path)
		return err == nil && filepath.IsLocal(below)
	})
}

// anchorsOf returns the anchors that GitHub gives the page's headings.
func anchorsOf(page string) []string {
	var anchors []string
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(proseOf(page), -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		if seen[name] > 0 {
			anchor += "-" + strconv.Itoa(seen[name])
		}
		seen[name]++
		anchors = append(anchors, anchor)
	}
	return anchors
}

// proseOf returns the page without its blocks of code.
func proseOf(page string) string {
	text, err := os.ReadFile(page)
	Expect(err).NotTo(HaveOccurred())
	return codeBlock.ReplaceAllString(string(text), "")
}
