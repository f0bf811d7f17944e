package rules

import (
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func selectorRules() builtin.Rules {
	return builtin.Rules{
		"meta/v1.LabelSelector": func(v *value) { checkLabels(v.Get("matchLabels")) },
		"meta/v1.LabelSelectorRequirement": func(v *value) {
			v.Get("operator").OneOf("In", "NotIn", "Exists", "DoesNotExist")
			qualifiedName.check(v.Get("key"))
			valuesFitOperator(v)
			labelValue.check(v.Get("values").Items()...)
		},
	}
}

func valuesFitOperator(requirement *value) {
	operator, values := requirement.Get("operator"), requirement.Get("values")
	switch {
	case operator.Is("In", "NotIn"):
		values.Require("the operator " + operator.Text() + " needs values").Because(operator)
	case operator.Is("Exists", "DoesNotExist") && !values.IsZero():
		values.Forbid("with the operator " + operator.Text()).Because(operator)
	case operator.Is("Gt", "Lt") && values.Node.Len() != 1:
		values.Reject("must have one value for the operator %s", operator.Text()).Because(operator)
	}
}

// selectsOwnPods checks the selector of a workload's spec against its template.
func selectsOwnPods(spec *value) {
	selector, labels := spec.Get("selector"), spec.Get("template", "metadata", "labels")
	wanted, expressions := selector.Get("matchLabels"), selector.Get("matchExpressions")
	if selector.IsSet() && wanted.IsZero() && expressions.IsZero() {
		wanted.Missing("a selector must not be empty").Because(expressions)
	}
	hasLabels(labels, wanted)
	for _, expression := range expressions.Items() {
		if !object.Satisfies(labels.Node, expression.Node) {
			labels.Get(expression.Get("key").Text()).
				Reject("must satisfy the selector's matchExpressions").Because(expression)
		}
	}
}

func hasLabels(labels, wanted *value) {
	have := map[string]*value{}
	for label := range labels.Fields() {
		have[label.Key] = label
	}
	for want := range wanted.Fields() {
		switch label := have[want.Key]; {
		case label == nil:
			labels.Field(want.Key, nil).Missing("the selector asks for it").Because(want, labels)
		case label.Text() != want.Text():
			label.Reject("must be the same as in the selector").Because(want)
		}
	}
}
