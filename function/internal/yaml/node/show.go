package node

import (
	"encoding/json"
	"strings"
)

// YAMLLines returns a value as `build` prints it, line by line. An absent value has no lines.
func YAMLLines(value *Node) []string {
	if value == nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(Append(nil, value)), "\n"), "\n")
}

// RawJSON returns a value for an encoder. An absent value is empty, which null is not.
func RawJSON(value *Node) json.RawMessage {
	if value == nil {
		return nil
	}
	return AppendJSON(nil, value)
}
