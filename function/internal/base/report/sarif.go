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
		ID               Code         `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
		FullDescription  sarifMessage `json:"fullDescription"`
		Help             sarifMessage `json:"help"`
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
		if !slices.ContainsFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == rs[i].Code }) {
			driver.Rules = append(driver.Rules, rs[i].Code.sarif())
		}
	}
	run.Tool.Driver = driver
	return EncodeJSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

// sarif describes a rule. Code scanning takes the short description as the title of each alert, so
// it must fit all the code's causes.
func (c Code) sarif() sarifRule {
	var causes, help []string
	for _, one := range c.Cases() {
		causes, help = append(causes, one.Cause+"."), append(help, "Cause: "+one.Cause+".\nCure: "+one.Cure+".")
	}
	const longest = 1000 // GitHub takes 1,024 characters
	for len(causes) > 1 && len(strings.Join(causes, " ")) > longest {
		causes = causes[:len(causes)-1]
	}
	title := strings.ReplaceAll(string(c), "-", " ")
	return sarifRule{
		ID:               c,
		ShortDescription: sarifText(title),
		FullDescription:  sarifText(strings.Join(causes, " ")),
		Help:             sarifText(strings.Join(help, "\n\n")),
	}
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
