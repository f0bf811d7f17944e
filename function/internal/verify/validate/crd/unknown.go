package crd

import (
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// findUnknown reports the fields that the server would prune, which a strict request may not have.
// preserved is set for the items of a list that preserves unknown fields.
func (s *schema) findUnknown(v *inspect.Value, preserved bool, b *budget) {
	if s == nil || v.Node.IsScalar() || !b.spend(v.Node.Len()) {
		return
	}
	preserved = preserved || s.load().preservesUnknown
	for _, item := range v.Items() {
		s.load().items.findUnknown(item, preserved, b)
	}
	if s.load().kind != "object" && s.kind != "" { // a map where none belongs is one fault, not one for each key
		return
	}
	for field := range v.Fields() {
		switch {
		case (s.embedded || v.Parent == nil) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, field.Key):
			if s.embedded && field.Key == "metadata" {
				builtin.DecodeMetadata(field)
			}
		case s.of(field.Key) != nil:
			s.of(field.Key).findUnknown(field, false, b)
		case !preserved && !s.allowsAdditional && b.spend(len(s.properties)):
			field.Unknown(slices.Collect(maps.Keys(s.properties)), s.homeOf(field.Key))
		}
	}
}

// homeOf returns the only property that has a property with a key, or "".
func (s *schema) homeOf(key string) string {
	var homes []string
	for name, property := range s.properties {
		if name != "status" && property.load().properties[key] != nil {
			homes = append(homes, name)
		}
	}
	if len(homes) != 1 {
		return ""
	}
	return homes[0]
}
