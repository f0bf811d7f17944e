package crd

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// check applies the schema to a value that is present and has its defaults.
func (s *schema) check(v *inspect.Value, b *budget) {
	if s == nil || !b.spend(lookUps(1, s.source)+len(v.Text())/bytesPerStep) {
		return
	}
	if v.IsPlaceholder(v.Text()) || !s.load().checkType(v) || !v.IsSet() {
		return
	}
	switch v.Node.Kind() {
	case node.Map:
		s.checkMap(v, b)
	case node.List:
		s.checkList(v, b)
	case node.Int, node.Float:
		s.checkNumber(v)
	case node.String:
		s.checkString(v, b)
	default:
	}
	s.checkEnum(v, b)
	s.checkAlternatives(v, b)
}

func (s *schema) checkType(v *inspect.Value) bool {
	_, isInteger := v.Node.Int()
	_, isNumber := v.Node.Float()
	fits, wanted := true, ""
	switch {
	case !v.IsSet() && s.nullable:
	case s.intOrString:
		fits, wanted = isInteger || v.IsString(), "an integer or a string"
	case s.kind == "string":
		fits, wanted = v.IsString(), "a string"
	case s.kind == "integer":
		fits, wanted = isInteger, "an integer"
	case s.kind == "number":
		fits, wanted = isNumber, "a number"
	case s.kind == "boolean":
		fits, wanted = v.Node.Kind() == node.Bool, "a boolean"
	case s.kind == "array":
		fits, wanted = v.Node.Kind() == node.List, "a list"
	case s.kind == "object":
		fits, wanted = v.Node.Kind() == node.Map, "a map"
	}
	if !fits {
		v.WrongType(wanted)
	}
	return fits
}

func (s *schema) checkMap(v *inspect.Value, b *budget) {
	required := s.source.Get("required").Items()
	if !b.spend(v.Node.Len() + lookUps(len(required), v.Node)) {
		return
	}
	for field := range v.Fields() {
		s.of(field.Key).check(field, b)
	}
	for _, key := range required {
		if field := v.Get(key.Text()); field.Node == nil {
			field.Missing("")
		}
	}
	if s.embedded {
		v.Get("apiVersion").Require("")
		v.Get("kind").Require("")
	}
	s.checkCount(v, v.Node.Len(), "Properties", "field")
}

func (s *schema) checkList(v *inspect.Value, b *budget) {
	if !b.spend(v.Node.Len() * (1 + len(s.listKeys))) {
		return
	}
	items := v.Items()
	for _, item := range items {
		s.items.check(item, b)
	}
	s.checkCount(v, len(items), "Items", "item")
	switch s.listType {
	case "set":
		inspect.UniqueBy(items, "must be unique", func(item *inspect.Value) string { return b.spell(item.Node) })
	case "map":
		problem := "repeats the " + strings.Join(s.listKeys, " and ") + " of an earlier item"
		inspect.UniqueBy(items, problem, func(item *inspect.Value) string { return s.identity(item, b) })
	}
}

// identity returns the keys of an item of a list of the type map, as one text.
func (s *schema) identity(item *inspect.Value, b *budget) string {
	var identity []byte
	for _, key := range s.listKeys {
		identity = append(append(identity, b.spell(item.Node.Get(key))...), ',')
	}
	return string(identity)
}

func (s *schema) checkEnum(v *inspect.Value, b *budget) {
	allowed := s.source.Get("enum").Items()
	if len(allowed) == 0 || s.enum[scalar{v.Node.Kind(), v.Node.Text()}] {
		return
	}
	// Looking for what was meant takes longer for a long word.
	if !b.spend(len(allowed)*(1+min(len(v.Text()), 256)/keysPerStep)) ||
		slices.ContainsFunc(allowed, func(n *node.Node) bool { return node.Equal(n, v.Node) }) {
		return
	}
	var texts []string
	for _, n := range allowed {
		if n.IsScalar() && n.Text() != "" {
			texts = append(texts, n.Text())
		}
	}
	if len(texts) == 0 || v.OneOf(texts...) == nil {
		v.Reject("must be one of the values that its schema lists").Because(v)
	}
}

// checkAlternatives applies allOf, anyOf, oneOf and not.
func (s *schema) checkAlternatives(v *inspect.Value, b *budget) {
	if !b.spend(len(s.allOf) + len(s.anyOf) + len(s.oneOf)) {
		return
	}
	for _, part := range s.allOf {
		part.check(v, b)
	}
	passed := func(schemas []*schema) (count int) {
		for _, alternative := range schemas {
			if alternative.passes(v, b) {
				count++
			}
		}
		return count
	}
	// A placeholder anywhere in the value may change which alternatives it fits.
	if len(s.anyOf) > 0 && passed(s.anyOf) == 0 {
		v.Reject("must fit one of the alternatives in its schema%s", requiredBy(s.anyOf)).Because(v)
	}
	if len(s.oneOf) > 0 && passed(s.oneOf) != 1 {
		v.Reject("must fit exactly one of the alternatives in its schema%s", requiredBy(s.oneOf)).Because(v)
	}
	if s.not != nil && s.not.passes(v, b) {
		v.Reject("must not be what its schema rules out").Because(v)
	}
}

func (s *schema) passes(v *inspect.Value, b *budget) bool {
	return v.Passes(func(v *inspect.Value) { s.check(v, b) })
}

// requiredBy names the fields that tell alternatives apart, as most often they do.
func requiredBy(alternatives []*schema) string {
	var keys []string
	for _, alternative := range alternatives {
		if alternative == nil {
			continue
		}
		if required := alternative.source.Get("required").Items(); len(required) == 1 {
			keys = append(keys, required[0].Text())
		}
	}
	if len(keys) == 0 {
		return ""
	}
	return " (" + inspect.Alternatives(keys) + ")"
}
