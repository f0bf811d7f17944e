package embedded

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const jsonSpace = " \t\r\n"

// mergeJSON follows RFC 7386. It works on the text, so that the base keeps its layout and the
// spelling of its numbers and strings.
func mergeJSON(base, upper string) (string, error) {
	if err := checkJSON(base, true); err != nil {
		return "", err
	}
	if err := checkJSON(upper, false); err != nil {
		return "", err
	}
	value := strings.Trim(base, jsonSpace)
	before, after, _ := strings.Cut(base, value)
	return before + mergeJSONValues(value, strings.Trim(upper, jsonSpace)) + after, nil
}

func checkJSON(text string, isBase bool) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return &SyntaxError{InBase: isBase, Line: 1 + strings.Count(text[:max(0, syntax.Offset-1)], "\n")}
	}
	return nil
}

// member is a field of an object as it is written. head runs from the comma or the brace before
// the key up to the value.
type member struct{ key, head, value string }

// lead returns the space before the key.
func (m member) lead() string { return m.head[:len(m.head)-len(strings.TrimLeft(m.head, jsonSpace))] }

// membersOf takes a valid object apart. tail is the space before its closing brace.
func membersOf(object string) (members []member, tail string) {
	decoder, done := json.NewDecoder(strings.NewReader(object)), 1
	for _, _ = decoder.Token(); decoder.More(); {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		end := int(decoder.InputOffset())
		head := object[done : end-len(value)]
		if len(members) > 0 {
			_, head, _ = strings.Cut(head, ",")
		}
		members, done = append(members, member{key, head, string(value)}), end
	}
	return members, object[done : len(object)-1]
}

func mergeJSONValues(base, upper string) string {
	if upper[0] != '{' {
		return upper
	}
	changes, upperTail := membersOf(upper)
	members, tail := []member(nil), upperTail
	if strings.HasPrefix(base, "{") {
		members, tail = membersOf(base)
	}
	old, positions := slices.Clone(members), map[string][]int{}
	for i, m := range members {
		positions[m.key] = append(positions[m.key], i)
	}
	for _, change := range changes {
		if positions[change.key] == nil {
			positions[change.key], members = []int{len(members)}, append(members, inLayoutOf(old, change))
		}
		for _, i := range positions[change.key] {
			members[i].value = mergeJSONValues(members[i].value, change.value)
			if change.value == "null" {
				members[i].value = ""
			} else if i >= len(old) || !strings.HasPrefix(old[i].value, "{") || change.value[0] != '{' {
				members[i].value = reindented(members[i].value, change.lead(), members[i].lead())
			}
		}
	}
	if len(old) == 0 {
		tail = upperTail
	}
	return joinMembers(members, tail)
}

// inLayoutOf returns a new member, with no value yet, that starts as the last of some others does.
func inLayoutOf(others []member, m member) member {
	if len(others) > 0 {
		m.head = others[len(others)-1].lead() + strings.TrimLeft(m.head, jsonSpace)
	}
	m.value = ""
	return m
}

// reindented moves a value that spans lines from after one lead to after another.
func reindented(value, from, to string) string {
	from, to = lastLineBreakOn(from), lastLineBreakOn(to)
	switch {
	case !strings.Contains(value, "\n"):
		return value
	case to == "":
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value))
		return compact.String()
	case from == "":
		return value
	}
	return strings.ReplaceAll(value, from, to)
}

// lastLineBreakOn returns some space from its last line break on, or "" if it has none.
func lastLineBreakOn(space string) string {
	i := strings.LastIndex(space, "\n")
	if i < 0 {
		return ""
	}
	return space[len(strings.TrimSuffix(space[:i], "\r")):]
}

// joinMembers leaves out the members that have no value.
func joinMembers(members []member, tail string) string {
	var kept []string
	for _, m := range members {
		if m.value == "" {
			continue
		}
		if len(kept) == 0 {
			m.head = members[0].lead() + strings.TrimLeft(m.head, jsonSpace)
		}
		kept = append(kept, m.head+m.value)
	}
	if len(kept) == 0 {
		return "{}"
	}
	return "{" + strings.Join(kept, ",") + tail + "}"
}
