package diff

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

type (
	jsonOverlay struct {
		Before      string         `json:"before,omitempty"`
		After       string         `json:"after,omitempty"`
		App         string         `json:"app,omitempty"`
		Resources   []jsonResource `json:"resources"`
		NotCompared string         `json:"notCompared,omitempty"`
	}
	jsonResource struct {
		Change string             `json:"change"`
		Before report.ResourceRef `json:"before,omitzero"`
		After  report.ResourceRef `json:"after,omitzero"`
		Object json.RawMessage    `json:"object,omitempty"`
		Fields []jsonField        `json:"fields,omitempty"`
	}
	jsonField struct {
		Field    string           `json:"field"`
		Order    bool             `json:"order,omitempty"`
		Before   json.RawMessage  `json:"before,omitempty"`
		After    json.RawMessage  `json:"after,omitempty"`
		Location *report.Location `json:"location,omitempty"`
	}
)

// WriteJSON prints the changes and their results for programs.
func (c Changes) WriteJSON(w io.Writer, results report.Results) error {
	overlays := collect.Map(c, func(o Overlay) jsonOverlay {
		return jsonOverlay{o.Before, o.After, o.App, collect.Map(o.Resources, Resource.json), o.NotCompared}
	})
	return report.EncodeJSON(w, struct {
		Overlays []jsonOverlay       `json:"overlays"`
		Results  []report.JSONResult `json:"results,omitempty"`
	}{overlays, results.JSON()})
}

func (r Resource) json() jsonResource {
	out := jsonResource{
		Change: r.status(),
		Before: resource.IDOf(r.before).Ref(),
		After:  resource.IDOf(r.after).Ref(),
	}
	if out.Change != modified {
		out.Object = node.RawJSON(cmp.Or(r.before, r.after))
	}
	for _, c := range r.fields {
		before, after := node.RawJSON(c.Before), node.RawJSON(c.After)
		at := c.After.Origin().Location()
		out.Fields = append(out.Fields, jsonField{c.Path.String(), c.Reordered, before, after, at})
	}
	return out
}
