package values

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// patchFor is a patch as it is written, and the type of the resources that it is filled in for.
type patchFor struct {
	patch *node.Node
	of    *schema.Type
}

var (
	escapeStep   = strings.NewReplacer("~", "~0", "/", "~1").Replace
	unescapeStep = strings.NewReplacer("~1", "/", "~0", "~").Replace
)

// Patch fills in a merge patch or a list of JSON patch operations, for resources of some type.
// That is nil if it is not known.
func (s *Scope) Patch(patch *node.Node, of *schema.Type) *node.Node {
	if s == nil {
		return patch
	}
	filled := s.patches[patchFor{patch, of}]
	if filled != nil {
		return filled
	}
	switch root := (rootSlot{resourceSlot{of}}); {
	case !s.fills():
		filled = patch
	case patch.Kind() == node.List:
		filled = patch.EditChildren(func(_, operation *node.Node) *node.Node {
			return s.fillOperation(operation, root)
		})
	default:
		filled = s.fill(patch, root)
	}
	filled = s.Setters(filled)
	collect.Put(&s.patches, patchFor{patch, of}, filled)
	return filled
}

func (s *Scope) fillOperation(operation *node.Node, root slot) *node.Node {
	operation = operation.EditChildren(func(key, text *node.Node) *node.Node {
		switch {
		case key.Text() == "value":
			return text
		case strings.HasPrefix(text.Text(), "/"): // a value is one step of a path
			return s.fillText(text, escapeStep)
		}
		return s.fillText(text, nil)
	})
	if given := operation.Get("value"); given != nil {
		return operation.With("value", s.fill(given, slotAt(root, operation.Get("path").Text())))
	}
	return operation
}

func slotAt(at slot, pointer string) slot {
	for _, step := range strings.Split(pointer, "/")[1:] {
		if at.wants() == node.List {
			at = at.item()
		} else {
			at = at.field(unescapeStep(step))
		}
	}
	return at
}
