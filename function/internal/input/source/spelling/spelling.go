// Package spelling finds the path that a misspelt one probably meant. The work for each path is
// bounded however large its folders are, so that thousands of missing files stay linear.
package spelling

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

const (
	// A misspelt name is compared with every name of a folder that has at most smallFolder.
	smallFolder = 32
	// In a larger folder it is compared with maxCandidates names, chosen from maxIndexHits entries of an index.
	maxCandidates = 8
	maxIndexHits  = 64
)

// Corrector corrects the paths of one file system, and lists each folder once. Its methods may run
// concurrently.
type Corrector struct {
	Exists func(name string) bool
	List   func(folder string) []string

	listings parallel.Memo[string, *listing]
	work     atomic.Int64
}

// Correct returns the path that exists once each missing element of name is respelt, or "".
func (c *Corrector) Correct(name string) string {
	found := "/"
	for element := range strings.SplitSeq(name[1:], "/") {
		if !c.Exists(path.Join(found, element)) {
			if element = report.Nearest(element, c.candidates(found, element)); element == "" {
				return ""
			}
		}
		found = path.Join(found, element)
	}
	if found == name {
		return ""
	}
	return found
}

// Respell makes Correct's changes to a name in the reference that led to it, and keeps the rest as
// it was written: "./bse/" becomes "./base/".
func Respell(ref, name, corrected string) string {
	elements, cancelled := strings.Split(filepath.ToSlash(ref), "/"), 0
	for i, element := range slices.Backward(elements) {
		switch {
		case element == "" || element == ".":
		case element == "..":
			cancelled++
		case cancelled > 0:
			cancelled--
		case element == path.Base(name):
			elements[i], name, corrected = path.Base(corrected), path.Dir(name), path.Dir(corrected)
		}
	}
	return strings.Join(elements, "/")
}

// Work counts the names that were indexed, looked up and compared.
func (c *Corrector) Work() int { return int(c.work.Load()) }

// listing is a folder's names. A long one has an index of the names that hold each trigram.
type listing struct {
	names     []string
	byTrigram map[string][]string
}

func (c *Corrector) listing(folder string) *listing {
	l, _ := c.listings.Get(folder, func() (*listing, error) {
		l := &listing{names: c.List(folder), byTrigram: map[string][]string{}}
		c.work.Add(int64(len(l.names)))
		if len(l.names) > smallFolder {
			for _, name := range l.names {
				for _, trigram := range trigrams(name) {
					l.byTrigram[trigram] = append(l.byTrigram[trigram], name)
				}
			}
		}
		return l, nil
	})
	return l
}

// candidates returns the names to compare with a misspelt one: all of a small folder, or those that
// share its rarest trigrams.
func (c *Corrector) candidates(folder, misspelt string) []string {
	l := c.listing(folder)
	names := l.names
	if len(names) > smallFolder {
		own := trigrams(misspelt)
		slices.SortStableFunc(own, func(a, b string) int { return len(l.byTrigram[a]) - len(l.byTrigram[b]) })
		score, hits := make(map[string]float64, maxIndexHits), 0
		for _, trigram := range own {
			holders := l.byTrigram[trigram]
			for _, name := range holders[:min(len(holders), maxIndexHits-hits)] {
				score[name] += 1 / float64(len(holders))
				hits++
			}
		}
		c.work.Add(int64(hits))
		names = slices.SortedFunc(maps.Keys(score), func(a, b string) int { return cmp.Or(cmp.Compare(score[b], score[a]), cmp.Compare(a, b)) })
		names = names[:min(len(names), maxCandidates)]
		slices.Sort(names)
	}
	c.work.Add(int64(len(names)))
	// A dangling symlink is listed, yet missing.
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == misspelt })
}

// trigrams returns each run of three bytes in a name, with its two ends marked and case ignored.
func trigrams(name string) []string {
	name = "//" + strings.ToLower(name) + "//"
	all := make([]string, len(name)-2)
	for i := range all {
		all[i] = name[i : i+3]
	}
	slices.Sort(all)
	return slices.Compact(all)
}
