package crd

import (
	"cmp"
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ruleRun applies the CEL rules of a schema to one resource, or to one update of it.
type ruleRun struct {
	isUpdate bool
	steps    *budget
	// cost is what is left of the server's own budget for the rules of a request.
	cost int64
	// deadline is set by the first rule.
	deadline time.Time
	// flawed has the values that hold a finding of the schema. A rule takes its schema for granted.
	flawed map[*node.Node]bool
	// paid has the rules whose compilation this run was charged for, even if another did the work.
	paid map[*ruleSet]bool
	// broken has the rules that were needed, and that no server compiles.
	broken []*inspect.Finding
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
	for _, failure := range r.evaluate(s, set, v, old) {
		switch {
		case strings.HasPrefix(failure.Detail, "rule compile"):
			r.noteBroken(s, v, failure.Detail)
		case r.steps.spend(len(set.rules)):
			r.reject(s, v, old, failure, set.suspects(failure))
		}
	}
}

// evaluate returns the failures of some rules, within what is left of the steps, the cost and the time.
func (r *ruleRun) evaluate(s *schema, set *ruleSet, v, old *inspect.Value) field.ErrorList {
	if r.deadline.IsZero() {
		r.deadline = time.Now().Add(inspect.RuleTime)
	}
	ctx, cancel := context.WithDeadline(context.Background(), r.deadline)
	defer cancel()
	self, oldSelf := inspect.Plain(v.Node), inspect.Plain(old.Node)
	allowed := min(r.cost, int64(r.steps.left)*costPerStep)
	var failures field.ErrorList
	var left int64
	validate := func() {
		failures, left = s.compile(set, v.Parent == nil || s.embedded).Validate(ctx, nil, nil, self, oldSelf, allowed)
	}
	switch {
	case set.stalled.Load() || !inspect.Within(ctx, validate):
		set.stalled.Store(true)
		r.steps.exhaust()
		return nil
	case left >= 0:
		r.cost -= allowed - left
		r.steps.spend(int((allowed - left) / costPerStep))
	case allowed < r.cost && strings.Contains(failures[len(failures)-1].Detail, "running out of cost budget"):
		r.steps.exhaust()
	default: // the server gives up too, and refuses the resource
		r.cost = -1
	}
	return failures
}
