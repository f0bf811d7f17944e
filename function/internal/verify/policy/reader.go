package policy

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// reader hands trees to one expression, field by field, and notes what it reads.
type reader struct {
	object *inspect.Value
	// skipped are items that their lists seem to lack.
	skipped map[*node.Node]bool
	values  map[*inspect.Value]ref.Val

	// reads are the object's fields, present or not, each with the time of its last reading.
	reads                 map[*inspect.Value]int
	clock                 int
	sawUnknown, sawSecret bool
}

func newReader(object *node.Node, skipped map[*node.Node]bool) *reader {
	return &reader{
		object:  inspect.New(inspect.Document{Root: object}),
		skipped: skipped,
		values:  map[*inspect.Value]ref.Val{},
		reads:   map[*inspect.Value]int{},
	}
}

// NativeToValue makes the reader a types.Adapter, which a map calls for each field that is read.
func (r *reader) NativeToValue(native any) ref.Val {
	v, isField := native.(*inspect.Value)
	if !isField {
		return types.DefaultTypeAdapter.NativeToValue(native)
	}
	if v.Root() == r.object && (v.Parent != r.object || v.Key != "kind" && v.Key != "apiVersion") {
		r.clock++
		r.reads[v] = r.clock
	}
	return r.valueOf(v)
}

func (r *reader) valueOf(v *inspect.Value) ref.Val {
	if _, isConverted := r.values[v]; !isConverted {
		r.values[v] = r.convert(v)
	}
	return r.values[v]
}

func (r *reader) convert(v *inspect.Value) ref.Val {
	n := v.Node
	if n.IsScalar() && (n.IsSecret() || n.Origin().IsConcealed()) {
		r.sawSecret = true
	}
	switch {
	case n.IsNull():
		return types.NullValue
	case isUnknown(n):
		return r.unknown()
	case n.Kind() == node.Map:
		return newFields(r, v)
	case n.Kind() == node.List:
		var items []ref.Val
		for _, item := range v.Items() {
			if !r.skipped[item.Node] {
				items = append(items, r.valueOf(item))
			}
		}
		return types.NewRefValList(r, items)
	case n.Kind() == node.Bool:
		return types.Bool(n.Bool())
	case n.Kind() == node.Int:
		return types.Int(v.Int())
	case n.Kind() == node.Float:
		number, _ := n.Float()
		if whole := int64(number); float64(whole) == number { // JSON spells it as an integer
			return types.Int(whole)
		}
		return types.Double(number)
	}
	return types.String(n.Text())
}

func (r *reader) unknown() ref.Val {
	r.sawUnknown = true
	return types.NewErr("the value is not known")
}

// causes returns the field that was read last, and the other scalars and absent fields, latest first.
func (r *reader) causes() (last *inspect.Value, others []*inspect.Value) {
	last = r.object
	for v, time := range r.reads {
		if time > r.reads[last] {
			last = v
		}
		if v.Node.Len() == 0 {
			others = append(others, v)
		}
	}
	slices.SortFunc(others, func(a, b *inspect.Value) int { return r.reads[b] - r.reads[a] })
	return last, others
}

// fields is a map that also tells its reader of the keys that are asked for in vain.
type fields struct {
	traits.Mapper
	reader *reader
	at     *inspect.Value
	// isOpen is set if it is not known which keys there are.
	isOpen bool
}

func newFields(r *reader, v *inspect.Value) *fields {
	f, byKey := &fields{reader: r, at: v}, map[string]any{}
	for field := range v.Fields() {
		byKey[field.Key] = field
		f.isOpen = f.isOpen || isUnknown(field.Node)
	}
	f.Mapper = types.NewStringInterfaceMap(r, byKey)
	return f
}

func (f *fields) Find(key ref.Val) (ref.Val, bool) {
	value, found := f.Mapper.Find(key)
	if name, isString := key.(types.String); isString && !found {
		if !isKnownIn(f.at.Node, string(name)) {
			return f.reader.unknown(), true
		}
		f.reader.NativeToValue(f.at.Get(string(name)))
	}
	return value, found
}

func (f *fields) Get(key ref.Val) ref.Val {
	f.Find(key)
	return f.Mapper.Get(key)
}

func (f *fields) Contains(key ref.Val) ref.Val {
	_, found := f.Find(key)
	return types.Bool(found)
}

// whole returns the map for an operation that depends on all of its keys.
func (f *fields) whole() traits.Mapper {
	f.reader.sawUnknown = f.reader.sawUnknown || f.isOpen
	return f.Mapper
}

func (f *fields) Iterator() traits.Iterator   { return f.whole().Iterator() }
func (f *fields) Size() ref.Val               { return f.whole().Size() }
func (f *fields) IsZeroValue() bool           { return f.Size() == types.IntZero }
func (f *fields) Equal(other ref.Val) ref.Val { return f.whole().Equal(other) }
