package validate_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// queueCRD returns a definition that has one rule, such as "rule: self.min > 0", on its spec.
func queueCRD(rule string) []*node.Node {
	return parse(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Queue}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: size(self.metadata.name) < 9, message: the name is too long}]
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{` + rule + `}]
            properties:
              min: {type: integer, default: 1}
              max: {type: integer, format: int32}
              max-age: {type: string, format: duration}
              host: {type: string, format: k8s-short-name}
              ratio: {type: number}
              note: {type: string}
              limits: {type: object, additionalProperties: {type: integer}}
              shards:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  properties:
                    name: {type: string}
                    size:
                      type: integer
                      x-kubernetes-validations: [{rule: self >= oldSelf, message: it may only grow}]
`)
}

func queue(spec string) *node.Node {
	return parse("{apiVersion: example.com/v1, kind: Queue, metadata: {name: orders}, spec: " + spec + "}")[0]
}

const (
	breaks  = "breaks a rule of its CRD: "
	ordered = "rule: self.min <= self.max"
	anyRule = "rule: 'true'"
)

var _ = DescribeTable("a CEL rule judges a new resource", func(rule, spec string, want ...string) {
	validator := &validate.Validator{Version: builtin.Release, CRDs: queueCRD(rule)}
	Expect(problems(outcomeOf(validator, queue(spec)))).To(ConsistOf(want))
},
	Entry("that keeps it", ordered, "{min: 1, max: 2}"),
	Entry("that breaks it", ordered, "{min: 3, max: 2}", "spec "+breaks+"self.min <= self.max"),
	Entry("after defaults", ordered, "{max: 0}", "spec "+breaks+"self.min <= self.max"),
	Entry("that lacks a field", ordered, "{}", "spec "+breaks+"no such key: max evaluating rule: self.min <= self.max"),
	Entry("at the only field that it reads", "rule: self.max < 9, message: too many", "{max: 9}",
		"spec.max is 9, but "+breaks+"too many"),
	Entry("at its fieldPath", `rule: 'false', fieldPath: ".limits['a.b']"`, "{limits: {a.b: 1}}",
		`spec.limits[a.b] is 1, but `+breaks+"false"),
	Entry("with its messageExpression", ordered+`, messageExpression: "'over ' + string(self.max)"`, "{max: 0}",
		"spec "+breaks+"over 0"),
	Entry("with an escaped key and a format", "rule: self.max__dash__age < duration('1h'), message: too old",
		"{max-age: 2h}", `spec.max-age is "2h", but `+breaks+"too old"),
	Entry("with a whole number as a double", "rule: self.ratio > 0.5", "{ratio: 1}"),
	Entry("with a map", `rule: "self.limits.all(k, v, v > 0)", message: positive`, "{limits: {a: 1, b: 0}}",
		"spec.limits "+breaks+"positive"),
	Entry("with Kubernetes' libraries", "rule: isQuantity(self.note)", "{note: lots}",
		`spec.note is "lots", but `+breaks+"isQuantity(self.note)"),
	Entry("unless the schema is broken", ordered, "{max: a}", "spec.max is a string, but must be an integer"),
	Entry("unless it reads a placeholder", ordered, "{max: '${MAX}'}"),
	Entry("beside a placeholder", ordered, "{max: 0, note: '${NOTE}'}", "spec "+breaks+"self.min <= self.max"),
	Entry("unless it needs a newer function", "rule: self.nothing(1)", "{}"),
	Entry("unless it needs a newer overload", "rule: self.min.size() > 0", "{}"),
	Entry("unless it needs a newer macro", `rule: "self.shards.each(self, self.size > 0)"`, "{}"),
	Entry("unless it has a placeholder", "rule: 'self.min > ${MIN}'", "{}"),
	Entry("or reads an unknown field", "rule: self.mni > 0", "{}", "a rule does not compile: undefined field 'mni'"),
	Entry("or is no condition", "rule: self.min", "{}",
		"a rule does not compile: cel expression must evaluate to a bool"),
	Entry("or has a syntax error", "rule: (self.min > 0", "{}",
		"a rule does not compile: Syntax error: missing ')' at '<EOF>'"),
	Entry("unless it is about updates", "rule: self != oldSelf", "{}"),
	Entry("if its oldSelf is optional", "rule: oldSelf.hasValue(), optionalOldSelf: true", "{}",
		"spec "+breaks+"oldSelf.hasValue()"),
)

var _ = It("shows a rule at the root only the name of the metadata", func() {
	validator := &validate.Validator{Version: builtin.Release, CRDs: queueCRD(anyRule)}
	named := func(name string) []string {
		return problems(outcomeOf(validator, queue("{}").Put(node.NewString(name, report.Place{}), "metadata", "name")))
	}
	Expect(named("long-orders")).To(ConsistOf(`metadata.name is "long-orders", but ` + breaks + "the name is too long"))
	Expect(named("${QUEUE_NAME}")).To(BeEmpty())
})

var _ = DescribeTable("a format is checked from its release on", func(release int, spec, want string) {
	judge := func(release int) []string {
		validator := &validate.Validator{Version: validate.Version(release), CRDs: queueCRD(anyRule)}
		return problems(outcomeOf(validator, queue(spec)))
	}
	Expect(judge(release - 1)).To(BeEmpty())
	Expect(judge(release)).To(ConsistOf(want))
},
	Entry(nil, 35, "{host: A_b}", `spec.host is "A_b", but must have the format k8s-short-name`),
	Entry(nil, 36, "{max: 2147483648}", "spec.max is 2147483648, but must be from -2147483648 to 2147483647"),
)

var _ = DescribeTable("a CEL rule judges an update", func(rule, before, after string, want ...string) {
	resourceOf := func(spec string) *resource.Resource {
		doc := queue(spec)
		return resource.NewSet(&resource.Build{Schema: schema.Builtin()}, &resource.Layer{}).Add(doc, doc.Origin())
	}
	old, now := resourceOf(before), resourceOf(after)
	validator := &validate.Validator{Version: builtin.Release}
	judge, failures := validator.Transitions([]schema.GVK{now.ID().GVK}, queueCRD(rule))
	Expect(failures).To(BeEmpty())
	var found []string
	for _, result := range judge.Refused(old, now, nil) {
		const opening = "the API server will refuse this change to Queue orders: "
		found = append(found, strings.TrimPrefix(result.Message, opening))
	}
	Expect(found).To(ConsistOf(want))
},
	Entry("of a fixed field", "rule: self.min == oldSelf.min", "{}", "{min: 2}",
		"spec.min "+breaks+"self.min == oldSelf.min"),
	Entry("after defaults", "rule: self.min == oldSelf.min", "{}", "{min: 1}"),
	Entry("that removes a field", "rule: has(self.max) == has(oldSelf.max), message: it stays", "{max: 1}", "{}",
		"spec "+breaks+"it stays"),
	Entry("of an item, paired by its key", anyRule, "{shards: [{name: a, size: 5}, {name: b, size: 1}]}",
		"{shards: [{name: b, size: 2}, {name: a, size: 4}]}", "spec.shards[name=a].size "+breaks+"it may only grow"),
	Entry("unless the item is new", anyRule, "{shards: [{name: a, size: 5}]}", "{shards: [{name: b, size: 1}]}"),
	Entry("unless the old value is a placeholder", "rule: self.note == oldSelf.note", "{note: '${NOTE}'}", "{note: a}"),
	Entry("unless the old value broke the schema", "rule: self.max == oldSelf.max", "{max: a}", "{max: 1}"),
	Entry("and forgives a fault that it leaves alone", ordered, "{max: 0}", "{max: 0, note: a}"),
)
