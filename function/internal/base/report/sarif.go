package report

import (
	"io"
	"net/url"
	"slices"
	"strings"
)

// The part of SARIF 2.1.0 that results need.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules,omitempty"`
	}
	sarifRule struct {
		ID Code `json:"id"`
	}
	sarifResult struct {
		RuleID           Code            `json:"ruleId"`
		Level            string          `json:"level"`
		Message          sarifMessage    `json:"message"`
		Locations        []sarifLocation `json:"locations,omitempty"`
		RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
		Fixes            []sarifFix      `json:"fixes,omitempty"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Message sarifMessage `json:"message,omitzero"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

// WriteSARIF prints the results as a SARIF 2.1.0 log from the given version of laminate.
func (rs Results) WriteSARIF(w io.Writer, version string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: make([]sarifResult, len(rs))}
	driver := sarifDriver{Name: "laminate", Version: version}
	lines := excerpts{}
	for i := range rs {
		run.Results[i] = rs[i].sarif()
		run.Results[i].Fixes = rs[i].sarifFixes(lines)
		if rule := (sarifRule{ID: rs[i].Code}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
	}
	run.Tool.Driver = driver
	return EncodeJSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func (r *Result) sarif() sarifResult {
	result := sarifResult{
		RuleID:  r.Code,
		Level:   [...]string{Info: "note", Warning: "warning", Error: "error"}[r.Severity],
		Message: sarifText(r.annotation()),
	}
	if at := r.Place.inRepository(); at != nil {
		result.Locations = []sarifLocation{at.sarif()}
	}
	for i, note := range r.Related {
		if at := note.Place.inRepository(); at != nil {
			related := at.sarif()
			related.ID, related.Message = i+1, sarifText(Printable(note.Message))
			result.RelatedLocations = append(result.RelatedLocations, related)
		}
	}
	return result
}

// sarifText keeps a user's "[text](target)" from becoming a link.
func sarifText(text string) sarifMessage {
	return sarifMessage{Text: strings.ReplaceAll(text, "](", `\](`)}
}

func (l *Location) sarif() sarifLocation {
	var location sarifLocation
	location.Physical.Artifact = artifactAt(l.File)
	if l.Line > 0 {
		location.Physical.Region = sarifRegion{StartLine: l.Line, StartColumn: l.Column}
	}
	return location
}

func artifactAt(path string) sarifArtifact {
	return sarifArtifact{URI: (&url.URL{Path: path}).String()}
}
