package rules

import "github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"

const rbacGroup = "rbac.authorization.k8s.io"

func rbacRules() builtin.Rules {
	return builtin.Rules{
		"rbac/v1.Role": func(v *value) {
			for _, urls := range v.Get("rules").Each("nonResourceURLs") {
				if !urls.IsZero() {
					urls.Forbid("in a Role, only in a ClusterRole")
				}
			}
		},
		"rbac/v1.PolicyRule":  policyRule,
		"rbac/v1.RoleBinding": func(v *value) { v.Get("roleRef", "kind").OneOf("Role", "ClusterRole") },
		"rbac/v1.ClusterRoleBinding": func(v *value) {
			v.Get("roleRef", "kind").OneOf("ClusterRole")
			for _, subject := range v.Get("subjects").Items() {
				if kind := subject.Get("kind"); kind.Is("ServiceAccount") {
					subject.Get("namespace").Require("a ClusterRoleBinding must say where a ServiceAccount is").Because(kind)
				}
			}
		},
		"rbac/v1.RoleRef": func(v *value) {
			v.Get("apiGroup").OneOf(rbacGroup)
			pathSegment.check(v.Get("name"))
		},
		"rbac/v1.Subject": subject,
	}
}

func policyRule(v *value) {
	urls := v.Get("nonResourceURLs")
	if urls.IsZero() {
		v.Get("apiGroups").Require("").Because(urls)
		v.Get("resources").Require("").Because(urls)
		return
	}
	for _, key := range []string{"apiGroups", "resources", "resourceNames"} {
		if field := v.Get(key); !field.IsZero() {
			field.Forbid("beside nonResourceURLs").Because(urls)
		}
	}
}

func subject(v *value) {
	kind, group := v.Get("kind"), v.Get("apiGroup")
	kind.OneOf("ServiceAccount", "User", "Group")
	if kind.Is("User", "Group") {
		group.OneOf(rbacGroup).Because(kind)
	} else if kind.Is("ServiceAccount") {
		dnsName.check(v.Get("name"))
		if !group.IsZero() {
			group.Reject("must be empty for a ServiceAccount").Because(kind)
		}
	}
}
