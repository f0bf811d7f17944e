package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// binding is a ValidatingAdmissionPolicyBinding that denies or warns.
type binding struct {
	// name is that of the binding and its policy, in words.
	name string
	// spec is the binding's own, and policy that of its policy.
	spec, policy *node.Node
	warns        bool
}

func (c *Cluster) readBindings() (bindings []*binding) {
	isFinal := func(r *resource.Resource) bool {
		return !holdsUnknown(withPlaceholdersUnknown(documentOf(r)).Get("spec"))
	}
	for _, r := range c.all(bindingKind) {
		spec := r.Root().Get("spec")
		policy, actions := c.named(policyKind, spec.Get("policyName").Text()), spec.Get("validationActions")
		if policy == nil || !lists(actions, "Deny", "Warn") || !isFinal(r) || !isFinal(policy) ||
			policy.Root().Get("spec", "matchConstraints", "resourceRules").Len() == 0 {
			continue
		}
		bindings = append(bindings, &binding{
			name:   fmt.Sprintf("%s %s, with the binding %s", policyKind.kind, policy.ID().Name, r.ID().Name),
			spec:   spec,
			policy: policy.Root().Get("spec"),
			warns:  !lists(actions, "Deny"),
		})
	}
	return bindings
}

// apply runs a binding's policy with each of its parameters.
func (c *Cluster) apply(b *binding, req *request) (violations []Violation) {
	for _, params := range c.paramsOf(b, req) {
		run := func(p *program, budget *int64) []failure { return p.run(req, params, budget) }
		failures, ended := c.cache.limited(b.policy).use(run)
		if !ended {
			return tooCostly(b.policy)
		}
		for _, f := range failures {
			if slices.ContainsFunc(violations, func(v Violation) bool { return v.Message == f.message }) {
				continue
			}
			violations = append(violations, Violation{
				Finding: req.finding(b.name+": "+f.source.Text(), f.at, f.related),
				Message: f.message,
				Rule:    b.name,
				RuleAt:  f.source.Origin(),
				Warns:   b.warns,
			})
		}
	}
	return violations
}

func tooCostly(spec *node.Node) []Violation {
	return []Violation{{TooCostly: true, RuleAt: spec.Origin()}}
}

// invalidExpressions returns the expressions for which the server refuses a policy itself.
func (c *Cluster) invalidExpressions(doc inspect.Document) (violations []Violation) {
	spec := doc.Root.Get("spec")
	if c.release > builtin.Release || holdsUnknown(withPlaceholdersUnknown(doc).Get("spec")) {
		return nil
	}
	faults, ended := c.cache.limited(spec).use(func(p *program, _ *int64) []failure { return p.faults })
	if !ended {
		return tooCostly(spec)
	}
	for _, list := range []string{"variables", "matchConditions", "validations"} {
		for _, entry := range inspect.New(doc).Get("spec", list).Items() {
			for field := range entry.Fields() {
				i := slices.IndexFunc(faults, func(f failure) bool { return f.source == field.Node })
				if i < 0 {
					continue
				}
				message := "an expression does not compile"
				finding := &inspect.Finding{At: field, Subject: inspect.WrongValue, Problem: message}
				if !entry.HoldsSecret() {
					message += ": " + faults[i].message
				}
				violations = append(violations, Violation{Finding: finding, Message: message})
			}
		}
	}
	return violations
}

// paramsOf returns one nil for a binding that needs no parameters. It returns none if the builds
// lack them, whatever parameterNotFoundAction says, since the cluster may have them.
func (c *Cluster) paramsOf(b *binding, req *request) (found []*node.Node) {
	kind, ref := b.policy.Get("paramKind"), b.spec.Get("paramRef")
	if kind.IsNull() || ref.IsNull() {
		return []*node.Node{nil}
	}
	gvk := schema.ParseGVK(kind.Get("apiVersion").Text(), kind.Get("kind").Text())
	name, namespace := ref.Get("name").TextOrEmpty(), cmp.Or(ref.Get("namespace").TextOrEmpty(), req.namespace)
	for _, r := range c.all(groupKind{gvk.Group, gvk.Kind}) {
		if r.ID().GVK != gvk || name != "" && r.ID().Name != name {
			continue
		}
		params := c.params.Value(r, func() *node.Node { return c.newRequest(r.ID(), documentOf(r)).object() })
		isInReach := params.Get("metadata", "namespace") == nil || namespace != "" && r.ID().Namespace == namespace
		if isInReach && surelySelects(ref.Get("selector"), params) {
			found = append(found, params)
		}
	}
	return found
}
