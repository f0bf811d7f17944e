package node

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// sharingADecoder returns how many of a text's documents are parsed together, and checks that each
// of them is the one that its section gives alone, positions and all.
func sharingADecoder(g gomega.Gomega, text string) (count int) {
	at := locator{origin: report.Place{File: &report.File{Text: []byte(text)}}, exact: true}
	sections, _ := split([]byte(text), at)
	for i, doc := range parseTogether(sections, at) {
		if doc != nil {
			count++
			alone := parseSection(sections[i].text, at.below(sections[i].linesBefore))
			g.Expect(parsedSection{aliased: alone.aliased, problem: alone.problem}).To(gomega.BeZero())
			g.Expect(byValue(alone.docs...)).To(gomega.Equal(byValue(doc)))
		}
	}
	return count
}

// nodeValue is all that a node holds, with its content in place of the pointer to it.
type nodeValue struct {
	fields   Node
	notes    notes
	text     string
	children []nodeValue
	repeated []nodeValue
}

func byValue(nodes ...*Node) (values []nodeValue) {
	for _, n := range nodes {
		v := nodeValue{fields: *n, text: n.text(), children: byValue(n.kids()...)}
		if n.notes != nil {
			v.notes = *n.notes
		}
		if v.notes.repeatedKey != nil {
			v.repeated = byValue(v.notes.repeatedKey, v.notes.repeatedValue)
		}
		v.fields.content, v.fields.notes, v.notes.repeatedKey, v.notes.repeatedValue = nil, nil, nil, nil
		values = append(values, v)
	}
	return values
}

// streams has sections, and how many of them share a decoder.
var streams = map[string]struct {
	sections []string
	together int
}{
	"plain":                  {[]string{"a: 1\n", "b:\n  - é\n  - {c: d}\n", "e: 'f'"}, 3},
	"blocks":                 {[]string{"a: |+\n  b\n\n", "\n\nc: |\n    d\n", "e: >\n f\n  "}, 3},
	"nulls":                  {[]string{"a:\n", "\n", "~\n", "b:"}, 2},
	"a comment":              {[]string{"a: 1\n", "b: 2\n# foot\n", "c: |\n  d\n"}, 2},
	"an anchor":              {[]string{"a: &a 1\n", "b: 2\n", "c: 3\n"}, 2},
	"an alias of another":    {[]string{"a: &a 1\n", "b: *a\n", "c: 3\n"}, 0},
	"markers":                {[]string{"---\na: 1\n", "b: 2\n...\n", "%YAML 1.1\n---\nc: 3\n", "d: 4\n"}, 1},
	"a marker at the end":    {[]string{"a: 1\n", "b: 2\n---"}, 0},
	"line breaks":            {[]string{"a: 1\r\n", "b: 2\rc: 3\n", "d: 4\u2028e: 5\n", "\ufefff: 6\n", "g: 7\n"}, 1},
	"text after a document":  {[]string{"{a: 1}\nb\n", "c: 2\n"}, 0},
	"a list that never ends": {[]string{"a: 1\n", "b: [\n", "]\n"}, 0},
	"a key that is a list":   {[]string{"[a]: 1\n", "b: 2\n"}, 1},
	"a Secret":               {[]string{"kind: Secret\ndata: {a: b}\n", "c: 1\n"}, 1},
}

var _ = Describe("sections share a decoder where that changes nothing", func() {
	for name, stream := range streams {
		It(name, func() {
			gomega.Expect(sharingADecoder(gomega.Default, strings.Join(stream.sections, "---\n"))).To(gomega.Equal(stream.together))
		})
	}
})

// FuzzParseTogether checks that sharing a decoder changes no document.
func FuzzParseTogether(f *testing.F) {
	for _, stream := range streams {
		f.Add(strings.Join(stream.sections, "---\n"))
	}
	f.Fuzz(func(t *testing.T, text string) { sharingADecoder(gomega.NewWithT(t), text) })
}
