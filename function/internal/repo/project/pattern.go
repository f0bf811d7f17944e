package project

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Pattern is a glob in which ** stands for any number of folders.
type Pattern struct {
	// At is where the pattern was written, if it is in a file.
	At report.Place

	text string
	glob pattern.Glob
	// workDir is the path from the folder that the pattern starts at down to the working directory.
	workDir string
}

// NewPattern reads a pattern that starts at the working directory, or at the folder from which the
// path workDir leads down to it.
func NewPattern(text, workDir string) (Pattern, error) {
	glob, err := pattern.ParseGlob(path.Clean(text))
	if errors.Is(err, pattern.ErrTooLarge) {
		return Pattern{}, err
	}
	if text == "" || err != nil {
		return Pattern{}, fmt.Errorf("%q is not a valid glob", text)
	}
	if fspath.IsAbsolute(text) {
		return Pattern{}, fmt.Errorf("a glob cannot be an absolute path")
	}
	return Pattern{text: path.Clean(text), glob: glob, workDir: workDir}, nil
}

func (p Pattern) String() string { return p.text }

// Root returns the deepest folder that holds every match, as results show it.
func (p Pattern) Root() string {
	folder, _ := doublestar.SplitPattern(p.text)
	return fspath.Relative(path.Join("/", p.workDir), path.Join("/", folder))
}

// Names reports whether the pattern matches this very path. One that ends in ** names no path:
// it says only where to look.
func (p Pattern) Names(name string) bool {
	return !strings.HasSuffix(p.text, "**") && p.matches(path.Join(p.workDir, name))
}

// Covers reports whether the pattern matches a path or a folder above it.
func (p Pattern) Covers(name string) bool {
	for name = path.Join(p.workDir, name); !p.matches(name); name = path.Dir(name) {
		if name == "." || name == "/" || path.Base(name) == ".." {
			return false
		}
	}
	return true
}

// matches keeps a wildcard from standing for "." or "..", which are not names of folders.
func (p Pattern) matches(name string) bool {
	if name == "." {
		return p.text == "." || p.text == "**"
	}
	return strings.Count(name+"/", "../") == strings.Count(p.text+"/", "../") && p.glob.Matches(name)
}

// Patterns is several patterns, of which any may match.
type Patterns []Pattern

// Covers reports whether any pattern covers a path.
func (s Patterns) Covers(name string) bool {
	return slices.ContainsFunc(s, func(p Pattern) bool { return p.Covers(name) })
}
