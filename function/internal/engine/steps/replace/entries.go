package replace

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// entrySelector is a segment such as [name=main] in a target's path. Its value is a pattern that
// may match anywhere in an entry's field.
type entrySelector struct {
	key, text string
	pattern   *regexp.Regexp // nil if a search for the text does the same
}

func (w *writer) selectorFor(segment fieldpath.Segment) (*entrySelector, error) {
	if selector := w.entries[segment]; selector != nil {
		return selector, nil
	}
	selector := &entrySelector{}
	selector.key, selector.text, _ = segment.Selector()
	if regexp.QuoteMeta(selector.text) != selector.text {
		var err error
		if selector.pattern, err = pattern.Regexp(selector.text); errors.Is(err, pattern.ErrTooLarge) {
			return nil, report.From(err, report.LimitExceeded, w.at)
		} else if err != nil {
			return nil, report.Errorf(report.SpecInvalid, w.at, "the value in %s is not a regular expression", segment).
				Suggestf("to mean the text itself, write [%s=^%s$]", selector.key, regexp.QuoteMeta(selector.text))
		}
	}
	collect.Put(&w.entries, segment, selector)
	return selector, nil
}

func (s *entrySelector) fieldOf(entry *node.Node) *node.Node {
	if s.key == "" {
		return entry
	}
	return entry.Get(s.key)
}

// selects looks at a field's text, and also at the field as kustomize does, which is as YAML: with
// its quotes, or with all that it holds.
//
// Quirk: so a pattern can match a quote, or a key of a nested map.
func (s *entrySelector) selects(field *node.Node) bool {
	switch {
	case field == nil:
		return false
	case !field.IsScalar():
		return s.matches(strings.TrimSpace(string(node.Append(nil, field))))
	}
	return s.matches(field.Text()) || field.Style().Quoted() && s.kustomizeSelects(field)
}

// kustomizeSelects takes a field that the pattern selects, and reports whether it does so with its quotes.
func (s *entrySelector) kustomizeSelects(field *node.Node) bool {
	switch field.Style() {
	case node.SingleQuoted:
		return s.matches("'" + field.Text() + "'")
	case node.DoubleQuoted:
		return s.matches(strconv.Quote(field.Text()))
	case node.Literal, node.Folded:
		return s.matches("|-\n  " + strings.TrimSpace(field.Text()))
	default:
		return true
	}
}

func (s *entrySelector) matches(text string) bool {
	if s.pattern == nil {
		return strings.Contains(text, s.text)
	}
	return s.pattern.MatchString(text)
}

// creates returns the value for a new entry, if the pattern stands for just one.
func (s *entrySelector) creates() (string, bool) {
	inner, starts := strings.CutPrefix(s.text, "^")
	inner, ends := strings.CutSuffix(inner, "$")
	if !starts || !ends {
		return s.text, s.matches(s.text)
	}
	if resource.IsPlain(inner) {
		return inner, true
	}
	if parsed, err := syntax.Parse(inner, syntax.Perl); err == nil && parsed.Op == syntax.OpLiteral && parsed.Flags&syntax.FoldCase == 0 {
		return string(parsed.Rune), true
	}
	return "", false
}

func (w *writer) walkSelected(list *node.Node, rest fieldpath.Path, at fieldContext) (*node.Node, error) {
	selector, err := w.selectorFor(rest[0])
	if err != nil {
		return nil, err
	}
	var hits []*node.Node
	edited, err := schema.EditEach(list, func(entry *node.Node) (*node.Node, error) {
		field := selector.fieldOf(entry)
		if !selector.selects(field) {
			return entry, nil
		}
		if !selector.kustomizeSelects(field) &&
			w.AsKustomize(w.r, nil, w.quotesInfo(rest[0], field, "passes over an entry")) {
			return entry, nil
		}
		hits = append(hits, field)
		return w.walk(entry, rest[1:], at.item())
	})
	switch {
	case len(hits) > 0:
		if w.options.Create && !slices.ContainsFunc(hits, selector.kustomizeSelects) {
			w.Report(w.quotesInfo(rest[0], hits[0], "never returns"))
		}
		w.warnIfInexact(selector, rest[0], hits)
		return edited, err
	case !w.options.Create:
		w.miss(list, rest)
		return list, nil
	}
	value, ok := selector.creates()
	if !ok {
		return nil, report.Errorf(report.ReplacementCannotCreate, w.at, "%s matches no entry in %s, and as a pattern it names none to create", rest[0], w.r).
			Suggestf("name one entry, as in [%s=^NAME$]", selector.key)
	}
	if value != selector.text {
		w.Report(portable.Infof(w.at, "kustomize never returns, as it keeps adding entries for %s to %s", rest[0], w.r).
			About(w.r.Ref(), w.path.Dotted()).
			Suggestf("add the entry with a patch, or write [%s=%s] if no other entry has that text in it", selector.key, value))
	}
	entry := fieldpath.NewItem(selector.key, value, w.at)
	if value != selector.text && at.item().field(entry, selector.key).holdsString() {
		entry = entry.With(selector.key, resource.Text(value, w.at))
	}
	entry, err = w.walk(entry, rest[1:], at.item())
	return list.WithChildren(append(list.Items(), entry)), err
}

func (w *writer) quotesInfo(segment fieldpath.Segment, field *node.Node, outcome string) *report.Result {
	return portable.Infof(w.at, "kustomize %s, as %s does not match a value in quotes", outcome, segment).
		About(w.r.Ref(), w.path.Dotted()).Notef(field.Origin(), "the value is here").
		Suggestf("write the value without quotes, or the selector without ^ and $")
}

// warnIfInexact reports plain text that hits a longer value. In a list of scalars, such as args,
// the start of an entry is the only way to name it, so there it takes a second hit.
func (w *writer) warnIfInexact(selector *entrySelector, segment fieldpath.Segment, hits []*node.Node) {
	longer := slices.IndexFunc(hits, func(field *node.Node) bool { return len(field.Text()) > len(selector.text) })
	if longer < 0 || !resource.IsPlain(selector.text) || selector.key == "" && len(hits) == 1 {
		return
	}
	result := report.Warnf(report.SelectorInexact, w.at, "%s also matches a longer value in %s", segment, w.r)
	if selector.key == "name" {
		result = report.Warnf(report.SelectorInexact, w.at, "%s also matches %s in %s", segment, hits[longer].Text(), w.r)
	}
	w.Report(result.About(w.r.Ref(), w.path.Dotted()).Notef(hits[longer].Origin(), "this entry is changed too").
		Suggestf("to match the whole value, write [%s=^%s$]", selector.key, selector.text))
}
