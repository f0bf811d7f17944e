package inspect

import (
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Each check returns its finding, or nil. Unless it says otherwise, an absent value passes.

// Require checks that a field is not Go's zero value. The reason may be empty.
func (v *Value) Require(reason string) *Finding {
	if v.IsZero() {
		return v.Missing(reason)
	}
	return nil
}

// Forbid checks that a field is absent or null.
func (v *Value) Forbid(reason string) *Finding {
	if v.IsSet() {
		return v.RejectField("is not allowed %s", reason)
	}
	return nil
}

// AtLeast checks an integer's lower bound.
func (v *Value) AtLeast(least int64) *Finding { return v.Between(least, math.MaxInt64) }

// Between checks an integer's bounds, which are inclusive.
func (v *Value) Between(least, most int64) *Finding {
	switch i, ok := v.Node.Int(); {
	case !ok || least <= i && i <= most:
		return nil
	case most == math.MaxInt64:
		return v.Reject("must be at least %d", least)
	}
	return v.Reject("must be from %d to %d", least, most)
}

// OneOf checks a string against those allowed. An empty field passes, as it gets its default.
func (v *Value) OneOf(allowed ...string) *Finding {
	if v.Text() == "" && !v.IsItem() || v.Is(allowed...) {
		return nil
	}
	finding := v.Reject("must be %s", Alternatives(allowed))
	finding.Proposed = report.Nearest(v.Text(), allowed)
	return finding
}

// AtMostOne checks that no two of a map's fields are set, and returns the first that is, or nil.
func (v *Value) AtMostOne(keys ...string) *Value {
	var first *Value
	for key, n := range v.Node.Fields() {
		if n.IsNull() || !slices.Contains(keys, key.Text()) {
			continue
		}
		if field := v.Field(key.Text(), n); first == nil {
			first = field
		} else {
			field.RejectField("is not allowed beside %s", first.Key).Because(first)
		}
	}
	return first
}

// ExactlyOne checks that one of a map's fields is set, and no other of them.
func (v *Value) ExactlyOne(keys ...string) {
	if v.AtMostOne(keys...) != nil {
		return
	}
	if v.IsSet() {
		v.RejectField("must have one of %s", Alternatives(keys))
	} else {
		v.Missing("must have one of " + Alternatives(keys))
	}
}

// Unique checks that no two of the values have the same text. Empty ones do not count.
func Unique(values []*Value) {
	UniqueBy(values, "must be unique", (*Value).Text)
}

// UniqueBy checks that no two of the values have the same identity. Empty ones do not count.
func UniqueBy(values []*Value, problem string, identity func(*Value) string) {
	if len(values) < 2 {
		return
	}
	first := make(map[string]*Value, len(values))
	for _, v := range values {
		id := identity(v)
		if earlier := first[id]; earlier != nil {
			v.Reject("%s", problem).Because(earlier)
		} else if id != "" {
			first[id] = v
		}
	}
}

// WrongType reports a value that the server cannot decode as what is wanted, such as "a string".
func (v *Value) WrongType(wanted string) *Finding {
	finding := v.RejectField("is %s, but must be %s", v.Node.Kind(), wanted)
	finding.Undecodable = true
	switch spelt := node.Resolve(v.Text()); {
	case !v.Node.IsScalar() || !v.IsSet():
	case wanted == node.String.String():
		finding.Suggestion = "put it in quotes"
	case v.IsString() && wanted == spelt.String():
		finding.Suggestion = "write it without quotes"
	}
	return finding
}

// Unknown reports a key that is not among the known ones. home is the field of the same map that
// does have such a key, if there is one.
func (v *Value) Unknown(known []string, home string) *Finding {
	finding := v.add(UnknownField, "is an unknown field")
	finding.Undecodable = true
	if home != "" {
		finding.Suggestion = "it may belong under " + home
		return finding
	}
	absent := slices.DeleteFunc(known, func(key string) bool {
		return report.Nearest(v.Key, []string{key}) == "" || v.Parent.Node.Key(key) != nil
	})
	slices.Sort(absent)
	finding.Proposed = report.Nearest(v.Key, absent)
	return finding
}

// Alternatives gives "a, b or c".
func Alternatives(words []string) string {
	const most = 12
	switch last := len(words) - 1; {
	case last < 1:
		return strings.Join(words, "")
	case last >= most:
		return strings.Join(words[:most], ", ") + " or another of " + report.Count(len(words), "choice")
	default:
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
}
