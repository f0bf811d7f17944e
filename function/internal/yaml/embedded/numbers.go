package embedded

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
)

// unusualNumber finds a value that has a fraction or an exponent, is very long, or is minus zero.
var unusualNumber = pattern.Lazy(`[:,\[\s](-?\d+[.eE]|-?\d{19}|-0)`)

// WithNumbersAsFloats returns a printed text as kustomize prints it, which reads each number of JSON
// into a float unless it is an integer of 64 bits. Any other text stays as it is.
func WithNumbersAsFloats(text string) string {
	if !IsJSON(text) || !unusualNumber().MatchString(text) || !json.Valid([]byte(text)) {
		return text
	}
	var value any
	if yaml.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	respelt, err := json.Marshal(value)
	if strings.Contains(text, "\n") {
		respelt, err = json.MarshalIndent(value, "", "  ")
	}
	if err != nil {
		return text
	}
	return string(respelt)
}
