package inspect

import (
	"fmt"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Subject says which part of a field a finding is about.
type Subject uint8

// The subjects.
const (
	// WrongValue is a value that is present, and may be quoted in the message.
	WrongValue Subject = iota
	// WrongField is a field that is wrong as a whole, or in its key.
	WrongField
	// UnknownField is a key that the schema does not have.
	UnknownField
	// MissingField is a field that is absent, null or empty.
	MissingField
	// TooCostly is a whole resource whose check was given up. It is the only finding.
	TooCostly
	// BrokenRule is a rule for which the server refuses the resource's CRD. At is the rule, not a field.
	BrokenRule
)

// Finding is one reason for which the server would refuse a resource.
type Finding struct {
	At      *Value
	Subject Subject
	// Problem goes on from the field's path, as in "must be at most 30". It does not quote the value.
	Problem string
	// Causes are the other fields that the finding depends on. A change to any may be to blame.
	Causes []*Value
	// Related are further fields that may be to blame, but in which a placeholder changes nothing.
	Related []*Value
	// Proposed is the key or value that was probably meant, and Suggestion any other way out.
	Proposed, Suggestion string
	// Schema says where the schema is from, unless it is built in or in the resource's own build.
	Schema *report.Note
	// Undecodable marks a fault of shape, which the server meets before it applies any rule.
	Undecodable bool
	// MayBeNewer marks what the tables lack, when the target is a later release than theirs.
	MayBeNewer bool

	waived bool
}

func (v *Value) add(subject Subject, format string, args ...any) *Finding {
	finding := &Finding{At: v, Subject: subject, Problem: fmt.Sprintf(format, args...)}
	*v.findings = append(*v.findings, finding)
	return finding
}

// Reject finds fault with a value. One that is absent is reported as missing.
func (v *Value) Reject(format string, args ...any) *Finding {
	if !v.IsSet() {
		return v.add(MissingField, "is missing, but "+format, args...)
	}
	return v.add(WrongValue, format, args...)
}

// RejectField finds fault with a field's presence or its key.
func (v *Value) RejectField(format string, args ...any) *Finding {
	return v.add(WrongField, format, args...)
}

// Missing reports a field that must have a value. The reason may be empty.
func (v *Value) Missing(reason string) *Finding {
	state := "is missing"
	if v.IsSet() {
		state = "is empty"
	}
	if reason != "" {
		state += ", but " + reason
	}
	return v.add(MissingField, "%s", state)
}

// Because adds causes. A check that passed returns a nil finding, which this accepts.
func (f *Finding) Because(causes ...*Value) *Finding {
	if f != nil {
		f.Causes = append(f.Causes, causes...)
	}
	return f
}

// Waive takes back what rules have found in a field, for one that the server overwrites or ignores.
func (v *Value) Waive() {
	if v.Node == nil {
		return
	}
	for _, finding := range *v.findings {
		for at := finding.At; at != nil && !finding.Undecodable; at = at.Parent {
			finding.waived = finding.waived || at.Node == v.Node && at.Parent.Node == v.Parent.Node
		}
	}
}

// Passes reports whether a check finds nothing in a value, and keeps none of its findings.
func (v *Value) Passes(check func(*Value)) bool {
	apart := *v
	apart.findings = new([]*Finding)
	check(&apart)
	return len(*apart.findings) == 0
}

// Findings returns what was found in the whole resource, less what depends on a placeholder and
// what merely follows from another finding.
func (v *Value) Findings() []*Finding {
	if len(*v.findings) == 0 {
		return nil
	}
	misplaced := map[string]bool{}
	for _, f := range *v.findings {
		if f.Subject == UnknownField && !f.MayBeNewer {
			misplaced[f.At.Key], misplaced[f.Proposed] = true, true
		}
	}
	var kept []*Finding
	seen, placeholders := map[location]bool{}, placeholderCache{}
	for _, f := range *v.findings {
		at := f.At.outermostAbsent()
		if f.waived || seen[at.location()] || f.Subject == MissingField && at.Key != "" && misplaced[at.Key] || placeholders.affect(f) {
			continue
		}
		seen[at.location()] = true
		kept = append(kept, f)
	}
	return kept
}
