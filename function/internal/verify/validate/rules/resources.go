package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func resourceRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.ResourceRequirements": requirements,
		"core/v1.ResourceQuotaSpec":    quota,
		"core/v1.LimitRangeSpec":       func(v *value) { inspect.Unique(v.Get("limits").Each("type")) },
		"core/v1.LimitRangeItem":       limitRange,
	}
}

func requirements(v *value) {
	limits := map[string]*value{}
	for limit := range v.Get("limits").Fields() {
		containerResource(limit)
		limits[limit.Key] = limit
	}
	for request := range v.Get("requests").Fields() {
		containerResource(request)
		exact := isExtended(request.Key) || strings.HasPrefix(request.Key, "hugepages-")
		switch limit := limits[request.Key]; {
		case limit == nil && exact:
			v.Get("limits").Field(request.Key, nil).Missing("this resource cannot be requested without a limit").Because(request)
		case limit == nil:
		case exact && exceeds(limit, request):
			request.Reject("must equal the limit, as this resource cannot be overcommitted").Because(limit)
		case exceeds(request, limit):
			request.Reject("must be at most the limit").Because(limit)
		}
	}
}

// isExtended reports whether a resource is one that a device plugin or an operator provides.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

func containerResource(amount *value) {
	knownResource(amount, []string{"cpu", "memory", "ephemeral-storage"}, "hugepages-")
	notNegativeQuantity(amount)
	if thousandths := inThousandths(amount); isExtended(amount.Key) && math.Mod(thousandths, 1000) != 0 {
		amount.Reject("must be a whole number")
	}
}

// knownResource checks a key of a resource list. One without a domain must be Kubernetes' own.
func knownResource(amount *value, standard []string, prefixes ...string) {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(amount.Key, prefix) }
	switch {
	case strings.Contains(amount.Key, "/"):
		qualifiedName.checkKey(amount)
	case !slices.Contains(standard, amount.Key) && !slices.ContainsFunc(prefixes, hasPrefix):
		finding := amount.RejectField("is no standard resource, and has no domain")
		finding.Subject, finding.Proposed = inspect.UnknownField, report.Nearest(amount.Key, standard)
	}
}

func quota(v *value) {
	standard := []string{
		"cpu", "memory", "ephemeral-storage", "limits.cpu", "limits.memory", "limits.ephemeral-storage",
		"requests.cpu", "requests.memory", "requests.ephemeral-storage", "requests.storage",
		"configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets",
		"services", "services.loadbalancers", "services.nodeports",
	}
	for amount := range v.Get("hard").Fields() {
		knownResource(amount, standard, "hugepages-", "requests.hugepages-")
		notNegativeQuantity(amount)
	}
}

func limitRange(v *value) {
	kind := v.Get("type")
	if !strings.Contains(kind.Text(), "/") {
		kind.OneOf("Container", "Pod", "PersistentVolumeClaim")
	}
	ascending := []string{"min", "defaultRequest", "default", "max"}
	lower := map[string]*value{}
	for _, key := range ascending {
		bound := v.Get(key)
		if kind.Is("Pod") && strings.HasPrefix(key, "default") && !bound.IsZero() {
			bound.Forbid("for the type Pod").Because(kind)
		}
		for amount := range bound.Fields() {
			if kind.Is("Container", "Pod") {
				knownResource(amount, []string{"cpu", "memory", "ephemeral-storage"}, "hugepages-")
			}
			if below := lower[amount.Key]; below != nil && exceeds(below, amount) {
				amount.Reject("must be at least its %s", below.Parent.Key).Because(below)
			}
			lower[amount.Key] = amount
		}
	}
}

func notNegativeQuantity(v *value) {
	if amount, _ := v.Quantity(); amount < 0 {
		v.Reject("must be at least 0")
	}
}

// inThousandths rounds a quantity up, as the server does in a resource list.
func inThousandths(v *value) float64 {
	amount, _ := v.Quantity()
	if whole := math.Round(amount * 1000); near(whole, amount*1000) {
		return whole
	}
	return math.Ceil(amount * 1000)
}

func exceeds(a, b *value) bool {
	first, second := inThousandths(a), inThousandths(b)
	return first > second && !near(first, second)
}

// near allows for the rounding of two spellings of one quantity.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-14*math.Abs(a) }
