package mistake_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func site(spec string) files { return tree("", custom("Site s", spec)) }

const (
	misreadNumber = "value-misread all.yaml:1: this value has no quotes, so it is a number, and becomes "
	misreadCopy   = "value-misread kustomization.yaml:2: "
)

func quote(text string) cure { return rewrite(text, `"`+text+`"`) }

var _ = DescribeTable("a number that reads as text", expectCured,
	Entry("an octal id", site("account: 0123"), misreadNumber+"83", quote("0123"), rewrite("0123", "123")),
	Entry("an id that is no octal", site("zips: [08901]"), misreadNumber+"8901", quote("08901")),
	Entry("a short octal", site("count: 015"), misreadNumber+"13", rewrite("015", "15")),
	Entry("a hash", site("build: 1234e56"), misreadNumber+"1.234e+59", quote("1234e56")),
	Entry("a version", site("engineVersion: 1.10"), misreadNumber+"1.1", quote("1.10")),
	Entry("a telephone number", site("to: +15550100123"), misreadNumber+"15550100123", quote("+15550100123")),
	Entry("underscores", site("day: 2024_03_01"), misreadNumber+"20240301", quote("2024_03_01")),
	Entry("in the target of a JSON patch",
		tree(jsonPatch("Site", "{op: add, path: /spec/a, value: 1}"), custom("Site s", "id: 9007199254740993")),
		misreadNumber+"9007199254740992", quote("9007199254740993")),
	Entry("in a JSON patch", tree(jsonPatch("Site", "{op: add, path: /spec/id, value: 0123}"), custom("Site s", "")),
		misreadCopy+"this value has no quotes", quote("0123")),
	Entry("in a field that a replacement creates",
		tree(copying("sourceValue: '0123'", "Site", "spec.id", "create: true"), custom("Site s", "a: b")),
		misreadCopy+"this value has no quotes", advised("placeholder", rewrite("a: b", `id: ""`))),
)

var _ = DescribeTable("a number that is meant", expectQuiet,
	Entry("modes", site("defaultMode: 0644, permissions: 0755, umask: 022")),
	Entry("modes under other keys", site("chmod: 0711, rights: 0644")),
	Entry("a key that only ends like version", site("conversion: 2.50")),
	Entry("counts that keep their value", site("restart: 007, retry: 018")),
	Entry("amounts", site("ratio: 0.50, rate: 1e-4, bytes: 129e6, most: 1_000_000, hour: 05, flags: 0x1F")),
	Entry("those that are printed as written", site("version: 1.2, id: 9007199254740993")),
	Entry("one that a patch overwrites",
		tree(jsonPatch("Site", "{op: add, path: /spec/id, value: 1}"), custom("Site s", "id: 0123"))),
)

func copying(source, kind, path, options string) string {
	return fmt.Sprintf("replacements: [{%s, targets: [{select: {kind: %s}, fieldPaths: ['%s'], options: {%s}}]}]",
		source, kind, path, options)
}

var login = object("v1", "Secret login", "data: {user: cm9ib3Q=, seed: AAEC/w==}, stringData: {name: robot-1}")

func copyingLogin(from, kind, path string, targets ...string) files {
	source := "source: {kind: Secret, name: login, fieldPath: " + from + "}"
	return tree(copying(source, kind, path, "create: true"), append(targets, login)...)
}

const firstContainer = "spec.template.spec.containers.0."

func copyingToVariable(from, name string) files {
	return copyingLogin(from, "Deployment", firstContainer+"env.[name="+name+"].value", deployment(container("")))
}

func varOfLogin(name string) files {
	const source = "objref: {apiVersion: v1, kind: Secret, name: login}, fieldref: {fieldpath: data.user}"
	return tree("vars: [{name: "+name+", "+source+"}]", login, deployment(container("args: ['$("+name+")']")))
}

var _ = DescribeTable("a copy in the wrong encoding", expectCured,
	Entry("into a variable", copyingToVariable("data.user", "USER"),
		misreadCopy+"this copies data.user of Secret login while", rewrite("data.user", "stringData.name")),
	Entry("into stringData", copyingLogin("data.user", "Secret", "stringData.other"),
		misreadCopy+"this copies data.user", rewrite("stringData.other", "data.other")),
	Entry("into embedded text",
		copyingLogin("data.user", "ConfigMap", "data.config.user",
			object("v1", "ConfigMap c", "data: {config: 'user: x'}")),
		misreadCopy+"this copies data.user", rewrite("data.user", "stringData.name")),
	Entry("a whole map", copyingLogin("data", "ConfigMap", "data", object("v1", "ConfigMap c", "data: {}")),
		misreadCopy+"this copies data of", rewrite("fieldPath: data", "fieldPath: stringData")),
	Entry("by a var", varOfLogin("USER"), misreadCopy+"this copies data.user", rewrite("data.user", "stringData.name")),
	Entry("text into data", copyingLogin("stringData.name", "Secret", "data.other"),
		misreadCopy+"this copies plain text into data", rewrite("data.other", "stringData.other")),
)

