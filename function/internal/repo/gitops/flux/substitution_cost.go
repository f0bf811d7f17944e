package flux

import (
	"cmp"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"
)

// unknownValue stands in for a variable that only the cluster knows, to see whether it matters.
const unknownValue = "unknown"

// measure returns the most bytes that a part of an expression can give, and adds what Flux's
// evaluator may make or search for it to spent. The evaluator itself cannot be stopped.
func (v variables) measure(part parse.Node, spent *float64) (size float64) {
	switch part := part.(type) {
	case *parse.TextNode:
		return float64(len(part.Value))
	case *parse.ListNode:
		for _, inner := range part.Nodes {
			size += v.measure(inner, spent)
		}
	case *parse.FuncNode:
		size = v.measureCall(part, spent)
		*spent += size
	}
	return size
}

func (v variables) measureCall(call *parse.FuncNode, spent *float64) float64 {
	value := cmp.Or(v.values[call.Param], unknownValue)
	length, arguments := float64(len(value)), 0.0
	var first *parse.TextNode // nil if the first argument is computed
	for i, argument := range call.Args {
		if arguments += v.measure(argument, spent); i == 0 {
			first, _ = argument.(*parse.TextNode)
		}
	}
	switch call.Name {
	case "//":
		if first != nil {
			return length + float64(strings.Count(value, first.Value))*arguments
		}
		return length + (length+1)*arguments
	case "#", "##", "%", "%%": // the pattern is tried on each prefix, and after a star at each place in that
		const stepsPerByte, stepsPerTry = 8, 8
		tries := length
		if len(call.Args) > 0 && (first == nil || strings.Contains(first.Value, "*")) {
			tries *= length
		}
		*spent += tries * (arguments + stepsPerTry) / stepsPerByte
	}
	return length + arguments
}
