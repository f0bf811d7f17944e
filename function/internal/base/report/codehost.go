package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// GitHub's limits on a SARIF file. It keeps no more than these, and refuses a file with five times
// the results or ten times the locations.
const (
	maxSARIFResults   = 5000
	maxSARIFLocations = 100
)

// maxAnnotationBytes bounds a message, which may hold a program's whole complaint. With it, the most
// results still fit the 10 MB that GitHub allows a compressed SARIF file.
const maxAnnotationBytes = 4000

// IsLocal reports whether a place is in a file of this machine, and not in a remote layer or in a
// program's output.
func (p Place) IsLocal() bool {
	return p.File != nil && !p.File.Printed && !strings.Contains(p.File.Path, "//")
}

// inRepository returns the place if a code host can show it.
func (p Place) inRepository() *Location {
	if !p.IsLocal() {
		return nil
	}
	return p.Location()
}

// ForCodeHost returns the results as a code host needs them: errors first, with paths that start at
// the top of the repository, and each from a file outside it moved to the line that includes that
// file. workDir is the path from the top to the working directory.
func (rs Results) ForCodeHost(workDir string) Results {
	renamed := map[*File]*File{}
	fromTop := func(at Place) Place {
		if at.IsLocal() {
			if renamed[at.File] == nil {
				renamed[at.File] = at.File.withPath(path.Join(workDir, at.File.Path))
			}
			at.File = renamed[at.File]
		}
		return at
	}
	moved := slices.SortedStableFunc(slices.Values(rs), func(a, b Result) int { return cmp.Compare(b.Severity, a.Severity) })
	for i := range moved {
		r := &moved[i]
		r.Related, r.Proposals = slices.Clone(r.Related), slices.Clone(r.Proposals)
		if r.IncludedAt.IsLocal() {
			// A correction cannot be applied to a file that the repository does not have.
			r.Message, r.Place, r.Suggestion, r.Proposals = r.Error(), r.IncludedAt, r.Help(), nil
		}
		r.Place = fromTop(r.Place)
		for j, note := range r.Related {
			if r.Related[j].Place = fromTop(note.Place); strings.HasPrefix(r.Related[j].Place.Path(), "../") {
				r.Related[j] = Note{Message: note.String()} // it is outside the repository
			}
		}
		for j := range r.Proposals {
			r.Proposals[j].At = fromTop(r.Proposals[j].At)
		}
	}
	return moved
}

// ForCodeScanning is ForCodeHost for a SARIF file, which GitHub refuses unless every result has a
// location and all are within its limits. The last result tells of any that are left out.
func (rs Results) ForCodeScanning(workDir string) Results {
	all := rs.ForCodeHost(workDir)
	kept := all[:min(len(all), maxSARIFResults)]
	for i := range kept {
		r := &kept[i]
		if !r.Place.IsLocal() { // it concerns no one file, or comes from an overlay that is itself remote
			r.Message, r.Place = r.Error(), InFile(path.Clean(workDir))
		}
		r.Place.Line = max(r.Place.Line, 1)
		r.Related = r.Related[:min(len(r.Related), maxSARIFLocations-1)]
	}
	if rest := all[len(kept):]; len(rest) > 0 {
		kept[len(kept)-1].Notef(Place{}, "GitHub keeps only %d results, so this file leaves out %s", maxSARIFResults, rest.Summary())
	}
	return kept
}

// annotation is all that a result has to say, in Printable lines. It leaves out the result's own
// place where a code host shows that itself.
func (r *Result) annotation() string {
	text := r.Error()
	if r.Place.IsLocal() {
		text = r.Message
	}
	for _, note := range r.Related {
		text += "\nnote: " + note.String()
	}
	if help := r.Help(); help != "" {
		text += "\nhelp: " + help
	}
	lines := collect.Map(strings.Split(text, "\n"), Printable)
	if text = strings.Join(lines, "\n"); len(text) > maxAnnotationBytes {
		return strings.ToValidUTF8(text[:maxAnnotationBytes], "") + "..."
	}
	return text
}
