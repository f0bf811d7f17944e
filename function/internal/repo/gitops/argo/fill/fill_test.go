package fill

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func filled(goTemplate bool, text string) (string, error) {
	row := Row{
		"env": "prod", "again": "{{env}}", "count": 2e7, "nothing": nil,
		"size": Row{"cpu": "1"}, "labels": map[string]string{"team": "pay"},
	}
	f := Filler{GoTemplate: goTemplate, MissingKey: PrintNoValue}
	n, err := f.Scalar(node.NewString(text, report.Place{}), row)
	return n.Text(), err
}

var _ = DescribeTable("a plain template",
	func(text, want string) { Expect(filled(false, text)).To(Equal(want)) },
	Entry("fills a name", "a-{{env}}-{{ env }}", "a-prod-prod"),
	Entry("fills once", "{{again}}", "{{env}}"),
	Entry("leaves what is unknown or no string", "{{ zone }}{{count}}{{}}", "{{ zone }}{{count}}{{}}"),
	Entry("leaves braces that never close", "{{env", "{{env"),
)

var _ = DescribeTable("a Go template",
	func(text, want string) { Expect(filled(true, text)).To(Equal(want)) },
	Entry("prints what is missing", "{{.zone}} {{.nothing}} {{index .labels \"zone\"}}.", "<no value> <no value> ."),
	Entry("prints a number as a float", "{{.count}} {{int .count}}", "2e+07 20000000"),
	Entry("has blocks", "{{range $i := until 3}}{{if eq $i 1}}{{continue}}{{else}}{{$i}}{{end}}{{end}}", "02"),
	Entry("compares", `{{eq .zone nil}} {{eq .zone "a"}} {{.env | ne "a"}} {{eq .env "a" "prod"}}`,
		"true false true true"),
	Entry("has templates", `{{define "t"}}<{{.}}>{{end}}{{template "t" .env}}`, "<prod>"),
	Entry("changes a map", `{{$d := dict}}{{$_ := set $d "a" 1}}{{$_ := merge $d .size}}{{toJson $d}}`,
		`{"a":1,"cpu":"1"}`),
	Entry("has functions of many arguments", `{{list}} {{printf "%03d%s" 7 .env}} {{default "x" .zone}}`,
		"[] 007prod x"),
	Entry("normalizes", `{{normalize "-A__b.É."}}`, "a--b"),
	Entry("cuts a slug between words", `{{slugify 7 "one.two_three"}} {{slugify 2 "three"}}`, "one-two th"),
	Entry("cuts a slug before it joins dashes", `{{slugify 6 false "a___bcdef"}}`, "a-bc"),
	Entry("reads YAML 1.1", `{{fromYamlArray "[yes, 1.10]"}} {{toYaml (fromYaml "")}}`, "[true 1.1] {}"),
)

var _ = It("draws the same for two versions of a set", func() {
	const text = "{{randAlphaNum 20}} {{uuidv4}} {{randInt 0 1000000}} {{now}}"
	first, err := filled(true, text)
	Expect(err).NotTo(HaveOccurred())
	Expect(filled(true, text)).To(Equal(first))
})

var _ = DescribeTable("a template that fails",
	func(goTemplate bool, text, cause string) {
		_, err := filled(goTemplate, text)
		Expect(err).To(MatchError(ContainSubstring(cause)))
	},
	Entry("with an open placeholder", false, "{{env}} {{env", "a {{ is not closed"),
	Entry("with the environment", true, `{{env "HOME"}}`, `function "env" not defined`),
	Entry("with a host's name", true, `{{getHostByName ""}}`, `function "getHostByName" not defined`),
	Entry("with a number for a string", true, `{{eq .count "a"}}`, `fails: at <eq .count "a">: error calling eq`),
	Entry("with labels for a dict", true, `{{hasKey .labels "team"}}`, "wrong type for value"),
)

var _ = DescribeTable("a template passes a limit",
	func(text string) {
		_, err := filled(true, text)
		Expect(err).To(HaveField("Code", report.LimitExceeded))
	},
	func(text string) string { return text[:min(len(text), 80)] },
	Entry(nil, `{{range 9000000000}}{{end}}`),
	Entry(nil, `{{range 9000000}}0123456789{{end}}`),
	Entry(nil, `{{until 9000000000}}`),
	Entry(nil, `{{untilStep 9223372036854775806 9223372036854775807 5}}`),
	Entry(nil, `{{seq -9000000000}}`),
	Entry(nil, `{{repeat 9000000000 "a"}}`),
	Entry(nil, `{{randBytes 9000000000}}`),
	Entry(nil, `{{nindent 9000000000 "a"}}`),
	Entry(nil, `{{$a := repeat 1000000 "a"}}{{replace "" $a $a}}`),
	Entry(nil, `{{$a := repeat 1000000 "a"}}{{regexReplaceAll "" $a $a}}`),
	Entry(nil, `{{$a := repeat 1000000 "a"}}{{wrapWith 1 $a $a}}`),
	Entry(nil, `{{join (repeat 1000000 "a") (until 100000)}}`),
	Entry(nil, `{{printf (repeat 100000 "%1000000[1]d") 1}}`),
	Entry(nil, `{{printf (repeat 100000 "%[1]*[1]d") 1000000}}`),
	Entry(nil, `{{uniq (until 200000)}}`),
	Entry(nil, `{{regexMatch (repeat 1000 "(a|b){1000}") (repeat 100000 "a")}}`),
	Entry(nil, `{{$a := "a"}}{{range 99}}{{$a = print $a $a}}{{end}}`),
	Entry(nil, `{{$a := list}}{{range 99}}{{$a = list $a $a}}{{end}}`),
	Entry(nil, `{{$a := dict}}{{set $a "a" $a}}`),
	Entry(nil, `{{$a := dict}}{{$b := list $a $a $a $a $a}}{{$_ := set $a "a" (repeat 1000000 "a")}}{{$b}}`),
	Entry(nil, `{{$a := dict}}{{$b := list $a $a $a $a $a}}{{$_ := set $a "a" (repeat 1000000 "a")}}{{eq $b $b}}`),
	Entry(nil, `{{define "t"}}{{template "t"}}{{end}}{{template "t"}}`),
	Entry(nil, `{{range 1000}}{{$_ := genPrivateKey "ed25519"}}{{end}}`),
	Entry(nil, strings.Repeat("{{if 1}}", 200)+strings.Repeat("{{end}}", 200)),
)

var _ = It("stops once the sets of a repository have taken too long together", func() {
	budget := Budget{Earlier: mostSharedSteps - 1}
	Expect(budget.Spend(1)).To(Succeed())
	Expect(budget.Spend(1)).To(MatchError(errTooMany))
})

func FuzzScalar(f *testing.F) {
	f.Add("{{env}} {{", false)
	f.Add(`{{range until 3}}{{slugify 2 "a.b"}}{{printf "%*d" 2 .}}{{end}}`, true)
	f.Fuzz(func(t *testing.T, text string, goTemplate bool) {
		got, err := filled(goTemplate, text)
		if !strings.Contains(text, "{{") && (err != nil || got != text) {
			t.Errorf("%q has no placeholder, but gives %q, %v", text, got, err)
		}
	})
}
