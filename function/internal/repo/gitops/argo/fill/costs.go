package fill

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
)

// limited makes each function pay for its arguments, for what it is about to do, and for its result.
// A limit is a panic, which text/template makes an error of.
func (b *Budget) limited(functions template.FuncMap) template.FuncMap {
	deepCopy := functions["deepCopy"].(func(any) any)
	functions[weighFunction] = func(value any) any { return value }
	functions[callFunction] = func() (string, error) {
		b.calls++
		return "", b.refuseIf(b.calls > mostCalls, errTooOften)
	}
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	for name, function := range functions {
		original := reflect.ValueOf(function)
		call := original.Call
		if original.Type().IsVariadic() {
			call = original.CallSlice
		}
		family := strings.ToLower(strings.TrimPrefix(name, "must"))
		functions[name] = reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
			given := b.weigh(args...)
			must(b.Spend(stepsToAct + given.bytes/bytesPerStep))
			must(b.refuseIf(foreseenBytes(family, args, given) > mostBytes, errTooLarge))
			must(b.Spend(int(min(foreseenSteps(family, args, given), mostSteps))))
			if strings.HasPrefix(family, "merge") { // merging a map that holds the target would never end
				args[1] = reflect.ValueOf(deepCopy(args[1].Interface()))
			}
			results := call(args)
			must(b.SpendOn(results[0].Interface()))
			return results
		}).Interface()
	}
	return functions
}

// foreseenBytes bounds the result of a function that can make far more than it is given.
func foreseenBytes(function string, args []reflect.Value, given weight) float64 {
	number := func() float64 { return math.Abs(float64(args[0].Int())) }
	length := func(i int) float64 { return float64(args[i].Len()) }
	count := func(i int, part string) float64 { return float64(strings.Count(args[i].String(), part) + 1) }
	switch function {
	case "repeat":
		return number() * length(1)
	case "randalpha", "randalphanum", "randascii", "randnumeric", "randbytes":
		return number()
	case "until":
		return number() * bytesPerStep
	case "untilstep":
		return sequenceBytes(int(args[0].Int()), int(args[2].Int()), int(args[1].Int()))
	case "seq":
		return sequenceBytes(args[0].Interface().([]int)...)
	case "indent", "nindent":
		return number() * count(1, "\n")
	case "replace":
		return length(1) * count(2, args[0].String())
	case "split", "splitlist":
		return bytesPerStep * count(1, args[0].String())
	case "splitn":
		return bytesPerStep * count(2, args[0].String())
	case "regexreplaceall", "regexreplaceallliteral":
		return (length(1) + 1) * length(2)
	case "wrapwith":
		return length(1) * length(2)
	case "join":
		return length(0) * float64(given.parts)
	case "printf":
		return widthsIn(args[0].String())*float64(given.parts) + count(0, "[")*float64(given.bytes)
	}
	return 0
}

// sequenceBytes takes END, START END, or START STEP END.
func sequenceBytes(numbers ...int) float64 {
	for _, number := range numbers {
		if math.Abs(float64(number)) > math.MaxInt/4 { // the count may overflow, and then has no end
			return math.Inf(1)
		}
	}
	start, step, end := 0, 1, 0
	switch len(numbers) {
	case 1:
		end = numbers[0]
	case 2:
		start, end = numbers[0], numbers[1]
	case 3:
		start, step, end = numbers[0], numbers[1], numbers[2]
	}
	return math.Abs(float64(end-start)) / max(math.Abs(float64(step)), 1) * bytesPerStep
}

// widthsIn adds up the widths and precisions of a format's verbs.
func widthsIn(format string) (sum float64) {
	const widest = 1e6 // of package fmt
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# .*[]0123456789"))]
		sum += float64(strings.Count(flags, "*")) * widest / 8
		for _, digits := range strings.FieldsFunc(flags, func(r rune) bool { return !unicode.IsDigit(r) }) {
			width, _ := strconv.ParseFloat(digits, 64) // too large a number gives infinity
			sum += width
		}
	}
	return sum
}

// foreseenSteps is the price of a function that takes far longer than reading its arguments does.
func foreseenSteps(function string, args []reflect.Value, given weight) float64 {
	switch {
	case function == "genprivatekey" && args[0].String() != "ecdsa" && args[0].String() != "ed25519":
		return mostSteps * 0.6
	case strings.HasPrefix(function, "gen"), function == "bcrypt", function == "htpasswd", function == "derivepassword":
		return mostSteps * 0.1
	case function == "uniq", function == "without":
		return float64(given.parts) * float64(given.bytes) / bytesPerStep / 8
	case strings.Contains(function, "yaml"):
		return float64(given.bytes)
	case strings.HasPrefix(function, "semver"):
		return 4 * float64(given.bytes)
	case function == "trimall":
		return float64(args[0].Len()) * float64(args[1].Len()) / bytesPerStep
	case strings.HasPrefix(function, "regex") && len(args) > 1:
		return float64(args[0].Len()+pattern.Size(args[0].String())) * float64(args[1].Len()+bytesPerStep) / 4
	}
	return 0
}
