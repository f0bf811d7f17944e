// Package rules holds what kube-apiserver checks beyond the schemas when a resource is created,
// one file for each area. Rules follow the target release with its default feature gates. They see a
// resource before defaulting, so each allows for the defaults of the fields that it reads, and
// leaves required fields and enums to the table of package builtin.
//
// A rule that depends on a second field names it with Because. That tells which step is to blame,
// and drops the finding if the field holds a placeholder.
package rules

import (
	"maps"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

type value = inspect.Value

// All returns the rules of the built-in types.
var All = sync.OnceValue(func() builtin.Rules {
	all := builtin.Rules{}
	for _, area := range []builtin.Rules{
		selectorRules(), podRules(), containerRules(), environmentRules(), probeRules(), securityRules(), schedulingRules(),
		volumeRules(), storageRules(), resourceRules(), workloadRules(), jobRules(), scalingRules(),
		serviceRules(), ingressRules(), networkPolicyRules(), rbacRules(), webhookRules(), configRules(), extensionRules(),
	} {
		maps.Copy(all, area)
	}
	return all
})

// notNegative checks some integer fields of a map.
func notNegative(v *value, keys ...string) {
	for _, key := range keys {
		if n := v.Node.Get(key); n != nil {
			v.Field(key, n).AtLeast(0)
		}
	}
}

// positive checks an integer that has no default, so that an absent one counts as 0.
func positive(v *value, most int64) {
	if v.IsSet() {
		v.Between(1, most)
	} else {
		v.Missing("")
	}
}
