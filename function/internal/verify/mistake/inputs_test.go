package mistake_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func envFile(text string) files {
	return tree("configMapGenerator: [{name: settings, envs: [web.env]}]", secret).with("web.env", text)
}

func replacing(target string) string {
	return "replacements: [{sourceValue: x, targets: [{" + target + ", options: {create: true}}]}]"
}

const labeller = "transformers: ['{apiVersion: builtin, kind: LabelTransformer, metadata: {name: t}, labels: {team: shop}}']"

var _ = DescribeTable("an input that is not read as it looks", expectCured,
	Entry("a key twice in a kustomization", tree("namePrefix: a-\nnamePrefix: b-", secret),
		"value-misread kustomization.yaml:3: namePrefix is given twice", rewrite("namePrefix: a-\n", "")),
	Entry("a key twice in a JSON patch", tree(jsonPatch("Secret", "{op: add, path: /a, value: 1, path: /b}"), secret),
		"value-misread kustomization.yaml:2: path is given twice", rewrite(", path: /b", "}, {op: add, path: /b, value: 1")),
	Entry("quotes in a .env file", envFile("A=1\r\nB='two words'\r\n"), "value-misread web.env:2: the quotes", rewrite("'two words'", "two words")),
	Entry("quotes before a comment", envFile("A=\"x\" # why\n"), "value-misread web.env:1: the quotes and the comment", rewrite("A=\"x\" # why", "# why\nA=x")),
	Entry("a bare key", envFile("REGION\n"), "value-misread web.env:1: this line has no =", rewrite("REGION", "REGION=")),
	Entry("export", envFile("export A=1\n"), "value-misread web.env:1: the word export", rewrite("export ", "")),
	Entry("a date", tree("", custom("Site s", "since: 2024-03-01")), "value-misread all.yaml:1: this date", rewrite("2024-03-01", "'2024-03-01'")),
	Entry("a date in the target of a JSON patch", tree(jsonPatch("Site", "{op: add, path: /spec/a, value: 1}"), custom("Site s", "since: 2024-03-01")),
		"value-misread all.yaml:1: this date", rewrite("2024-03-01", "'2024-03-01'")),
	Entry("an index without a dot", tree(replacing("select: {kind: Site}, fieldPaths: ['spec.hosts[0].name']"), custom("Site s", "hosts: [{name: a}]")),
		"spec-invalid kustomization.yaml:2: this path creates a key with brackets, hosts[0]", accept),
	Entry("an index without a slash", tree(jsonPatch("Site", `{op: add, path: "/spec/hosts[0]", value: b}`), custom("Site s", "hosts: [a]")),
		"spec-invalid kustomization.yaml:2: this path creates a key with brackets", rewrite("hosts[0]", "hosts/0")),
	Entry("a transformer without field specs", tree(labeller, secret),
		"spec-invalid kustomization.yaml:2: this LabelTransformer has no fieldSpecs", rewrite("labels: {", "fieldSpecs: [{path: metadata/labels, create: true}], labels: {")),
	Entry("a misspelt apiVersion", tree("", "{apiversion: v1, kind: Secret, metadata: {name: tls}}"), "resource-invalid all.yaml:1: Secret tls has no apiVersion", accept),
	Entry("a group inside version", tree("configurations: [fields.yaml]", secret).with("fields.yaml", "images: [{version: example.com/v1, path: spec/image}]"),
		"spec-invalid fields.yaml:1: no resource has the version example.com/v1", rewrite("version: example.com/v1", "group: example.com, version: v1")),
	Entry("a capture group", tree("images: [{name: '(.+)', newName: 'mirror/${1}'}]", deployment(container(""))),
		"spec-invalid kustomization.yaml:2: newName is plain text, so ${1}", rewrite("'(.+)', newName: 'mirror/${1}'", "web, newName: mirror/web")),
	Entry("a reject of two parts", tree(replacing("select: {version: v1}, reject: [{kind: Secret, labelSelector: frozen}], fieldPaths: [type]"), secret),
		"spec-invalid kustomization.yaml:2: the id and the labelSelector of a reject act apart", rewrite("kind: Secret, labelSelector", "labelSelector"), rewrite("Secret, labelSelector", "Secret}, {labelSelector")),
	Entry("a merge that asks for a hash", tree("secretGenerator: [{name: tls, behavior: merge, options: {disableNameSuffixHash: false}}]", secret),
		"spec-invalid kustomization.yaml:2: Secret tls gets no hash", rewrite(", options: {disableNameSuffixHash: false}", "")),
	Entry("a hash that generatorOptions overrules", tree("generatorOptions: {disableNameSuffixHash: true}\nconfigMapGenerator: [{name: a, options: {disableNameSuffixHash: false}}]", secret),
		"spec-invalid kustomization.yaml:3: a gets no hash", rewrite("generatorOptions: {disableNameSuffixHash: true}", "")),
)

var _ = DescribeTable("an input that only looks wrong", expectQuiet,
	Entry("quotes within a value", envFile("A={\"a\": 1}\nB=\"a\",\"b\"\nC=\n# D\n")),
	Entry("a bare key that an outer layer sets", envFile("REGION\n").under("configMapGenerator: [{name: settings, behavior: merge, literals: [REGION=eu]}]")),
	Entry("a whole timestamp", tree("", custom("Site s", "since: 2024-03-01T00:00:00Z"))),
	Entry("a key of data with brackets", tree(replacing("select: {kind: Secret}, fieldPaths: ['stringData.hosts[0]']"), secret)),
	Entry("a variable in newName", tree("images: [{name: web, newName: '${REGISTRY}/web'}]", deployment(container("")))),
	Entry("a merge that leaves the hash alone", tree("secretGenerator: [{name: tls, behavior: merge}]", secret)),
)

var _ = It("quotes nothing from the .env file of a Secret", func() {
	warnings := tree("secretGenerator: [{name: login, envs: [login.env]}]", secret).with("login.env", "A=\"hunter2\"\nhunter3\n").warnings()
	Expect(warnings).To(HaveLen(2))
	for _, warning := range warnings {
		Expect(fmt.Sprint(warning.Message, warning.Field, warning.Help(), warning.Related)).NotTo(ContainSubstring("hunter"))
		Expect(warning.Place.File.Conceals(int(warning.Place.Line))).To(BeTrue())
	}
})
