package inplace

import (
	"slices"
	"strconv"
	"strings"
)

// Pipeline is the names of the steps in one Kptfile, in order. It is nil if the Kptfile is not known.
type Pipeline []string

// kpt gives every inline configMap the same name, so such a step is named by its position.
const (
	inlinePrefix = "configMap#"
	// UnknownInline names an inline step whose selectors hide the Kptfile, and so its position.
	UnknownInline = inlinePrefix + "?"
	// Arguments names the step whose config is the arguments of `kpt fn eval`. It is what kpt calls
	// the ConfigMap that it makes of them, or of an inline configMap.
	Arguments = "function-input"
)

// InlineName names an inline step by its position among the inline edit steps, counted from 1.
func InlineName(position int) string { return inlinePrefix + strconv.Itoa(position) }

// RunsAfter reports whether both steps are in the pipeline, and the first runs after the second.
func (p Pipeline) RunsAfter(step, other string) bool {
	i := slices.Index(p, other)
	return i >= 0 && slices.Index(p, step) > i
}

// IsRemoved reports whether an inline step is no longer at its position. Its rename must be undone,
// since the step that made it may now run under another number.
func (p Pipeline) IsRemoved(step string) bool {
	return strings.HasPrefix(step, inlinePrefix) && slices.Contains(p, InlineName(1)) && !slices.Contains(p, step)
}
