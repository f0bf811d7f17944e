package schema

import (
	"errors"
	"slices"
)

// Purpose is what a step does with the fields of a table.
type Purpose uint8

// The purposes.
const (
	Prefixes Purpose = iota
	Suffixes
	Namespaces
	Labels
	SelectorLabels
	TemplateLabels
	ClaimTemplateLabels
	Annotations
	Images
	Replicas
	Vars
	purposes
)

// Fields tells each step which fields to work on. It never changes; a nil *Fields is empty.
type Fields struct {
	Tables     [purposes]*Table
	References []References
}

// References lists the fields that name a resource of the Target kind.
type References struct {
	Target GVK
	From   *Table
}

// Merge returns the fields of both, as kustomize merges configurations.
func (f *Fields) Merge(other *Fields) (*Fields, error) {
	if other == nil {
		return f, nil
	}
	if other == DefaultFields() && (f == nil || f == other) {
		return other, nil
	}
	var merged Fields
	if f != nil {
		merged = Fields{Tables: f.Tables, References: slices.Clone(f.References)}
	}
	var errs []error
	for purpose, table := range other.Tables {
		joined, err := merged.Tables[purpose].Join(table)
		merged.Tables[purpose], errs = joined.sorted(), append(errs, err)
	}
	for _, references := range other.References {
		errs = append(errs, merged.addReferences(references))
	}
	slices.SortStableFunc(merged.References, func(a, b References) int {
		return DefaultRanks().Compare(a.Target, b.Target)
	})
	return &merged, errors.Join(errs...)
}

// Sorted returns the fields in the order in which a configuration file's entries are merged.
func (f *Fields) Sorted() *Fields {
	sorted := *f
	for purpose, table := range f.Tables {
		sorted.Tables[purpose] = table.sorted()
	}
	return &sorted
}

func (f *Fields) addReferences(references References) (err error) {
	i := slices.IndexFunc(f.References, func(r References) bool { return r.Target == references.Target })
	if i < 0 {
		f.References = append(f.References, references)
		return nil
	}
	f.References[i].From, err = f.References[i].From.Join(references.From)
	return err
}
