package appset

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mostRows is for each generator, and for the set.
const mostRows = 10_000

var (
	serviceKinds = []string{"scmProvider", "pullRequest", "plugin", "clusterDecisionResource"}
	kinds        = append([]string{"list", "clusters", "git", "matrix", "merge"}, serviceKinds...)
)

// generator is one source of rows.
type generator struct {
	// key is its kind.
	key, settings, selector *node.Node
	// depth counts the matrices and merges around it.
	depth int
}

// generatorsOf returns those of one entry of a list of generators, which as a rule has one.
func generatorsOf(entry *node.Node, depth int) (generators []generator) {
	for _, kind := range kinds {
		if settings := entry.Get(kind); !settings.IsNull() {
			generators = append(generators, generator{entry.Key(kind), settings, entry.Get("selector"), depth})
		}
	}
	return generators
}

func (e *expander) warnOfUnknownKeys(entry *node.Node) {
	for key := range entry.Fields() {
		if name := key.Text(); name != "selector" && !slices.Contains(kinds, name) {
			warning := report.Warnf(report.SpecInvalid, key.Origin(),
				"Argo CD has no generator %s, and ignores it", name)
			if meant := report.Nearest(name, kinds); meant != "" {
				warning.Propose(name, meant)
			}
			e.Results = append(e.Results, *warning)
		}
	}
}

func (g generator) needsService() bool {
	return slices.Contains(serviceKinds, g.key.Text()) ||
		slices.ContainsFunc(g.settings.Get("generators").Items(), func(entry *node.Node) bool {
			return slices.ContainsFunc(generatorsOf(entry, 0), generator.needsService)
		})
}

// rows runs a generator, and then its selector.
func (e *expander) rows(g generator) (rows []fill.Row, err error) {
	if g.needsService() {
		return nil, leftOut(gitops.NeedsService)
	}
	switch g.key.Text() {
	case "list":
		rows, err = e.listRows(g)
	case "clusters":
		rows, err = e.clusterRows(g)
	case "git":
		rows, err = e.gitRows(g)
	case "matrix":
		rows, err = e.matrixRows(g)
	case "merge":
		rows, err = e.mergeRows(g)
	}
	switch {
	case err != nil:
		return nil, err
	case len(rows) > mostRows:
		return nil, tooManyRows(g)
	case g.selector.IsNull():
		return rows, nil
	}
	return e.selected(rows, g.selector)
}

func tooManyRows(g generator) error {
	return report.Errorf(report.LimitExceeded, g.key.Origin(), "this generator passes the limit of %d rows", mostRows)
}

func (e *expander) listRows(g generator) ([]fill.Row, error) {
	var rows []fill.Row
	for _, element := range g.settings.Get("elements").Items() {
		var row fill.Row
		err := decode(element, "this element", &row)
		if err == nil && !e.GoTemplate {
			row, err = plainElement(element)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if text := g.settings.Get("elementsYaml"); text.TextOrEmpty() != "" {
		docs, err := node.ParseEmbedded(text)
		var more []fill.Row
		if err == nil && len(docs) > 0 {
			err = decode(docs[0], "elementsYaml", &more)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	for _, row := range rows {
		if err := e.SpendOn(row); err != nil {
			return nil, report.From(err, report.LimitExceeded, g.key.Origin())
		}
	}
	return rows, nil
}

// plainElement reads a list's element for a set without goTemplate.
func plainElement(element *node.Node) (fill.Row, error) {
	if values := element.Get("values"); values != nil && values.Kind() != node.Map {
		return nil, invalid(values, "values is %s, but without goTemplate it must be a map", values.Kind())
	}
	row := fill.Row{}
	for i, fields := range []*node.Node{element.Without("values"), element.Get("values")} {
		for key, value := range fields.Fields() {
			name := []string{"", "values."}[i] + key.Text()
			if value.Kind() != node.String {
				return nil, invalid(value, "%s is %s, but without goTemplate it must be a string", name, value.Kind()).
					Suggestf("put the value in quotes, or set goTemplate: true")
			}
			row[name] = value.Text()
		}
	}
	return row, nil
}

// addValues adds a generator's values, which are templates over the row but not over each other.
func (e *expander) addValues(row fill.Row, g generator) error {
	values := map[string]string{}
	for key, value := range g.settings.Get("values").Fields() {
		filled, err := e.Scalar(value, row)
		if err != nil {
			return err
		}
		values[key.Text()] = filled.TextOrEmpty()
	}
	if len(values) > 0 && e.GoTemplate {
		row["values"] = values
	} else if err := e.flatten(row, "values.", values); err != nil {
		return err
	}
	if err := e.SpendOn(row); err != nil {
		return report.From(err, report.LimitExceeded, g.key.Origin())
	}
	return nil
}

// flatten adds each scalar of a value to a row, as text under a key such as a.b.0.
// The prefix is empty, or ends with a dot.
func (e *expander) flatten(into fill.Row, prefix string, value any) (err error) {
	add := func(key string, inner any) {
		if err == nil {
			err = e.flatten(into, prefix+key+".", inner)
		}
	}
	switch value := value.(type) {
	case fill.Row:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key, value[key])
		}
	case map[string]string:
		for key, inner := range value {
			add(key, inner)
		}
	case []any:
		for i, inner := range value {
			add(strconv.Itoa(i), inner)
		}
	default:
		into[prefix[:len(prefix)-1]] = fmt.Sprint(value)
		return e.SpendOn(prefix + fmt.Sprint(value))
	}
	return err
}

// selected keeps the rows that a generator's selector matches. It may ask for values that no label
// could have, so their digests are compared.
func (e *expander) selected(rows []fill.Row, written *node.Node) (kept []fill.Row, err error) {
	digest := func(value string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(value))) }
	selector, err := parseSelector(written, digest)
	if err != nil {
		return nil, err
	}
	requirements, _ := selector.Requirements()
	for _, row := range rows {
		flat, asked := fill.Row{}, labels.Set{}
		if err := e.flatten(flat, "", row); err != nil {
			return nil, err
		}
		for _, requirement := range requirements {
			if value, found := flat[requirement.Key()].(string); found {
				asked[requirement.Key()] = digest(value)
			}
		}
		if selector.Matches(asked) {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

// parseSelector takes the way to spell the values that the selector asks for.
func parseSelector(written *node.Node, spell func(string) string) (labels.Selector, error) {
	var s metav1.LabelSelector
	if err := decode(written, "this selector", &s); err != nil {
		return nil, err
	}
	for key, value := range s.MatchLabels {
		s.MatchLabels[key] = spell(value)
	}
	for i, expression := range s.MatchExpressions {
		s.MatchExpressions[i].Values = collect.Map(expression.Values, spell)
	}
	selector, err := metav1.LabelSelectorAsSelector(&s)
	if err != nil {
		return nil, invalid(written, "this selector is invalid: %v", err)
	}
	return selector, nil
}
