package rules

import (
	"math"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func schedulingRules() builtin.Rules {
	weighted := func(v *value) { positive(v.Get("weight"), 100) }
	return builtin.Rules{
		"core/v1.Toleration":              toleration,
		"core/v1.PreferredSchedulingTerm": weighted,
		"core/v1.WeightedPodAffinityTerm": weighted,
		"core/v1.NodeSelector": func(v *value) { // unlike a preference, it must have valid label values
			for _, expressions := range v.Get("nodeSelectorTerms").Each("matchExpressions") {
				for _, values := range expressions.Each("values") {
					labelValue.check(values.Items()...)
				}
			}
		},
		"core/v1.NodeSelectorTerm": func(v *value) {
			for _, key := range v.Get("matchFields").Each("key") {
				key.OneOf("metadata.name")
			}
		},
		"core/v1.NodeSelectorRequirement": func(v *value) {
			qualifiedName.check(v.Get("key"))
			valuesFitOperator(v)
		},
		"core/v1.PodAffinityTerm": func(v *value) {
			qualifiedName.check(v.Get("topologyKey"))
			dnsLabel.checkSet(v.Get("namespaces").Items()...)
		},
		"core/v1.TopologySpreadConstraint": func(v *value) {
			positive(v.Get("maxSkew"), math.MaxInt64)
			v.Get("minDomains").AtLeast(1)
			if action := v.Get("whenUnsatisfiable"); action.Is("ScheduleAnyway") {
				v.Get("minDomains").Forbid("with ScheduleAnyway").Because(action)
			}
		},
		"scheduling/v1.PriorityClass": priorityClass,
		"node/v1.RuntimeClass":        func(v *value) { dnsLabel.check(v.Get("handler")) },
		"node/v1.Scheduling":          func(v *value) { checkLabels(v.Get("nodeSelector")) },
	}
}

func toleration(v *value) {
	key, operator, text := v.Get("key"), v.Get("operator"), v.Get("value")
	qualifiedName.check(key)
	if operator.Is("Gt", "Lt") {
		taintTolerationComparisonOperators.require(operator)
	}
	if operator.Is("", "Equal") {
		key.Require("the operator is not Exists").Because(operator)
		labelValue.check(text)
	} else if operator.Is("Exists") && !text.IsZero() {
		text.Forbid("with the operator Exists").Because(operator)
	}
	if effect := v.Get("effect"); effect.Is("", "NoSchedule", "PreferNoSchedule") {
		v.Get("tolerationSeconds").Forbid("unless the effect is NoExecute").Because(effect)
	}
}

func priorityClass(v *value) {
	const highestOfUsers = 1_000_000_000
	switch name, priority := v.Get("metadata", "name"), v.Get("value"); {
	case name.Is("system-node-critical", "system-cluster-critical"):
	case strings.HasPrefix(name.Text(), "system-"):
		name.Reject("must not start with system-, which is reserved")
	case priority.Int() > highestOfUsers:
		priority.Reject("must be at most %d", highestOfUsers).Because(name)
	}
}
