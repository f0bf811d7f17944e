package schema

// Type is what a schema says about one value. A nil *Type is a value that it says nothing
// about, and every method accepts it.
type Type struct {
	scalar scalar
	fields func() map[string]*Type
	values *Type // of a map's other fields
	item   *Type
	merged bool
	keys   []string
}

// scalar tells apart the scalar types that change how a value is written.
type scalar uint8

const (
	otherScalar scalar = iota
	stringScalar
	numericScalar
)

// Field returns the type of a map's field.
func (t *Type) Field(name string) *Type {
	if t == nil {
		return nil
	}
	if t.fields != nil {
		if field, declared := t.fields()[name]; declared {
			return field
		}
	}
	return t.values
}

// Item returns the type of a list's items.
func (t *Type) Item() *Type {
	if t == nil {
		return nil
	}
	return t.item
}

// IsString reports whether only a string will do, which is not so for a quantity or an
// int-or-string.
func (t *Type) IsString() bool { return t != nil && t.scalar == stringScalar }

// IsNumeric reports whether the type is integer, number or int-or-string.
func (t *Type) IsNumeric() bool { return t != nil && t.scalar == numericScalar }

// IsMap reports whether the type has any fields.
func (t *Type) IsMap() bool {
	return t != nil && (t.values != nil || t.fields != nil && len(t.fields()) > 0)
}

// MergeKeys reports whether a patch merges into this list rather than replacing it, and returns
// the fields that identify an item. A merged list without keys is a set of scalars.
// The caller must not change the keys.
func (t *Type) MergeKeys() (keys []string, merged bool) {
	if t == nil {
		return nil, false
	}
	return t.keys, t.merged
}
