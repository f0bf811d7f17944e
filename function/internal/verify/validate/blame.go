package validate

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// blame is where a finding came into a resource.
type blame struct {
	// finding is as it stood after the step.
	finding *inspect.Finding
	// step is zero if the resource had the finding from the start.
	step  resource.Revision
	place report.Place
	// direct is set if the place has the finding's own field, and not one of its causes.
	direct bool
	// filledIn is set if the step put a value in place of a ${variable}.
	filledIn bool
}

// history finds the step that brought a finding in, by inspecting earlier revisions of a resource.
// That works alike for a bad value, a removed field, and two fields that no longer agree.
type history struct {
	revisions []resource.Revision
	check     inspector
	literal   bool
	findings  map[int][]*inspect.Finding // by revision
}

func newHistory(r *resource.Resource, check inspector, findings []*inspect.Finding) *history {
	revisions := r.Revisions
	if len(revisions) == 0 || revisions[len(revisions)-1].Root != r.Root() {
		revisions = append(slices.Clip(revisions), resource.Revision{Root: r.Root()})
	}
	known := map[int][]*inspect.Finding{len(revisions) - 1: findings}
	return &history{revisions: revisions, check: check, literal: r.Literal, findings: known}
}

func (h *history) blame(f *inspect.Finding) blame {
	if first := h.counterpart(f, 0); first != nil {
		return blame{finding: first, place: placeOf(first), direct: true}
	}
	without, with := 0, len(h.revisions)-1
	for with-without > 1 {
		middle := (without + with) / 2
		if earlier := h.counterpart(f, middle); earlier != nil {
			f, with = earlier, middle
		} else {
			without = middle
		}
	}
	b := blameStep(f, h.revisions[without].Root, h.revisions[with])
	was, missing := pathOf(f.At).Find(h.revisions[without].Root)
	b.filledIn = len(missing) == 0 && strings.Contains(was.Text(), "${") && was.Origin() == f.At.Node.Origin()
	return b
}

// counterpart returns the same finding in a revision, or nil.
func (h *history) counterpart(f *inspect.Finding, revision int) *inspect.Finding {
	findings, known := h.findings[revision]
	if !known {
		findings = h.check(inspect.Document{Root: h.revisions[revision].Root, Literal: h.literal})
		h.findings[revision] = findings
	}
	var found *inspect.Finding
	for _, earlier := range findings {
		if isSame(earlier, f) && (found == nil || earlier.At.Node.Origin() == f.At.Node.Origin()) {
			found = earlier
		}
	}
	return found
}

// isSame compares two findings by the origin of the entry that holds them, which stays as list
// items move. A bad value that has only gained a prefix or a suffix is still the same mistake.
func isSame(earlier, later *inspect.Finding) bool {
	aboutValue := later.Subject == inspect.WrongValue || later.Subject == inspect.WrongField && later.Undecodable
	return earlier.Problem == later.Problem && earlier.At.Key == later.At.Key &&
		earlier.At.Holder().Node.Origin() == later.At.Holder().Node.Origin() &&
		(!aboutValue || strings.Contains(later.At.Text(), earlier.At.Text()))
}

// placeOf returns where a finding's field is written, or the entry that lacks it.
func placeOf(f *inspect.Finding) report.Place {
	at := f.At
	if at.Node == nil {
		at = at.Holder()
	} else if at.Node.IsScalar() && (f.Subject == inspect.WrongValue || f.Undecodable && f.Subject != inspect.UnknownField) {
		return at.Node.Origin()
	}
	// A step that overwrites a value keeps its key, which then lies in another file or far away.
	if at.Parent != nil {
		if key := at.Parent.Node.Key(at.Key); key != nil && (f.Subject == inspect.UnknownField || isJustBefore(key, at.Node)) {
			return key.Origin()
		}
	}
	return at.Node.Origin()
}

func isJustBefore(key, value *node.Node) bool {
	const mostLines = 3
	lines := value.Origin().Line - key.Origin().Line
	return key.Origin().File == value.Origin().File && 0 <= lines && lines <= mostLines
}
