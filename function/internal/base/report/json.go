package report

import "github.com/laminate-fn/laminate/function/internal/base/collect"

// Location is a Place in JSON. An item has a document and a field where a file has a line.
type Location struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Document *int   `json:"document,omitempty"`
	Field    string `json:"field,omitempty"`
}

// Location returns the place's JSON form, or nil if it has no file.
func (p Place) Location() *Location {
	if p.File == nil {
		return nil
	}
	item := p.File.Item
	if item == nil {
		return &Location{File: p.File.Path, Line: int(p.Line), Column: int(p.Column)}
	}
	location := &Location{File: p.File.Path, Document: &item.Index}
	if item.FieldAt != nil {
		location.Field = item.FieldAt(int(p.Line), int(p.Column))
	}
	return location
}

// JSONResult is a Result in JSON.
type JSONResult struct {
	Severity   string      `json:"severity"`
	Code       Code        `json:"code"`
	Message    string      `json:"message"`
	Location   *Location   `json:"location,omitempty"`
	Resource   ResourceRef `json:"resource,omitzero"`
	Field      string      `json:"field,omitempty"`
	Related    []JSONNote  `json:"related,omitempty"`
	Suggestion string      `json:"suggestion,omitempty"`

	CurrentValue  string        `json:"currentValue,omitempty"`
	ProposedValue string        `json:"proposedValue,omitempty"`
	Nearest       ResourceRef   `json:"nearest,omitzero"`
	Candidates    []ResourceRef `json:"candidates,omitempty"`
}

// JSONNote is a Note in JSON.
type JSONNote struct {
	Message  string    `json:"message"`
	Location *Location `json:"location,omitempty"`
}

// JSON returns the results as a list, never nil, for EncodeJSON.
func (rs Results) JSON() []JSONResult {
	return collect.Map(rs, func(r Result) JSONResult {
		proposal, _ := r.OnlyProposal()
		return JSONResult{
			Severity: r.Severity.String(), Code: r.Code, Message: r.Message, Location: r.Place.Location(),
			Resource: r.Resource, Field: r.Field, Related: collect.Map(r.Related, Note.json), Suggestion: r.Help(),
			CurrentValue: proposal.Current, ProposedValue: proposal.Proposed,
			Nearest: r.Nearest, Candidates: r.Candidates,
		}
	})
}

func (n Note) json() JSONNote { return JSONNote{n.Message, n.Place.Location()} }
