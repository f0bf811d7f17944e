package schema_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const gadgetAPI = `
paths:
  /apis/example.com/v1/gadgets:
    get: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Gadget}}
  /apis/example.com/v1/namespaces/{namespace}/gadgets:
    get: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Gadget}}
  /apis/example.com/v1/fleets:
    get: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Fleet}}
  /apis/example.com/v1/orders:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Order}}
  /api/v1/pods:
    get: {x-kubernetes-group-version-kind: {group: "", version: v1, kind: Pod}}
definitions:
  Gadget:
    x-kubernetes-group-version-kind:
    - {group: example.com, version: v1, kind: Gadget}
    - {group: "", version: v1, kind: Gadget}
    properties:
      parts: {$ref: "#/definitions/Parts"}
      spares: {$ref: "#/definitions/Gadget/properties/parts"}
      beside: {$ref: "#/definitions/Part", x-kubernetes-patch-strategy: merge}
      pod: {$ref: "#/definitions/io.k8s.api.core.v1.PodSpec"}
      size: {x-kubernetes-int-or-string: true}
  Parts:
    type: array
    items: {$ref: "#/definitions/Part"}
    x-kubernetes-patch-strategy: merge
    x-kubernetes-patch-merge-key: id
    x-kubernetes-list-map-keys: [id, side]
  Part:
    properties:
      id: {type: string}
      count: {type: integer}
      parts: {$ref: "#/definitions/Parts"}
    additionalProperties: {type: number}
`

var gadget = schema.ParseGVK("example.com/v1", "Gadget")

