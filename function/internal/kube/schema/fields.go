package schema

import (
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
)

// FieldSpec points at a field in the kinds that its GVK selects.
type FieldSpec struct {
	GVK `yaml:",inline"`
	// Path has slashes between its keys, and passes through lists without naming them.
	Path   string       `yaml:"path"`
	Create bool         `yaml:"create"`
	At     report.Place `yaml:"-"`
}

// Table is an ordered list of field specs, indexed by kind. A nil Table is empty.
type Table struct {
	specs []FieldSpec
	index func() map[string][]Field
	// builtin tables are known to lose nothing when joined to an empty one.
	builtin bool
}

// NewTable makes a table, and keeps the slice.
func NewTable(specs ...FieldSpec) *Table {
	return &Table{specs: specs, index: sync.OnceValue(func() map[string][]Field { return indexByKind(specs) })}
}

// indexByKind lists under each kind the fields that may apply to it, and under "" those for any kind.
func indexByKind(specs []FieldSpec) map[string][]Field {
	byKind := map[string][]Field{"": nil}
	for _, spec := range specs {
		byKind[spec.Kind] = nil
	}
	for _, spec := range specs {
		field := Field{FieldSpec: spec, path: fieldpath.ParseSlashed(spec.Path)}
		if spec.Kind != "" {
			byKind[spec.Kind] = append(byKind[spec.Kind], field)
			continue
		}
		for kind := range byKind {
			byKind[kind] = append(byKind[kind], field)
		}
	}
	return byKind
}

// Specs returns the table's entries, which the caller must not change.
func (t *Table) Specs() []FieldSpec {
	if t == nil {
		return nil
	}
	return t.specs
}

// For returns the fields that apply to a kind, which the caller must not change.
func (t *Table) For(gvk GVK) []Field {
	if t == nil {
		return nil
	}
	fields, named := t.index()[gvk.Kind]
	if !named {
		fields = t.index()[""]
	}
	foreign := func(f Field) bool { return !f.Selects(gvk) }
	if slices.ContainsFunc(fields, foreign) {
		return slices.DeleteFunc(slices.Clone(fields), foreign)
	}
	return fields
}

// Join returns the table followed by what other adds to it. As in kustomize, a spec adds nothing
// if it selects one that is there already with the same path, even a narrower one.
//
// Quirk: the order of joining decides which specs are left out.
func (t *Table) Join(other *Table) (*Table, error) {
	// Every layer brings the built-in tables along.
	if t == other || t == nil && other != nil && other.builtin {
		return other, nil
	}
	specs := slices.Clip(t.Specs())
	for _, spec := range other.Specs() {
		i := slices.IndexFunc(specs, func(old FieldSpec) bool { return old.Path == spec.Path && spec.Selects(old.GVK) })
		switch {
		case i < 0:
			specs = append(specs, spec)
		case specs[i].Create != spec.Create:
			return t, conflict(specs[i], spec)
		}
	}
	if len(specs) == len(t.Specs()) {
		return t, nil
	}
	return NewTable(specs...), nil
}

func conflict(a, b FieldSpec) error {
	if b.At.File == nil {
		a, b = b, a
	}
	result := report.Errorf(report.SpecInvalid, b.At, "the field spec for %s says create: %t, but another for the same field says %t", b.Path, b.Create, a.Create)
	if a.At.File == nil {
		return result.Suggestf("the other one is built in: remove this one, or write create: %t", a.Create)
	}
	return result.Notef(a.At, "the other field spec").Suggestf("make the two agree")
}

// sorted returns the table in the order that kustomize keeps its configuration in, which decides
// what a later Join leaves out.
func (t *Table) sorted() *Table {
	byKind := func(a, b FieldSpec) int { return DefaultRanks().Compare(a.GVK, b.GVK) }
	if slices.IsSortedFunc(t.Specs(), byKind) {
		return t
	}
	return NewTable(slices.SortedStableFunc(slices.Values(t.specs), byKind)...)
}
