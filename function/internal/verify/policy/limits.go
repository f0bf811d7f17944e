package policy

import (
	"context"
	"sync"
	"sync/atomic"

	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// usualCost is the most that a policy may spend on the average resource, after a first
// RuntimeCELCostBudget. The server's limit alone would let it take seconds over each.
const usualCost = celconfig.RuntimeCELCostBudget / 50

// limited is a policy that is compiled when first used, and given up once it takes too much work.
type limited struct {
	program func() *program
	// excess is what it has spent beyond the usualCost of each run.
	excess  atomic.Int64
	stalled atomic.Bool
}

func (cache *Cache) limited(spec *node.Node) *limited {
	return cache.programs.Value(spec, func() *limited {
		return &limited{program: sync.OnceValue(func() *program { return compile(spec) })}
	})
}

// use returns the failures that some work with the program finds, or false if the policy is given up.
func (l *limited) use(work func(p *program, budget *int64) []failure) ([]failure, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), inspect.RuleTime)
	defer cancel()
	var failures []failure
	budget := int64(celconfig.RuntimeCELCostBudget)
	if l.stalled.Load() || !inspect.Within(ctx, func() { failures = work(l.program(), &budget) }) ||
		l.excess.Add(celconfig.RuntimeCELCostBudget-max(budget, 0)-usualCost) > celconfig.RuntimeCELCostBudget {
		l.stalled.Store(true)
		return nil, false
	}
	return failures, true
}