func openAPIDocument(text string) *node.Node {
	GinkgoHelper()
	docs, err := node.Parse(&report.File{Path: "openapi.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return docs[0]
}

func definedKinds() []schema.GVK {
	var kinds []schema.GVK
	for _, definition := range openapi.Schema().Definitions {
		var listed []schema.GVK
		Expect(definition.Extensions.GetObject("x-kubernetes-group-version-kind", &listed)).To(Succeed())
		kinds = append(kinds, listed...)
	}
	return kinds
}

// differences compares a schema with the one that kyaml has loaded, down to every field.
func differences(ours *schema.Schema, kinds ...schema.GVK) []string {
	c := comparison{seen: map[*schema.Type]bool{}}
	for _, kind := range kinds {
		meta := kyaml.TypeMeta{APIVersion: kind.APIVersion(), Kind: kind.Kind}
		c.check(kind.Kind, "scope", ours.ClusterScoped(kind) == openapi.IsCertainlyClusterScoped(meta))
		c.compare(kind.Kind, ours.TypeOf(kind), openapi.SchemaForResourceType(meta))
	}
	return c.found
}

type comparison struct {
	seen  map[*schema.Type]bool
	found []string
}

func (c *comparison) check(path, what string, same bool) bool {
	if !same {
		c.found = append(c.found, path+": "+what)
	}
	return same
}

func (c *comparison) compare(path string, ours *schema.Type, theirs *openapi.ResourceSchema) {
	if !c.check(path, "presence", (ours == nil) == (theirs == nil)) || ours == nil {
		return
	}
	s := theirs.Schema
	_, either := s.Extensions["x-kubernetes-int-or-string"]
	numeric := s.Type.Contains("integer") || s.Type.Contains("number") || s.Format == "int-or-string" || either
	quantity := strings.HasPrefix(s.Description, "Quantity is")
	c.check(path, "numeric", ours.IsNumeric() == numeric)
	c.check(path, "string", ours.IsString() == (s.Type.Contains("string") && !numeric && !quantity))
	strategy, theirKeys := theirs.PatchStrategyAndKeyList()
	keys, merged := ours.MergeKeys()
	theyMerge := s.Type.Contains("array") && strings.Contains(strategy, "merge")
	c.check(path, "merging", merged == theyMerge && (!merged || slices.Equal(keys, theirKeys)))
	if c.seen[ours] && len(s.Properties) > 0 {
		return
	}
	c.seen[ours] = true
	for name := range s.Properties {
		c.compare(path+"."+name, ours.Field(name), theirs.Field(name))
	}
	c.compare(path+".*", ours.Field("any other"), theirs.Field("any other"))
	c.compare(path+"[]", ours.Item(), theirs.Elements())
}

func typeAt(t *schema.Type, path string) *schema.Type {
	for step := range strings.SplitSeq(path, ".") {
		if step == "[]" {
			t = t.Item()
		} else {
			t = t.Field(step)
		}
	}
	return t
}

var _ = Describe("the built-in schema", func() {
	It("agrees with kyaml on every kind", func() {
		kinds := definedKinds()
		Expect(len(kinds)).To(BeNumerically(">", 200))
		kinds = append(kinds, gadget, schema.GVK{Kind: "Namespace"},
			schema.ParseGVK("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"))
		Expect(differences(schema.Builtin(), kinds...)).To(BeEmpty())
	})

	DescribeTable("tells strings from numbers",
		func(path string, isString, isNumeric bool) {
			t := typeAt(schema.Builtin().TypeOf(schema.ParseGVK("v1", "Pod")), path)
			Expect([]bool{t.IsString(), t.IsNumeric()}).To(Equal([]bool{isString, isNumeric}))
		},
		Entry(nil, "metadata.labels.tier", true, false),
		Entry(nil, "spec.containers.[].env.[].value", true, false),
		Entry(nil, "spec.priority", false, true),
		Entry(nil, "spec.containers.[].livenessProbe.httpGet.port", false, true),
		Entry(nil, "spec.containers.[].resources.limits.cpu", false, false),
		Entry(nil, "spec.hostNetwork", false, false),
		Entry(nil, "no.such.[].field", false, false),
	)

	It("goes by the version that kyaml has", func() {
		s, known := schema.ForVersion(openapi.DefaultOpenAPI)
		Expect(known).To(BeTrue())
		Expect(s).To(Equal(schema.Builtin()))
		_, known = schema.ForVersion("v1.14.1")
		Expect(known).To(BeFalse())
	})
})

var _ = Describe("an OpenAPI document", func() {
	kinds := []schema.GVK{
		gadget, schema.ParseGVK("v1", "Gadget"), schema.ParseGVK("example.com/v1", "Fleet"),
		schema.ParseGVK("example.com/v1", "Order"), schema.ParseGVK("v1", "Pod"), schema.ParseGVK("v1", "Namespace"),
		schema.ParseGVK("kustomize.config.k8s.io/v1beta1", "Kustomization"),
	}

	BeforeEach(func() {
		openapi.ResetOpenAPI()
		DeferCleanup(openapi.ResetOpenAPI)
	})

	It("displaces the built-in types but not their scopes, as in kyaml", func() {
		Expect(openapi.SetSchema(nil, []byte(gadgetAPI), true)).To(Succeed())
		s, err := schema.FromOpenAPI(openAPIDocument(gadgetAPI))
		Expect(err).NotTo(HaveOccurred())
		Expect(differences(s, kinds...)).To(BeEmpty())
		Expect(s.TypeOf(schema.ParseGVK("v1", "Pod"))).To(BeNil())
		Expect(s.ClusterScoped(schema.ParseGVK("example.com/v1", "Fleet"))).To(BeTrue())
	})

	It("joins the built-in types once a custom kind has been met, as in kyaml", func() {
		openapi.IsCertainlyClusterScoped(kyaml.TypeMeta{APIVersion: "example.com/v1", Kind: "Gadget"})
		Expect(openapi.SetSchema(nil, []byte(gadgetAPI), false)).To(Succeed())
		s, err := schema.ExtendBuiltin(openAPIDocument(gadgetAPI))
		Expect(err).NotTo(HaveOccurred())
		Expect(differences(s, kinds...)).To(BeEmpty())
		Expect(typeAt(s.TypeOf(gadget), "pod.priority").IsNumeric()).To(BeTrue())
	})

	It("gives no type for references that go in a circle, and no string for a quantity", func() {
		s, err := schema.FromOpenAPI(openAPIDocument(`
definitions:
  Gadget:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Gadget}]
    properties:
      circle: {$ref: "#/definitions/A"}
      cpu: {$ref: "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"}
  A: {$ref: "#/definitions/B"}
  B: {$ref: "#/definitions/A"}
  io.k8s.apimachinery.pkg.api.resource.Quantity: {type: string}
`))
		Expect(err).NotTo(HaveOccurred())
		Expect(s.TypeOf(gadget).Field("circle")).To(BeNil())
		Expect(s.TypeOf(gadget).Field("cpu")).NotTo(BeNil())
		Expect(s.TypeOf(gadget).Field("cpu").IsString()).To(BeFalse())
	})

	DescribeTable("is refused with the place of its fault",
		func(text, message string) {
			_, err := schema.FromOpenAPI(openAPIDocument(text))
			Expect(err).To(MatchError(message))
			Expect(err).To(HaveField("Code", report.SpecInvalid))
		},
		Entry("a list", "- a", "openapi.yaml:1: an OpenAPI document must be a map, not a list"),
		Entry("definitions", "paths: {}\ndefinitions: [a]", "openapi.yaml:2: definitions must be a map, not a list"),
		Entry("a definition", "definitions:\n  A: a", "openapi.yaml:2: a definition must be a map, not a string"),
		Entry("a merge key",
			"definitions:\n  A:\n    x-kubernetes-group-version-kind: [{version: v1, kind: A}]\n"+
				"    x-kubernetes-patch-strategy: merge\n    x-kubernetes-patch-merge-key: [a]",
			"openapi.yaml:5: x-kubernetes-patch-merge-key must be a string, not a list"),
	)
})
