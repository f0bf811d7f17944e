package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Parse turns a catalogue's JSON schema back into the CRD schema that it was made from. What a CRD
// cannot say, such as $ref, accepts any value. The schema is nil if that leaves nothing.
func Parse(data []byte) (*node.Node, error) {
	text, err := node.DecodeText(data)
	if err != nil {
		return nil, err
	}
	// Not the YAML parser, which refuses some of JSON's escapes.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	root := nodeOf(value)
	switch {
	case root.Get("$ref") != nil:
		return nil, nil
	case !root.Get("type").IsScalar() && root.Get("properties") == nil && !root.Get(preservesUnknown).Bool():
		return nil, errors.New("it has no type and no properties")
	}
	return converter{openByDefault: root.Get("$schema") != nil}.convert(root.With("type", scalar("object"))), nil
}

func nodeOf(value any) *node.Node {
	switch value := value.(type) {
	case map[string]any:
		var pairs []*node.Node
		for _, key := range slices.Sorted(maps.Keys(value)) {
			pairs = append(pairs, scalar(key), nodeOf(value[key]))
		}
		return node.NewMap(report.Place{}, pairs...)
	case []any:
		return node.NewList(report.Place{}, collect.Map(value, nodeOf)...)
	case string:
		return scalar(value)
	case json.Number:
		return node.Infer(value.String(), report.Place{})
	case bool:
		return boolean(value)
	}
	return node.NewScalar(node.Null, "null", report.Place{})
}

func scalar(text string) *node.Node { return node.NewString(text, report.Place{}) }

func boolean(value bool) *node.Node {
	return node.NewScalar(node.Bool, strconv.FormatBool(value), report.Place{})
}
