package crd

import (
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// budget is the steps that the check of one resource may still take. Defaults within defaults,
// alternatives, long lists and patterns multiply the work, so that a small schema could stall it.
type budget struct{ left int }

const (
	baseSteps    = 50_000
	stepsPerNode = 200
	// A step is about the work of checking one value, and so of this many of the smaller things.
	bytesPerStep = 128
	keysPerStep  = 16
	costPerStep  = 32 // in CEL's units
	// stepsPerRule is for compiling a CEL rule, however short.
	stepsPerRule = 40
)

// stepsFor returns what a value adds to the budget of its resource.
func stepsFor(n *node.Node) int {
	steps := stepsPerNode + len(n.Text())
	for _, value := range n.Fields() {
		steps += stepsFor(value)
	}
	for _, item := range n.Items() {
		steps += stepsFor(item)
	}
	return steps
}

// stepsToCompile returns the steps for compiling some rules, and for giving types to their schema.
func stepsToCompile(set *ruleSet, source *node.Node) int {
	steps := source.Size() / keysPerStep
	for _, rule := range set.rules {
		steps += stepsPerRule + (len(rule.Rule)+len(rule.MessageExpression))/keysPerStep
	}
	return steps
}

// spend reports whether the check may take some more steps. Once it may not, it never may again.
func (b *budget) spend(steps int) bool {
	b.left = max(b.left-steps, -1)
	return b.left >= 0
}

func (b *budget) exhaust() { b.left = -1 }

// findings returns what was found in a resource, unless its check ran out of steps.
func (b *budget) findings(root *inspect.Value) []*inspect.Finding {
	if b.left < 0 {
		return []*inspect.Finding{{At: root, Subject: inspect.TooCostly}}
	}
	return root.Findings()
}

// lookUps returns the steps for looking up some keys in a map.
func lookUps(keys int, in *node.Node) int { return keys * (1 + in.Len()/keysPerStep) }

// spell returns a value as JSON, or "" if the budget is spent.
func (b *budget) spell(n *node.Node) string {
	if !b.spend(1) {
		return ""
	}
	text := node.AppendJSON(nil, n)
	b.spend(len(text) / keysPerStep)
	return string(text)
}
