package object

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Quantity returns the value of a quantity such as 500m or 2Gi, if the server can read it.
// apimachinery's parser, which a test compares this with, would link protobuf and CBOR code that
// slows the start of every build.
func Quantity(amount *node.Node) (float64, bool) {
	if amount.Kind() != node.String {
		return amount.Float()
	}
	return parseQuantity(strings.Trim(amount.Text(), " "))
}

func parseQuantity(text string) (float64, bool) {
	const digits = "0123456789"
	unsigned := text
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		unsigned = text[1:]
	}
	suffix := strings.TrimLeft(unsigned, digits)
	if fraction, ok := strings.CutPrefix(suffix, "."); ok {
		suffix = strings.TrimLeft(fraction, digits)
	}
	number, err := strconv.ParseFloat(text[:len(text)-len(suffix)], 64)
	scale, ok := scaleOf(suffix)
	if errors.Is(err, strconv.ErrSyntax) { // the server reads a bare suffix as 0, unless it is extreme
		ok = ok && suffix != "Pi" && suffix != "Ei" && scale >= 1e-9
	}
	if number != 0 {
		number *= scale
	}
	return number, ok && text != ""
}

func scaleOf(suffix string) (float64, bool) {
	if suffix == "" {
		return 1, true
	}
	if i := strings.Index("num kMGTPE", suffix); i >= 0 && len(suffix) == 1 && suffix != " " {
		return math.Pow10(3 * (i - len("num"))), true
	}
	if i := strings.IndexByte("KMGTPE", suffix[0]); i >= 0 && suffix[1:] == "i" {
		return math.Pow(1024, float64(i+1)), true
	}
	exponent, err := strconv.Atoi(suffix[1:])
	return math.Pow10(exponent), err == nil && (suffix[0] == 'e' || suffix[0] == 'E')
}
