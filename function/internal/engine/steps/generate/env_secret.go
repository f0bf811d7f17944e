package generate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// valueLines finds the lines of a .env file that go on with the value before them, as those of a
// pasted certificate do. kustomize takes each for a key, so the key is as secret as a value.
type valueLines struct {
	// closer is the text that ends the value, if one is known to be open.
	closer string
}

// continuesValue must be called for each line in turn.
func (v *valueLines) continuesValue(line string) bool {
	key, value, hasValue := strings.Cut(line, "=")
	if v.closer != "" {
		if strings.Contains(line, v.closer) {
			v.closer = ""
		}
		return true
	}
	switch value = strings.TrimSpace(value); {
	case strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END"):
		v.closer = "-----END"
	case value != "" && strings.ContainsAny(value[:1], "\"'`") && !strings.Contains(value[1:], value[:1]):
		v.closer = value[:1]
	}
	isPadding := strings.Trim(value, `="'`) == "" && key != strings.ToUpper(key) // of base64
	name := strings.TrimSpace(strings.TrimPrefix(key, "export "))
	return !hasValue || isPadding || len(validation.IsConfigMapKey(name)) > 0
}
