package inspect

import (
	"context"
	"time"
)

// RuleTime is how long the CEL rules of one resource may take. Real ones take milliseconds, but
// CEL's costs do not bound compiling a rule, a regular expression, or a loop over a huge list.
const RuleTime = 4 * time.Second

// Within reports whether some work ends before its context does. If not, the work is left behind,
// since only CEL's loops heed a context. A panic in it is the caller's.
func Within(ctx context.Context, work func()) bool {
	ended := make(chan any, 1)
	go func() {
		defer func() { ended <- recover() }()
		work()
	}()
	select {
	case cause := <-ended:
		if cause != nil {
			panic(cause)
		}
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
