package validate_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

// numbered returns a flow list of some entries, each of which has its number in it.
func numbered(count int, format string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(format, i)
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

var _ = DescribeTable("the work for a custom resource is bounded", func(schema, value string, want ...report.Code) {
	docs := parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
  group: example.com, names: {kind: Tree},
  versions: [{name: v1, served: true, schema: {openAPIV3Schema: {properties: {spec: ` + schema + `}}}}]}}
---
{apiVersion: example.com/v1, kind: Tree, metadata: {name: oak}, spec: ` + value + "}")
	var codes []report.Code
	for _, result := range outcomeOf(&validate.Validator{Version: builtin.Release, CRDs: docs[:1]}, docs[1]).Results {
		codes = append(codes, result.Code)
	}
	Expect(codes).To(Equal(append([]report.Code(nil), want...)))
},
	Entry("defaults within defaults",
		strings.Repeat("{properties: {a: {default: [{},{},{},{},{},{},{},{},{},{}], items: ", 10)+"{}"+
			strings.Repeat("}}}", 10), "{}", report.LimitExceeded),
	Entry("a long enum", "{items: {enum: "+numbered(5000, "v%d")+"}}", numbered(5000, "v%d")),
	Entry("one value that it lacks", "{enum: "+numbered(5000, "v%d")+"}", "w", report.ResourceRejected),
	Entry("many", "{items: {enum: "+numbered(5000, "v%d")+"}}", numbered(5000, "w%d"), report.LimitExceeded),
	Entry("many alternatives for many values",
		"{items: {anyOf: "+numbered(2000, "{minimum: %d}")+"}}", numbered(2000, "%d"), report.LimitExceeded),
	Entry("a plain pattern on a long text", "{pattern: '^[a-z]+$'}", strings.Repeat("a", 1<<20)),
	Entry("a count on a text of its length", "{pattern: '^.{0,1000}$'}", strings.Repeat("a", 1000)),
	Entry("a large pattern on a long text",
		"{pattern: '(a?){1000}b'}", strings.Repeat("a", 1<<20), report.LimitExceeded),
	Entry("a huge pattern", "{pattern: '"+strings.Repeat("(a?){1000}", 500)+"'}", "a", report.LimitExceeded),
	Entry("a CEL rule over each pair of a list",
		withRules(1, "self.all(a, self.all(b, a + b >= 0))"), numbered(30, "%d")),
	Entry("one that passes the server's cost limit",
		"{type: string, x-kubernetes-validations: [{rule: self.contains(self)}]}",
		strings.Repeat("a", 11_000), report.ResourceRejected),
	Entry("too many rules to compile", withRules(5000, "size(self) > 0"), "[1]", report.LimitExceeded),
)

// withRules returns the schema of a list of integers that repeats a rule.
func withRules(count int, rule string) string {
	return "{type: array, items: {type: integer}, x-kubernetes-validations: [" +
		strings.Repeat("{rule: '"+rule+"'}, ", count) + "]}"
}
