package inplace

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// change is what a step did to one value. It holds enough to undo that, and no more.
type change struct {
	// was is the earlier value as YAML, with its key or dash if the step removed it.
	was string
	// now is the digest of the value that the step wrote.
	now string
	// at is the earlier position of a field or an entry that was removed or moved, counted from 1.
	at int
	// twins counts the equal entries of the list, apart from this added or removed one.
	twins int
	// in has the changes within a map, by key, or within a list, by entryKey.
	in map[string]*change
}

func (c *change) isRemoval() bool { return c.was != "" && c.now == "" && c.in == nil }

func (c *change) isAddition() bool { return c.was == "" && c.now != "" }

// put notes a change within c, if there is one.
func (c *change) put(key string, inner *change) {
	if inner != nil {
		collect.Put(&c.in, key, inner)
	}
}

// MarshalJSON writes a change that only holds others as an object, and any other as a list.
func (c *change) MarshalJSON() ([]byte, error) { return encodeJSON(c.plain()), nil }

func (c *change) plain() any {
	in := make(map[string]any, len(c.in))
	for key, inner := range c.in {
		in[key] = inner.plain()
	}
	parts := []any{c.was, c.now, c.at, c.twins, in}
	switch {
	case c.in != nil && c.was == "" && c.at == 0:
		return in
	case c.in != nil:
		return parts
	case c.twins > 0:
		return parts[:4]
	case c.at > 0:
		return parts[:3]
	}
	return parts[:2]
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *change) UnmarshalJSON(text []byte) error {
	var plain any
	if err := json.Unmarshal(text, &plain); err != nil {
		return err
	}
	if !c.fill(plain) {
		return errors.New("a change is neither an object nor a list of its parts")
	}
	return nil
}

func (c *change) fill(plain any) bool {
	if in, isObject := plain.(map[string]any); isObject {
		c.in = make(map[string]*change, len(in))
		for key, value := range in {
			if c.in[key] = new(change); !c.in[key].fill(value) {
				return false
			}
		}
		return true
	}
	parts, _ := plain.([]any)
	if len(parts) < 2 || len(parts) > 5 {
		return false
	}
	padded := append(slices.Clip(parts), 0.0, 0.0)
	was, isWas := padded[0].(string)
	now, isNow := padded[1].(string)
	at, isAt := padded[2].(float64)
	twins, isTwins := padded[3].(float64)
	c.was, c.now, c.at, c.twins = was, now, int(at), int(twins)
	return isWas && isNow && isAt && isTwins && (len(parts) < 5 || c.fill(parts[4]))
}

// encodeJSON leaves <, > and & as they are.
func encodeJSON(value any) []byte {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a record has only strings, numbers, lists and maps
	return []byte(strings.TrimSuffix(text.String(), "\n"))
}

// digest fingerprints a value. Quotes, the order of keys and null fields do not count, since hosts change them.
func digest(n *node.Node) string {
	sum := sha256.Sum256(appendContent(nil, n))
	return hex.EncodeToString(sum[:4])
}

func appendContent(text []byte, n *node.Node) []byte {
	switch n.Kind() {
	case node.Null:
		return append(text, '~')
	case node.List:
		text = append(text, '[')
		for _, item := range n.Items() {
			text = appendContent(text, item)
		}
		return append(text, ']')
	case node.Map:
		var fields []string
		for key, value := range n.Fields() {
			if !value.IsNull() {
				fields = append(fields, string(appendContent(appendContent(nil, key), value)))
			}
		}
		slices.Sort(fields)
		return append(text, "{"+strings.Join(fields, "")+"}"...)
	default:
		return append(append(strconv.AppendInt(text, int64(len(n.Text())), 10), ':'), n.Text()...)
	}
}
