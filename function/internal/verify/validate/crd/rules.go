package crd

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ruleRun applies the CEL rules of a schema to one resource, or to one update of it.
type ruleRun struct {
	isUpdate bool
	steps    *budget
	// cost is what is left of the server's own budget for the rules of a request.
	cost int64
	// flawed has the values that hold a finding of the schema. A rule takes its schema for granted.
	flawed map[*node.Node]bool
	// paid has the rules whose compilation this run was charged for, even if another did the work.
	paid map[*ruleSet]bool
}

func newRuleRun(steps *budget, findings []*inspect.Finding) *ruleRun {
	run := &ruleRun{
		steps:  steps,
		cost:   celconfig.RuntimeCELCostBudget,
		flawed: map[*node.Node]bool{},
		paid:   map[*ruleSet]bool{},
	}
	for _, finding := range findings {
		for at := finding.At; at != nil; at = at.Parent {
			run.flawed[at.Node] = at.Node != nil
		}
	}
	return run
}

// walk applies the rules to a value and all within it. old is the same field before an update.
func (r *ruleRun) walk(s *schema, v, old *inspect.Value) {
	if s == nil || !v.IsSet() || v.IsPlaceholder(v.Text()) || old.IsPlaceholder(old.Text()) || r.cost < 0 {
		return
	}
	if !r.steps.spend(lookUps(v.Node.Len(), old.Node)) {
		return
	}
	if s.load(); !r.flawed[v.Node] && !r.flawed[old.Node] {
		r.apply(s, v, old)
	}
	for child := range v.Fields() {
		r.walk(s.of(child.Key), child, old.Get(child.Key))
	}
	// Only the items of a list with keys have an earlier self.
	oldItems, none := map[string]*inspect.Value{}, old.Field("", nil)
	if s.listType == "map" {
		for _, item := range old.Items() {
			oldItems[s.identity(item, r.steps)] = item
		}
	}
	for _, item := range v.Items() {
		oldItem := none
		if len(oldItems) > 0 {
			oldItem = cmp.Or(oldItems[s.identity(item, r.steps)], none)
		}
		r.walk(s.items, item, oldItem)
	}
}

// apply runs the rules of one level.
func (r *ruleRun) apply(s *schema, v, old *inspect.Value) {
	set := &s.creation
	if r.isUpdate {
		set = &s.transitions
	}
	if len(set.rules) == 0 {
		return
	}
	if !r.paid[set] {
		r.paid[set] = true
		r.steps.spend(stepsToCompile(set, s.source))
	}
	if !r.steps.spend(len(set.rules) + v.Node.Size() + old.Node.Size()) {
		return
	}
	validator, self, oldSelf := s.compile(set, v.Parent == nil || s.embedded), inspect.Plain(v.Node), inspect.Plain(old.Node)
	var failures field.ErrorList
	failures, r.cost = validator.Validate(context.Background(), nil, nil, self, oldSelf, r.cost)
	for _, failure := range failures {
		// A rule that does not compile is the definition's fault, or needs a newer Kubernetes.
		if !strings.HasPrefix(failure.Detail, "rule compile") && r.steps.spend(len(set.rules)+v.Node.Size()) {
			s.reject(v, old, failure, set.rules)
		}
	}
}

// reject turns the failure of one of the rules into a finding.
func (s *schema) reject(v, old *inspect.Value, failure *field.Error, rules apiextensionsv1.ValidationRules) {
	// A failure names its rule only by the message, and not at all if an expression wrote that.
	suspects := collect.Filter(rules, func(rule apiextensionsv1.ValidationRule) bool {
		return strings.HasSuffix(failure.Detail, messageOf(rule))
	})
	if len(suspects) == 0 {
		suspects = collect.Filter(rules, func(rule apiextensionsv1.ValidationRule) bool { return rule.MessageExpression != "" })
	}
	words := wordsOf(suspects...)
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

func messageOf(rule apiextensionsv1.ValidationRule) string { return cmp.Or(rule.Message, rule.Rule) }

// named returns the properties whose names in CEL are among the words.
func (s *schema) named(words map[string]bool) []string {
	return collect.Filter(slices.Sorted(maps.Keys(s.load().properties)), func(key string) bool {
		escaped, _ := apiservercel.Escape(key)
		return words[key] || words[escaped]
	})
}

// fieldsRead returns the innermost fields of a value, present or not, that a rule with these words
// may read. Only they can be to blame, and only a placeholder in them can change the outcome.
func (s *schema) fieldsRead(v *inspect.Value, words map[string]bool) (fields []*inspect.Value) {
	if s == nil || v.Node.IsEmpty() {
		return []*inspect.Value{v}
	}
	for _, key := range s.named(words) {
		fields = append(fields, s.properties[key].fieldsRead(v.Get(key), words)...)
	}
	for _, item := range v.Items() {
		fields = append(fields, s.items.fieldsRead(item, words)...)
	}
	if len(fields) == 0 {
		return []*inspect.Value{v}
	}
	return fields
}

// narrow returns the innermost field that holds all that a rule with these words reads.
func (s *schema) narrow(v *inspect.Value, words map[string]bool) *inspect.Value {
	if keys := s.named(words); len(keys) == 1 && v.Get(keys[0]).IsSet() {
		return s.properties[keys[0]].narrow(v.Get(keys[0]), words)
	}
	return v
}