var _ = DescribeTable("base64 that is meant", expectQuiet,
	Entry("by a variable's name", copyingToVariable("data.user", "USER_B64")),
	Entry("by a var's name", varOfLogin("USER_BASE64")),
	Entry("for bytes", copyingToVariable("data.seed", "SEED")),
	Entry("by a field's name", copyingLogin("data.user", "Site", "spec.caBundle", custom("Site s", ""))),
	Entry("until an outer layer overwrites it",
		copyingToVariable("data.user", "USER").
			under(copying("sourceValue: x", "Deployment", firstContainer+"env.0.value", ""))),
)

func splicing(value, image, options string) files {
	return tree(copying("sourceValue: "+value, "Deployment", "spec.template.spec.containers.*.image", options),
		deployment("containers: [{name: web, image: '"+image+"'}]"))
}

var _ = DescribeTable("a delimiter that spoils an image", expectCured,
	Entry("no registry", splicing("mirror.example.com:5000", "redis:7", "delimiter: /, index: 0"),
		misreadCopy+"an image of Deployment web has no /",
		rewrite("index: 0", "index: -1"), rewrite("redis", "docker.io/library/redis")),
	Entry("too few parts", splicing("valkey", "redis:7", "delimiter: /, index: 1"),
		misreadCopy+"an image of Deployment web has too few parts", rewrite("redis", "docker.io/redis")),
	Entry("a port", splicing("v2", "localhost:5000/web:v1", "delimiter: ':', index: 1"),
		misreadCopy+"an image of Deployment web has a registry with a port", rewrite("index: 1", "index: 2")),
	Entry("a tag over the name", splicing("v8.0", "redis:7", "delimiter: ':', index: 0"),
		misreadCopy+"an image of Deployment web loses its name", advised("index: 1", rewrite("index: 0", "index: 1"))),
	Entry("a digest over the name", splicing("'sha256:ab'", "redis", "delimiter: '@', index: 0"),
		misreadCopy+"an image of Deployment web loses its name", rewrite("index: 0", "index: 1")),
	Entry("a tag over a digest", splicing("v8.0", "redis@sha256:ab", "delimiter: ':', index: 1"),
		misreadCopy+"an image of Deployment web has a digest", rewrite("@sha256:ab", ":7")),
)

var _ = DescribeTable("a delimiter that fits an image", expectQuiet,
	Entry("a tag for an image that has none", splicing("v2", "redis", "delimiter: ':', index: 1")),
	Entry("a name for an image that has no tag", splicing("valkey", "redis", "delimiter: ':', index: 0")),
	Entry("an address for a registry with a port",
		splicing("10.0.0.1", "localhost:5000/web", "delimiter: ':', index: 0")),
	Entry("a whole image for a placeholder", splicing("example.com/web:1", "IMAGE", "delimiter: /, index: 0")),
)

func withOpenAPI(document string) files {
	return tree("openapi: {path: api.yaml}", custom("Site s", "")).with("api.yaml", document)
}

const siteKind = "x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Site}]"

var _ = DescribeTable("an openapi document without kinds", expectCured,
	Entry("a CRD", withOpenAPI("kind: CustomResourceDefinition"),
		"spec-invalid kustomization.yaml:2: api.yaml is a CustomResourceDefinition",
		rewrite("kind: CustomResourceDefinition", "definitions: {Site: {"+siteKind+"}}")),
	Entry("version 3", withOpenAPI("components: {schemas: {Site: {"+siteKind+"}}}"),
		"spec-invalid kustomization.yaml:2: api.yaml is OpenAPI v3", rewrite("components: {schemas:", "{definitions:")),
	Entry("a definition of no kind", withOpenAPI("definitions: {Site: {type: object}}"),
		"spec-invalid kustomization.yaml:2: api.yaml ties no definition", rewrite("type: object", siteKind)),
)

var _ = It("takes an empty openapi document as meant", func() { expectQuiet(withOpenAPI("definitions: {}")) })

var _ = It("does not show what a Secret's number becomes", func() {
	warnings := tree("", object("v1", "Secret pin", "stringData: {pin: 0123}")).warnings()
	Expect(summary(warnings)).To(ConsistOf(misreadNumber + "other text"))
})
