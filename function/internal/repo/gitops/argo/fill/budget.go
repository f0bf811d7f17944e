package fill

import (
	"reflect"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

const (
	// mostSteps bounds the work and the memory of one set alike, since making bytesPerStep bytes is a step.
	mostSteps    = 10_000_000
	bytesPerStep = 16
	// mostSharedSteps is for all the sets of a repository.
	mostSharedSteps = 5 * mostSteps
	// mostTime stops the work that steps do not measure well.
	mostTime = 10 * time.Second
	// mostBytes is for one value, and for one filled string.
	mostBytes = 4 << 20
	// mostDepth is for values and for blocks. With mostCalls, which is for one string, it bounds the stack.
	mostDepth = 100
	mostCalls = 1000

	stepsToParse = 1000
	stepsToAct   = 4
)

var (
	errTooLong  = limit("this ApplicationSet takes more than the limit of %d steps or %s", mostSteps, mostTime)
	errTooMany  = limit("this repository's ApplicationSets take more than the limit of %d steps", mostSharedSteps)
	errTooLarge = limit("a value here is larger than the limit of %d MiB", mostBytes>>20)
	errTooDeep  = limit("a value or block here is nested deeper than the limit of %d", mostDepth)
	errTooOften = limit("this template calls others more than the limit of %d times", mostCalls)
)

func limit(format string, args ...any) error {
	return report.Errorf(report.LimitExceeded, report.Place{}, format, args...)
}

// Budget counts the work for one set. Once a limit is passed, all further work fails.
type Budget struct {
	// Earlier counts the steps that the repository's other sets have taken.
	Earlier int

	steps, calls int
	deadline     time.Time
	exceeded     error
}

// Spend counts some steps.
func (b *Budget) Spend(steps int) error {
	const stepsPerLookAtClock = 256
	if b.deadline.IsZero() {
		b.deadline = time.Now().Add(mostTime)
	}
	before := b.steps
	b.steps += steps
	looksAtClock := before/stepsPerLookAtClock != b.steps/stepsPerLookAtClock
	if looksAtClock && time.Now().After(b.deadline) {
		b.steps += mostSteps
	}
	if b.steps > mostSteps {
		return b.refuseIf(true, errTooLong)
	}
	return b.refuseIf(b.Total() > mostSharedSteps, errTooMany)
}

// Total counts the steps of this set and the earlier ones.
func (b *Budget) Total() int { return b.Earlier + min(b.steps, mostSteps) }

// SpendOn counts the making of a value, and refuses one that is too large or holds itself.
func (b *Budget) SpendOn(value any) error {
	return b.Spend(b.weigh(reflect.ValueOf(value)).bytes / bytesPerStep)
}

func (b *Budget) refuseIf(passed bool, err error) error {
	if passed && b.exceeded == nil {
		b.exceeded = err
	}
	return b.exceeded
}

// weight is the size that values have when printed, where a shared part counts each time.
type weight struct{ parts, bytes int }

// weigh stops early, with the budget exceeded, if the values pass a limit.
func (b *Budget) weigh(values ...reflect.Value) (w weight) {
	var add func(v reflect.Value, depth int)
	add = func(v reflect.Value, depth int) {
		if v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		w.parts++
		if w.bytes += bytesPerStep; v.Kind() == reflect.String {
			w.bytes += v.Len()
		}
		if b.refuseIf(w.bytes > mostBytes, errTooLarge) != nil || b.refuseIf(depth > mostDepth, errTooDeep) != nil {
			return
		}
		if v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
			for key, inner := range v.Seq2() {
				if v.Kind() == reflect.Map {
					w.bytes += len(key.String())
				}
				add(inner, depth+1)
			}
		}
	}
	for _, v := range values {
		add(v, 0)
	}
	return w
}

// output is the text of one string. Each write counts, even an empty one.
type output struct {
	budget *Budget
	text   strings.Builder
}

func (o *output) Write(text []byte) (int, error) {
	if err := o.budget.refuseIf(o.text.Len()+len(text) > mostBytes, errTooLarge); err != nil {
		return 0, err
	}
	if err := o.budget.Spend(stepsToAct + len(text)/bytesPerStep); err != nil {
		return 0, err
	}
	return o.text.Write(text)
}
