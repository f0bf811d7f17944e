package crd

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// suspects returns the rules that may have failed. A failure names its rule only by the message,
// and not at all if an expression wrote that.
func (set *ruleSet) suspects(failure *field.Error) []rule {
	suspects := collect.Filter(set.rules, func(r rule) bool { return strings.HasSuffix(failure.Detail, messageOf(r)) })
	if len(suspects) == 0 {
		return collect.Filter(set.rules, func(r rule) bool { return r.MessageExpression != "" })
	}
	return suspects
}

// reject turns the failure of a rule into a finding.
func (r *ruleRun) reject(s *schema, v, old *inspect.Value, failure *field.Error, suspects []rule) {
	words := wordsOf(suspects...)
	if !r.steps.spend((v.Node.Size() + old.Node.Size()) * (1 + len(words)/keysPerStep)) {
		return
	}
	causes := s.fieldsRead(v, words)
	if old.IsSet() {
		causes = append(causes, s.fieldsRead(old, words)...)
	}

	at := v
	if failure.Field != (*field.Path)(nil).String() {
		at = v.Follow(failure.Field)
	} else if len(suspects) == 1 {
		at = s.narrow(v, words)
	}
	problem := "breaks a rule of its CRD"
	switch message := strings.TrimPrefix(failure.Detail, "failed rule: "); {
	case !v.HoldsSecret() && !old.HoldsSecret():
		problem += ": " + strings.Join(strings.Fields(message), " ")
	case len(suspects) == 1: // the failure's own words may derive from the secret
		problem += ": " + strings.Join(strings.Fields(messageOf(suspects[0])), " ")
	}
	reject := at.RejectField
	if at.IsSet() && at.Node.IsScalar() {
		reject = at.Reject
	}
	reject("%s", problem).Because(causes...)
}

func messageOf(r rule) string { return cmp.Or(r.Message, r.Rule) }

// namedField is a field whose key is a word of a rule. Its schema may be nil.
type namedField struct {
	schema *schema
	value  *inspect.Value
}

// named returns the fields of a value, present or not, whose keys are among the words.
func (s *schema) named(v *inspect.Value, words []string) (fields []namedField) {
	if s == nil {
		return nil
	}
	for _, word := range words {
		if word == "metadata" && v.Parent == nil { // of which a rule sees only the name
			fields = append(fields, namedField{value: v.Get("metadata", "name")})
		} else if property := s.load().properties[word]; property != nil {
			fields = append(fields, namedField{property, v.Get(word)})
		}
	}
	return fields
}

// fieldsRead returns the innermost fields of a value, present or not, that a rule with these words
// may read. Only they can be to blame, and only a placeholder in them can change the outcome.
func (s *schema) fieldsRead(v *inspect.Value, words []string) (fields []*inspect.Value) {
	if s == nil || v.Node.IsEmpty() {
		return []*inspect.Value{v}
	}
	for _, inner := range s.named(v, words) {
		fields = append(fields, inner.schema.fieldsRead(inner.value, words)...)
	}
	for _, item := range v.Items() {
		fields = append(fields, s.load().items.fieldsRead(item, words)...)
	}
	if len(fields) == 0 {
		return []*inspect.Value{v}
	}
	return fields
}

// narrow returns the innermost field that holds all that a rule with these words reads.
func (s *schema) narrow(v *inspect.Value, words []string) *inspect.Value {
	if inner := s.named(v, words); len(inner) == 1 && inner[0].value.IsSet() {
		return inner[0].schema.narrow(inner[0].value, words)
	}
	return v
}
