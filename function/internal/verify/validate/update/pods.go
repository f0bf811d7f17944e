package update

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var podFields = []immutable{
	{"spec.*", nil},
	{"spec.containers", changesImages},
	{"spec.initContainers", changesImages},
	{"spec.activeDeadlineSeconds", shortens},
	{"spec.tolerations", addsTolerations},
	{"spec.schedulingGates", func(c change) bool { return hasAll(c.old, c.now) }},
	{"spec.nodeSelector", narrowsGatedSelector},
	{"spec.affinity", narrowsGatedAffinity},
	{"metadata.annotations", keepsAppArmor},
	// Admission fills these in.
	{"spec.priority", eitherIsUnset},
	{"spec.preemptionPolicy", eitherIsUnset},
	{"spec.serviceAccountName", func(c change) bool {
		return c.now == nil || c.old == nil && c.now.Text() == "default"
	}},
	{"spec.serviceAccount", always}, // an alias of the last
}

var jobFields = append([]immutable{{"spec.template", keepsJobPods}, {"spec.completions", keepsCompletions}},
	fixed("spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy",
		"spec.backoffLimitPerIndex", "spec.managedBy")...)

// changesImages also allows the pull policy that follows from a new image, since the stored one stays.
func changesImages(c change) bool {
	return slices.EqualFunc(c.old.Items(), c.now.Items(), func(old, now *node.Node) bool {
		if hasDefaultPullPolicy(old) && hasDefaultPullPolicy(now) {
			old, now = old.Without("imagePullPolicy"), now.Without("imagePullPolicy")
		}
		return node.Equal(old.Without("image"), now.Without("image"))
	})
}

func hasDefaultPullPolicy(container *node.Node) bool {
	return node.Equal(container, builtin.WithDefaults("core/v1.Container", container.Without("imagePullPolicy")))
}

func shortens(c change) bool {
	old, _ := c.old.Int()
	now, _ := c.now.Int()
	return c.old == nil || c.now != nil && now <= old
}

func addsTolerations(c change) bool {
	untimed := func(list *node.Node) *node.Node {
		return list.EditChildren(func(_, item *node.Node) *node.Node { return item.Without("tolerationSeconds") })
	}
	return c.old == nil || c.now != nil && hasAll(untimed(c.now), untimed(c.old))
}

func (c change) wasGated() bool { return c.before.Get("spec", "schedulingGates") != nil }

func narrowsGatedSelector(c change) bool {
	return c.wasGated() && node.Equal(builtin.Filled(c.old, c.now), c.now)
}

// narrowsGatedAffinity allows any node affinity that only adds to each term that was required.
func narrowsGatedAffinity(c change) bool {
	terms := func(affinity *node.Node) []*node.Node {
		required := affinity.Get("nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
		return required.Get("nodeSelectorTerms").Items()
	}
	narrows := func(old, now *node.Node) bool {
		appends := func(key string) bool { return onlyAppends(change{old: old.Get(key), now: now.Get(key)}) }
		return appends("matchExpressions") && appends("matchFields")
	}
	return c.wasGated() && keepsPodAffinity(c.old, c.now) &&
		(len(terms(c.old)) == 0 || slices.EqualFunc(terms(c.old), terms(c.now), narrows))
}

func keepsPodAffinity(old, now *node.Node) bool {
	return node.Equal(old.Get("podAffinity"), now.Get("podAffinity")) &&
		node.Equal(old.Get("podAntiAffinity"), now.Get("podAntiAffinity"))
}

func keepsAppArmor(c change) bool {
	profiles := func(annotations *node.Node) map[string]*node.Node {
		fields := annotations.FieldMap()
		maps.DeleteFunc(fields, func(key string, _ *node.Node) bool {
			return !strings.HasPrefix(key, "container.apparmor.security.beta.kubernetes.io/")
		})
		return fields
	}
	return maps.EqualFunc(profiles(c.old), profiles(c.now), node.Equal)
}

// keepsJobPods allows what may change while a Job is suspended.
func keepsJobPods(c change) bool {
	old, now := c.old.Get("spec"), c.now.Get("spec")
	// A service account that is left out comes back from its alias.
	for _, key := range []string{"serviceAccountName", "serviceAccount"} {
		now = builtin.Fill(now, key, old.Get(key))
	}
	if !c.before.Get("spec", "suspend").Bool() {
		return node.Equal(old, now) && node.Equal(c.old.Get("metadata"), c.now.Get("metadata"))
	}
	const mutablePodResourcesForSuspendedJobs = 36
	rest := func(pod *node.Node) *node.Node {
		if c.release >= mutablePodResourcesForSuspendedJobs {
			pod = builtin.EditContainers(pod, func(container *node.Node) *node.Node {
				return container.Without("resources")
			})
		}
		return pod.Without("nodeSelector").Without("tolerations").Without("schedulingGates").Without("affinity")
	}
	return node.Equal(rest(old), rest(now)) && keepsPodAffinity(old.Get("affinity"), now.Get("affinity"))
}

// keepsCompletions allows for the defaults: a Job with neither completions nor parallelism gets 1
// of each. An Indexed Job may change both together.
func keepsCompletions(c change) bool {
	before, after := c.before.Get("spec", "parallelism"), c.after.Get("spec", "parallelism")
	switch {
	case c.old == nil && before == nil && c.now.Text() == "1":
		return true
	case c.now == nil:
		return c.old.Text() == "1" && before != nil && after == nil // else the stored parallelism stays
	}
	isInStep := node.Equal(c.now, after) || after == nil && c.now.Text() == "1"
	return isInStep && c.after.Get("spec", "completionMode").Text() == "Indexed"
}
