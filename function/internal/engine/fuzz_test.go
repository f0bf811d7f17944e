package engine_test

import (
	"strconv"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const fuzzedMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: text, labels: null}
data:
  json: '{"a": [1, {"b": null}]}'
  yaml: "a: &x {b: c}\nd: *x\n---\n- e\n"
`

// expectAnswer builds a spec, which must give either YAML or an error that names a file.
func expectAnswer(t *testing.T, spec string) {
	t.Helper()
	tree := files{
		"top/kustomization.yaml": spec, "top/app.yaml": app("web") + "---\n" + fuzzedMap, "top/patch.yaml": envPatch("web", "x"), "top/a.env": "A=1\n",
		"base/kustomization.yaml": "namePrefix: p-\nsecretGenerator: [{name: s, literals: [a=b]}]\n",
		"part/kustomization.yaml": "kind: Component\ncommonLabels: {a: b}\n",
	}
	output := tree.build("top")
	for _, result := range output.Results {
		if result.Severity == report.Error && result.Place.Path() == "" {
			t.Errorf("%s has no place: %s", result.Code, result.Message)
		}
	}
	for _, doc := range output.Documents() {
		if err := yaml.Unmarshal(node.Append(nil, doc), &yaml.Node{}); err != nil {
			t.Errorf("the output is not YAML: %v", err)
		}
	}
}

func FuzzSpec(f *testing.F) {
	for _, seed := range []string{
		"namespace: n\nnamePrefix: a-\nnameSuffix: -b\ncomponents: [../part]",
		"labels: [{pairs: {a: b}, includeSelectors: true, fields: [{path: 'spec/a[]/b', create: true}]}]\ncommonAnnotations: {a: b}",
		"configMapGenerator: [{name: web, behavior: merge, envs: [a.env], files: [k=a.env], literals: [x=y], options: {immutable: true}}]",
		"patches: [{path: patch.yaml}, {target: {kind: Se.*, labelSelector: 'app in (web)'}, patch: '[{op: remove, path: /metadata}]'}]",
		"patchesJson6902: [{target: {name: web}, patch: '[{op: move, from: /kind, path: /metadata/name}]'}]\npatchesStrategicMerge: [patch.yaml]",
		"images: [{name: example.com/server, tagSuffix: x}]\nreplicas: [{name: web, count: 2}]\nsortOptions: {order: fifo}",
		"vars: [{name: A, objref: {apiVersion: v1, kind: Service, name: web}, fieldref: {fieldPath: 'spec.ports[0].port'}}]",
		"replacements: [{source: {kind: Service, options: {delimiter: e}}, targets: [{select: {}, reject: [{name: text}], fieldPaths: [metadata], options: {create: true}}]}]",
		"transformers: ['{apiVersion: builtin, kind: ValueAddTransformer, metadata: {name: v}, targets: [{fieldPath: a/b, filePathPosition: 2}]}']",
		"buildMetadata: [originAnnotations, transformerAnnotations]\nopenapi: {path: patch.yaml}\ncrds: [app.yaml]\nconfigurations: [a.env]",
	} {
		f.Add("resources: [app.yaml, ../base]\n" + seed)
	}
	f.Add("resources: [app.yaml]\npatches: [{target: {}, patch: '[{op: remove, path: /metadata}]'}]")
	f.Fuzz(expectAnswer)
}

func FuzzFieldPath(f *testing.F) {
	f.Add("metadata.name", "spec.template.spec.containers.[name=^ma.n$].env.*.value", ".", 1, true)
	f.Add("metadata.labels", "data.json.a.1.b.c", "", 0, true)
	f.Add("spec.ports.-", `data.yaml.d.[a\.b]`, "/", -1, false)
	f.Add("spec.ports.[name=http].port", "metadata.labels.[=x].0", "", 0, true)
	f.Fuzz(func(t *testing.T, from, to, delimiter string, index int, create bool) {
		for _, kind := range []string{"Deployment", "ConfigMap"} {
			expectAnswer(t, "resources: [app.yaml]\nnameSuffix: -s\nreplacements:\n- source: {kind: Service, fieldPath: "+strconv.Quote(from)+"}\n"+
				"  targets: [{select: {kind: "+kind+", name: 'text|web'}, fieldPaths: ["+strconv.Quote(to)+"], options: {delimiter: "+strconv.Quote(delimiter)+
				", index: "+strconv.Itoa(index)+", create: "+strconv.FormatBool(create)+"}}]\n")
		}
	})
}
