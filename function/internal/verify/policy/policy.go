// Package policy applies what a repository itself tells its clusters to refuse: its
// ValidatingAdmissionPolicies, and the Pod Security labels of its Namespaces.
//
// A resource is judged as the server would see it on creation. Whatever cannot be known here, such
// as who asks, is marked as unknown, and a rule that reads it gives no verdict.
package policy

import (
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const admissionGroup = "admissionregistration.k8s.io"

type groupKind struct{ group, kind string }

var (
	policyKind     = groupKind{admissionGroup, "ValidatingAdmissionPolicy"}
	bindingKind    = groupKind{admissionGroup, "ValidatingAdmissionPolicyBinding"}
	mutatorKind    = groupKind{admissionGroup, "MutatingAdmissionPolicy"}
	definitionKind = groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
	namespaceKind  = groupKind{"", "Namespace"}
	limitRangeKind = groupKind{"", "LimitRange"}
	podKind        = groupKind{"", "Pod"}
)

func kindOf(id resource.ID) groupKind { return groupKind{id.Group, id.Kind} }

// Marks are texts of which a file with a rule has at least one.
var Marks = []string{policyKind.kind, securityLabelPrefix}

// Violation is one rule that a resource breaks.
type Violation struct {
	// Finding has the field that is the likeliest cause. Its Problem only tells rules apart.
	Finding *inspect.Finding
	Message string
	// Rule names the object that has the rule, and RuleAt is the rule's place in it.
	Rule   string
	RuleAt report.Place
	// Warns is set if the server accepts the resource all the same.
	Warns bool
	// OfPods is set if it is a workload's Pods that break the rule.
	OfPods bool
	// TooCostly is set for a policy that was given up. Besides it, only RuleAt is set.
	TooCostly bool
}

// Build is what one build deploys.
type Build struct {
	Resources []*resource.Resource
	// HasRules is set if it has a policy, a binding or a Pod Security label.
	HasRules bool

	byKind func() map[groupKind][]*resource.Resource
}

// NewBuild leaves out the resources that are not deployed.
func NewBuild(resources []*resource.Resource) *Build {
	resources = slices.DeleteFunc(slices.Clone(resources), (*resource.Resource).LocalConfig)
	byKind := sync.OnceValue(func() map[groupKind][]*resource.Resource {
		return collect.Group(resources, func(r *resource.Resource) groupKind { return kindOf(r.ID()) })
	})
	return &Build{Resources: resources, HasRules: slices.ContainsFunc(resources, isRule), byKind: byKind}
}

func isRule(r *resource.Resource) bool {
	if kindOf(r.ID()) != namespaceKind {
		return kindOf(r.ID()) == bindingKind || kindOf(r.ID()) == policyKind
	}
	isSecurityLabel := func(key string) bool { return strings.HasPrefix(key, securityLabelPrefix) }
	return slices.ContainsFunc(r.Root().Get("metadata", "labels").Keys(), isSecurityLabel)
}

// Cache keeps what is compiled, as builds share their bases. Goroutines may share one.
type Cache struct {
	programs    parallel.Memo[*node.Node, *limited]    // by a policy's spec
	definitions parallel.Memo[*node.Node, *customKind] // by a CRD's spec
}

// Cluster is a cluster as one build finds it. Goroutines may share one.
type Cluster struct {
	cache *Cache
	// release is the minor version of Kubernetes.
	release  int
	own      *Build
	peers    []*Build
	bindings []*binding

	kinds      parallel.Memo[groupKind, []*resource.Resource]
	customs    parallel.Memo[groupKind, *customKind]
	namespaces parallel.Memo[string, *node.Node]
	params     parallel.Memo[*resource.Resource, *node.Node]
}

// Cluster joins a build with the others that reach its cluster. It returns nil if none has a rule.
func (cache *Cache) Cluster(release int, own *Build, peers []*Build) *Cluster {
	if !own.HasRules && !slices.ContainsFunc(peers, func(b *Build) bool { return b.HasRules }) {
		return nil
	}
	c := &Cluster{cache: cache, release: release, own: own, peers: peers}
	c.bindings = c.readBindings()
	return c
}

// Violations returns the rules that a resource breaks. The document may be an earlier revision of it.
func (c *Cluster) Violations(id resource.ID, doc inspect.Document) []Violation {
	if kindOf(id) == policyKind {
		return c.invalidExpressions(doc)
	}
	req := c.newRequest(id, doc)
	if c.mayMutate(req) {
		return nil
	}
	violations := c.podSecurity(req)
	if isExempt(id) {
		return violations
	}
	for _, b := range c.bindings {
		if req.surelyMatches(b.policy.Get("matchConstraints")) && req.surelyMatches(b.spec.Get("matchResources")) {
			violations = append(violations, c.apply(b, req)...)
		}
	}
	return violations
}

// isExempt is for the kinds that no policy judges, so that a bad one can always be removed.
func isExempt(id resource.ID) bool {
	return id.Group == admissionGroup && strings.Contains(id.Kind, "AdmissionPolicy")
}

// all returns the cluster's objects of a kind. The build's own form of one comes before that of a
// peer, and one on which peers disagree is left out.
func (c *Cluster) all(kind groupKind) []*resource.Resource {
	return c.kinds.Value(kind, func() []*resource.Resource {
		nameOf := func(r *resource.Resource) string { return r.ID().QualifiedName() }
		objects := slices.Clone(c.own.byKind()[kind])
		isOwn := collect.Set(objects, nameOf)
		var others []*resource.Resource
		for _, peer := range c.peers {
			others = append(others, peer.byKind()[kind]...)
		}
		forms := collect.Group(others, nameOf)
		for _, r := range others {
			differs := func(other *resource.Resource) bool { return !node.Equal(other.Root(), r.Root()) }
			if name := nameOf(r); !isOwn[name] && forms[name][0] == r && !slices.ContainsFunc(forms[name], differs) {
				objects = append(objects, r)
			}
		}
		return objects
	})
}

// named returns an object of a kind that has no namespace, or nil.
func (c *Cluster) named(kind groupKind, name string) *resource.Resource {
	return collect.Find(c.all(kind), func(r *resource.Resource) bool { return r.ID().Name == name })
}

func documentOf(r *resource.Resource) inspect.Document {
	return inspect.Document{Root: r.Root(), Literal: r.Literal}
}
