package rules

import (
	"math"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func securityRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.PodSecurityContext": func(v *value) {
			userOrGroup(v.Get("runAsUser"), v.Get("runAsGroup"), v.Get("fsGroup"))
			userOrGroup(v.Get("supplementalGroups").Items()...)
			inspect.Unique(v.Get("sysctls").Each("name"))
		},
		"core/v1.Sysctl": func(v *value) {
			if name := v.Get("name"); strings.Trim(name.Text(), "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" {
				name.Reject("must be lower-case letters, digits, '-' and '_', with '.' or '/' between its parts")
			}
		},
		"core/v1.SecurityContext": containerSecurity,
		"core/v1.SeccompProfile": func(v *value) {
			localProfile(v)
			relativePath(v.Get("localhostProfile"))
		},
		"core/v1.AppArmorProfile": localProfile,
	}
}

func userOrGroup(ids ...*value) {
	for _, id := range ids {
		id.Between(0, math.MaxInt32)
	}
}

func containerSecurity(v *value) {
	userOrGroup(v.Get("runAsUser"), v.Get("runAsGroup"))
	escalation := v.Get("allowPrivilegeEscalation")
	if !escalation.IsSet() || escalation.Node.Bool() {
		return
	}
	if privileged := v.Get("privileged"); privileged.Node.Bool() {
		escalation.Reject("must be true in a privileged container").Because(privileged)
	}
	for _, capability := range v.Get("capabilities", "add").Items() {
		if capability.Is("CAP_SYS_ADMIN") {
			capability.Reject("needs allowPrivilegeEscalation").Because(escalation)
		}
	}
}

func localProfile(v *value) {
	kind, file := v.Get("type"), v.Get("localhostProfile")
	if !kind.Is("Localhost") {
		file.Forbid("unless the type is Localhost").Because(kind)
	} else if !file.IsSet() {
		file.Missing("the type is Localhost").Because(kind)
	}
}
