package schema

import (
	"cmp"
	"strings"
	"sync"
)

// Ranks places kinds in the output: a negative rank comes first, and a kind with none is 0.
type Ranks map[string]int

// NewRanks ranks the kinds that come before and after all others.
func NewRanks(first, last []string) Ranks {
	ranks := Ranks{}
	for i, kind := range first {
		ranks[kind] = i - len(first)
	}
	for i, kind := range last {
		ranks[kind] = i + 1
	}
	return ranks
}

// Compare orders two kinds by their ranks, and then by their sort keys.
func (r Ranks) Compare(a, b GVK) int {
	if a == b {
		return 0
	}
	if order := cmp.Compare(r[a.Kind], r[b.Kind]); order != 0 {
		return order
	}
	return strings.Compare(a.SortKey(), b.SortKey())
}

// DefaultRanks is the legacy order: what others depend on first, and last the webhooks, which
// could refuse the rest before their own backends run.
var DefaultRanks = sync.OnceValue(func() Ranks {
	return NewRanks([]string{
		"Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition",
		"ServiceAccount", "PodSecurityPolicy", "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding",
		"ConfigMap", "Secret", "Endpoints", "Service", "LimitRange", "PriorityClass",
		"PersistentVolume", "PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob", "PodDisruptionBudget",
	}, []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"})
})

// SortKey orders kinds of one rank. An empty part sorts after any name.
func (g GVK) SortKey() string {
	return cmp.Or(g.Group, "~G") + "_" + cmp.Or(g.Version, "~V") + "_" + cmp.Or(g.Kind, "~K")
}
