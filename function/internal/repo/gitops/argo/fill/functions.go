package fill

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// functions returns those of Argo CD's Go templates.
func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	delete(all, "env")
	delete(all, "expandenv")
	delete(all, "getHostByName")
	all["normalize"], all["slugify"] = Normalize, slugify
	all["toYaml"], all["fromYaml"], all["fromYamlArray"] = toYAML, fromYAML, fromYAMLArray
	// These are built in. They are named so that they get limits like the others.
	all["print"], all["printf"], all["println"] = fmt.Sprint, fmt.Sprintf, fmt.Sprintln
	all["html"], all["js"], all["urlquery"] = template.HTMLEscaper, template.JSEscaper, template.URLQueryEscaper
	withoutChance(all)
	return all
}

var startTime = sync.OnceValue(time.Now)

// withoutChance makes two versions of a set draw the same, so that chance is no difference between them.
func withoutChance(all template.FuncMap) {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(0, 0))
	drawFrom := func(alphabet string) func(int) string {
		return func(count int) string {
			drawn := make([]byte, max(count, 0))
			for i := range drawn {
				drawn[i] = alphabet[random.IntN(len(alphabet))]
			}
			return string(drawn)
		}
	}
	all["randNumeric"], all["randAlpha"] = drawFrom(digits), drawFrom(letters)
	all["randAlphaNum"], all["randAscii"] = drawFrom(digits+letters), drawFrom(digits+letters)
	all["randInt"] = func(least, end int) int { return least + random.IntN(end-least) }
	hex := drawFrom(digits + "abcdef")
	all["uuidv4"] = func() string { return fmt.Sprintf("%s-%s-4%s-8%s-%s", hex(8), hex(4), hex(3), hex(3), hex(12)) }
	all["now"] = startTime
}

// Normalize makes a DNS subdomain of a name.
func Normalize(name string) string {
	const longest = 253
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes [LENGTH [BETWEEN_WORDS]] NAME. text/template makes an error of a wrong type's panic.
func slugify(args ...any) string {
	if len(args) == 0 {
		return ""
	}
	name, length, betweenWords := Normalize(args[len(args)-1].(string)), 50, true
	if len(args) > 1 {
		length = args[0].(int)
	}
	if len(args) > 2 {
		betweenWords = args[1].(bool)
	}
	if !betweenWords {
		name = name[:min(len(name), length)]
	}
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' }), "-")
	if length <= 0 || len(name) <= length {
		return name
	}
	if end := strings.LastIndex(name[:length+1], "-"); end >= 0 {
		return name[:end]
	}
	return name[:length]
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n"), err
}

func fromYAML(text string) (Row, error) { return parseYAML(text, Row{}) }

func fromYAMLArray(text string) ([]any, error) { return parseYAML(text, []any{}) }

func parseYAML[T any](text string, value T) (T, error) {
	docs, err := node.ParseEmbedded(node.NewString(text, report.Place{}))
	if err == nil && len(docs) > 0 {
		err = Decode(docs[0], &value)
	}
	return value, err
}

// Decode reads a tree as Argo CD does: as YAML 1.1, and through JSON.
func Decode(n *node.Node, into any) error {
	if n == nil {
		return nil
	}
	if n.TextSize()+n.Size()*bytesPerStep > mostBytes {
		return errTooLarge
	}
	return json.Unmarshal(node.AppendJSON(nil, node.AsYAML11(n)), into)
}
