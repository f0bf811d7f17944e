package rules

import "github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"

func probeRules() builtin.Rules {
	hasPort := func(v *value) { portOrName(v.Get("port")) }
	return builtin.Rules{
		"core/v1.Probe": func(v *value) {
			v.ExactlyOne("exec", "httpGet", "tcpSocket", "grpc")
			notNegative(v, "initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
			v.Get("terminationGracePeriodSeconds").AtLeast(1)
		},
		"core/v1.LifecycleHandler": func(v *value) { v.ExactlyOne("exec", "httpGet", "tcpSocket", "sleep") },
		"core/v1.HTTPGetAction":    hasPort,
		"core/v1.TCPSocketAction":  hasPort,
		"core/v1.GRPCAction":       hasPort,
		"core/v1.HTTPHeader":       func(v *value) { headerName.check(v.Get("name")) },
		"core/v1.SleepAction": func(v *value) {
			if notNegative(v, "seconds"); v.Get("seconds").IsZero() {
				podLifecycleSleepActionAllowZero.require(v.Get("seconds"))
			}
		},
	}
}

func sleepsWithinGracePeriod(pod *value) {
	grace, most := pod.Get("terminationGracePeriodSeconds"), int64(30)
	if grace.IsSet() {
		most = grace.Int()
	}
	for _, lifecycle := range pod.Get("containers").Each("lifecycle") {
		for hook := range lifecycle.Fields() {
			if seconds := hook.Get("sleep", "seconds"); seconds.Int() > max(most, 1) {
				seconds.Reject("must be at most terminationGracePeriodSeconds, which is 30 by default").Because(grace)
			}
		}
	}
}
