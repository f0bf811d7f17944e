package explain

import (
	"encoding/json"
	"io"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

type (
	jsonLine struct {
		Text       string           `json:"text"`
		Location   *report.Location `json:"location,omitempty"`
		CopiedFrom []jsonSource     `json:"copiedFrom,omitempty"`
	}
	jsonSource struct {
		Resource report.ResourceRef `json:"resource,omitzero"`
		Field    string             `json:"field,omitempty"`
		Location *report.Location   `json:"location,omitempty"`
	}
	jsonStep struct {
		Step     string           `json:"step"`
		Layer    string           `json:"layer,omitempty"`
		Location *report.Location `json:"location,omitempty"`
	}
	jsonNaming struct {
		Resource report.ResourceRef `json:"resource"`
		jsonStep
	}
	jsonTie struct {
		Resource report.ResourceRef `json:"resource"`
		Field    string             `json:"field"`
	}
	jsonSetting struct {
		Value json.RawMessage `json:"value,omitempty"`
		jsonStep
		CopiedFrom []jsonSource `json:"copiedFrom,omitempty"`
	}
)

// WriteJSON prints the overview for programs.
func (o *Overview) WriteJSON(w io.Writer) error {
	return report.EncodeJSON(w, struct {
		Resource   report.ResourceRef `json:"resource"`
		Lines      []jsonLine         `json:"lines"`
		Names      []jsonNaming       `json:"names"`
		RefersTo   []jsonTie          `json:"refersTo"`
		ReferredBy []jsonTie          `json:"referredToBy"`
	}{
		Resource:   o.id.Ref(),
		Lines:      collect.Map(o.lines, line.json),
		Names:      collect.Map(o.names, func(n naming) jsonNaming { return jsonNaming{n.id.Ref(), n.json()} }),
		RefersTo:   collect.Map(o.refersTo, tie.json),
		ReferredBy: collect.Map(o.referredBy, tie.json),
	})
}

// WriteJSON prints the history for programs.
func (h *History) WriteJSON(w io.Writer) error {
	return report.EncodeJSON(w, struct {
		Resource report.ResourceRef `json:"resource"`
		Field    string             `json:"field"`
		Values   []jsonSetting      `json:"values"`
	}{h.id.Ref(), h.path.String(), collect.Map(h.values, setting.json)})
}

func (l line) json() jsonLine {
	return jsonLine{l.text, l.origin.Location(), collect.Map(l.sources, copySource.json)}
}

func (t tie) json() jsonTie { return jsonTie{t.other.Ref(), t.field} }

func (s setting) json() jsonSetting {
	return jsonSetting{node.RawJSON(s.value), s.step.json(), collect.Map(s.sources, copySource.json)}
}

func (s copySource) json() jsonSource { return jsonSource{s.id.Ref(), s.field, s.at.Location()} }

func (s step) json() jsonStep { return jsonStep{s.name, s.layer, s.at.Location()} }
