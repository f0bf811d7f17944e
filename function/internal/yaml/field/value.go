package field

import (
	"encoding/json"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// YAML returns a value as `build` prints it, line by line. An absent value has no lines.
func YAML(value *node.Node) []string {
	if value == nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(node.Append(nil, value)), "\n"), "\n")
}

// JSON returns a value for an encoder. An absent value is empty, which null is not.
func JSON(value *node.Node) json.RawMessage {
	if value == nil {
		return nil
	}
	return node.AppendJSON(nil, value)
}
