package appset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dario.cat/mergo"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// inner returns the generators of a matrix or a merge.
func (g generator) inner() (inner []generator, err error) {
	if g.depth > 1 {
		return nil, invalid(g.key, "Argo CD nests a matrix or a merge only one level deep")
	}
	for _, entry := range g.settings.Get("generators").Items() {
		found := generatorsOf(entry, g.depth+1)
		if len(found) != 1 {
			return nil, invalid(entry, "this entry has %d generators, but in a %s it must have one",
				len(found), g.key.Text()).
				Suggestf("the generators are %s", strings.Join(kinds, ", "))
		}
		inner = append(inner, found[0])
	}
	return inner, nil
}

func (e *expander) matrixRows(g generator) (rows []fill.Row, err error) {
	inner, err := g.inner()
	if err != nil {
		return nil, err
	}
	if len(inner) != 2 {
		return nil, invalid(g.key, "this matrix has %s, but must have two", report.Count(len(inner), "generator"))
	}
	firsts, err := e.rows(inner[0])
	if err != nil {
		return nil, err
	}
	for _, first := range firsts {
		filled := inner[1]
		if filled.settings, err = e.fillSettings(filled, first); err != nil {
			return nil, err
		}
		seconds, err := e.rows(filled)
		if err != nil {
			return nil, err
		}
		if len(rows)+len(seconds) > mostRows {
			return nil, tooManyRows(g)
		}
		for _, second := range seconds {
			row, err := e.join(g, first, second)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// fillSettings fills a matrix's second generator from a row of the first. Its values may be meant
// for its own rows, so they can wait.
func (e *expander) fillSettings(g generator, row fill.Row) (*node.Node, error) {
	if len(row) == 0 || g.settings.Kind() != node.Map {
		return g.settings, nil
	}
	settings, err := e.Tree(g.settings.Without("values").Without("generators").Without("template"), row)
	if err != nil {
		return nil, err
	}
	for key, value := range g.settings.Get("values").Fields() {
		if value, err = e.ScalarIfKnown(value, row); err != nil {
			return nil, err
		}
		settings = settings.Put(value, "values", key.Text())
	}
	entries := slices.Clone(g.settings.Get("generators").Items())
	for i, entry := range entries {
		for _, nested := range generatorsOf(entry, 0) {
			if nested.settings, err = e.fillSettings(nested, row); err != nil {
				return nil, err
			}
			entries[i] = entries[i].With(nested.key.Text(), nested.settings)
		}
		if selector := entry.Get("selector"); selector != nil {
			if selector, err = e.Tree(selector, row); err != nil {
				return nil, err
			}
			entries[i] = entries[i].With("selector", selector)
		}
	}
	return settings.With("generators", node.NewList(g.key.Origin(), entries...)), nil
}

// join makes one row of a matrix.
func (e *expander) join(g generator, first, second fill.Row) (fill.Row, error) {
	const stepsPerKey = 4
	if err := e.Spend(stepsPerKey * (len(first) + len(second))); err != nil {
		return nil, report.From(err, report.LimitExceeded, g.key.Origin())
	}
	row := fill.Row{}
	if e.GoTemplate {
		return row, override(g, row, second, first)
	}
	for _, half := range []fill.Row{first, second} {
		for _, key := range slices.Sorted(maps.Keys(half)) {
			text := fmt.Sprint(half[key])
			if other, shared := row[key]; shared && other != text {
				return nil, invalid(g.key, "the generators of this matrix give %s two values", key).
					Suggestf("rename one, give a git generator a pathParamPrefix, or set goTemplate: true")
			}
			row[key] = text
		}
	}
	return row, nil
}

// override merges rows deeply, with the library that Argo CD uses.
// Quirk: the result shares their nested maps, so a later merge into one of those changes them all.
func override(g generator, row fill.Row, others ...fill.Row) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = invalid(g.key, "Argo CD cannot merge the rows of these generators: %v", cause).
				Suggestf("the values of a clusters or git generator merge only with those of another")
		}
	}()
	for _, other := range others {
		if err := mergo.Merge(&row, other, mergo.WithOverride); err != nil {
			return invalid(g.key, "Argo CD cannot merge the rows of these generators: %v", err)
		}
	}
	return nil
}

func (e *expander) mergeRows(g generator) (rows []fill.Row, err error) {
	inner, err := g.inner()
	keys := collect.Map(g.settings.Get("mergeKeys").Items(), (*node.Node).Text)
	switch {
	case err != nil:
		return nil, err
	case len(inner) < 2:
		return nil, invalid(g.key, "this merge has fewer than two generators")
	case len(keys) == 0:
		return nil, invalid(g.key, "this merge has no mergeKeys")
	}
	firsts := map[string]fill.Row{}
	for i, each := range inner {
		own, err := e.rows(each)
		if err != nil {
			return nil, err
		}
		taken := map[string]bool{}
		for _, row := range own {
			values := collect.Map(keys, func(key string) any { return row[key] })
			if err := e.SpendOn(values); err != nil {
				return nil, err
			}
			encoded, _ := json.Marshal(values) // rows are made of JSON's types
			id := string(encoded)
			switch first := firsts[id]; {
			case taken[id]:
				return nil, invalid(each.key, "two rows of this generator have the same %s: %.200s",
					strings.Join(keys, ", "), id).
					Notef(g.settings.Key("mergeKeys").Origin(), "the mergeKeys must tell all its rows apart")
			case i == 0:
				firsts[id], rows = row, append(rows, row)
			case first != nil && !e.GoTemplate:
				maps.Copy(first, row)
			case first != nil:
				if err := override(g, first, row); err != nil {
					return nil, err
				}
			}
			taken[id] = true
		}
	}
	return rows, nil
}
