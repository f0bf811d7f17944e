package rules

import "github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"

func workloadRules() builtin.Rules {
	return builtin.Rules{
		"apps/v1.DeploymentSpec":  deployment,
		"apps/v1.StatefulSetSpec": statefulSet,
		"apps/v1.DaemonSetSpec":   daemonSet,
		"apps/v1.ReplicaSetSpec": func(v *value) {
			selectsOwnPods(v)
			keepsPodsRunning(v)
		},
		"core/v1.ReplicationControllerSpec": func(v *value) {
			hasLabels(v.Get("template", "metadata", "labels"), v.Get("selector"))
			keepsPodsRunning(v)
		},
	}
}

func keepsPodsRunning(spec *value) {
	notNegative(spec, "replicas", "minReadySeconds")
	spec.Get("template", "spec", "restartPolicy").OneOf("Always")
	spec.Get("template", "spec", "activeDeadlineSeconds").Forbid("for pods that are kept running")
}

func deployment(spec *value) {
	selectsOwnPods(spec)
	keepsPodsRunning(spec)
	notNegative(spec, "revisionHistoryLimit", "progressDeadlineSeconds")

	const defaultDeadline = 600
	switch deadline, ready := spec.Get("progressDeadlineSeconds"), spec.Get("minReadySeconds"); {
	case deadline.IsSet() && deadline.Int() <= ready.Int():
		deadline.Reject("must be more than minReadySeconds").Because(ready)
	case !deadline.IsSet() && ready.Int() >= defaultDeadline:
		ready.Reject("must be less than progressDeadlineSeconds, which is %d by default", defaultDeadline).Because(deadline)
	}

	strategy, rolling := spec.Get("strategy", "type"), spec.Get("strategy", "rollingUpdate")
	if strategy.Is("Recreate") {
		rolling.Forbid("with the type Recreate").Because(strategy)
	}
	surge, unavailable := rolling.Get("maxSurge"), rolling.Get("maxUnavailable")
	extra, fewer := countOrPercent(surge), countOrShare(unavailable)
	if surge.IsSet() && unavailable.IsSet() && extra == 0 && fewer == 0 { // both default to 25%
		unavailable.Reject("must not be 0 when maxSurge is").Because(surge)
	}
}

func daemonSet(spec *value) {
	selectsOwnPods(spec)
	keepsPodsRunning(spec)
	notNegative(spec, "revisionHistoryLimit")

	strategy, rolling := spec.Get("updateStrategy", "type"), spec.Get("updateStrategy", "rollingUpdate")
	if !strategy.Is("", "RollingUpdate") {
		return
	}
	surge, unavailable := rolling.Get("maxSurge"), rolling.Get("maxUnavailable")
	extra, fewer := countOrShare(surge), countOrShare(unavailable)
	if !unavailable.IsSet() {
		fewer = 1
	}
	switch {
	case extra > 0 && fewer > 0:
		surge.Reject("must be 0 unless maxUnavailable is").Because(unavailable, strategy)
	case extra == 0 && fewer == 0:
		unavailable.Reject("must not be 0 when maxSurge is").Because(surge, strategy)
	}
}

func statefulSet(spec *value) {
	// The controller overwrites these, so the server does not look at them.
	pod, claims := spec.Get("template", "spec"), spec.Get("volumeClaimTemplates")
	pod.Get("hostname").Waive()
	pod.Get("subdomain").Waive()
	claimed := declaredNames(claims, "metadata", "name")
	for _, volume := range pod.Get("volumes").Items() {
		if claimed.mayHave(volume.Get("name").Text()) {
			volume.Waive()
		}
	}

	selectsOwnPods(spec)
	keepsPodsRunning(spec)
	dnsLabel.check(spec.Get("serviceName"))
	for _, name := range claims.Each("metadata", "name") {
		name.Require("")
		dnsLabel.check(name)
	}
	spec.Get("ordinals", "start").AtLeast(0)
	for policy := range spec.Get("persistentVolumeClaimRetentionPolicy").Fields() {
		policy.OneOf("Delete", "Retain")
	}
	strategy, rolling := spec.Get("updateStrategy", "type"), spec.Get("updateStrategy", "rollingUpdate")
	if strategy.Is("OnDelete") {
		rolling.Forbid("with the type OnDelete").Because(strategy)
	}
	if strategy.Is("Recreate") {
		statefulSetRecreateStrategy.require(strategy)
	}
	rolling.Get("partition").AtLeast(0)
}
