package engine_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// addSteps gives a layer its transformers, in the order in which they will run.
func (d *draft) addSteps() {
	d.maybe(5, func() { d.add("patchesStrategicMerge", d.oldMergePatch()) })
	for range d.below(3) {
		d.add("patches", d.patch())
	}
	d.maybe(3, func() { d.moveTo(d.pick("one", "two", "default")) })
	d.maybe(3, func() { d.rename(d.pick("a-", "b-", ""), d.pick("-x", "")) })
	d.maybe(4, func() {
		d.add("labels", "{pairs: "+d.pairs()+d.pick("", ", includeSelectors: true", ", includeTemplates: true", ", fields: [{kind: Widget, path: spec/labels, create: true}]")+"}")
	})
	d.maybe(5, func() { d.set("commonLabels", d.pairs()) })
	d.maybe(5, func() { d.set("commonAnnotations", d.pairs()) })
	d.maybe(6, func() {
		o, _ := d.some()
		d.add("patchesJson6902", "{target: {kind: "+o.kind+", name: "+d.pick(o.name, o.nowName)+"}, "+d.patchText(d.operations(o))+"}")
	})
	if o, ok := d.some("Deployment", "StatefulSet"); ok && d.oneIn(4) {
		d.add("replicas", "{name: "+d.pick(o.name, o.nowName)+", count: 3}")
	}
	for range d.below(5) / 2 {
		d.add("images", "{name: "+d.pick("app", "app", "example.com/app", "reg:5000/tool", "'.*app'", "other")+", "+
			d.pick("newName: other", `newTag: "2"`, "digest: 'sha256:cd'", "newName: app, newTag: v3, digest: 'sha256:ef'")+"}")
	}
	for range d.below(5) / 2 {
		d.add("replacements", d.replacement())
	}
	d.maybe(6, d.configuration)
	d.maybe(5, d.plugin)
	if o, _ := d.some(); d.once && !o.inTwoUses && d.oneIn(8) {
		d.add("vars", fmt.Sprintf("{name: %s, objref: {apiVersion: %s, kind: %s, name: %s}%s}", d.pick("VAR", "VAR", d.fresh("V")), o.apiVersion, o.kind, o.name,
			d.pick("", "", ", fieldref: {fieldpath: kind}", ", fieldref: {fieldPath: metadata.namespace}")))
	}
}

func (d *draft) moveTo(namespace string) {
	d.set("namespace", namespace)
	for i, o := range d.objects {
		if o.kind != "ClusterRole" && o.kind != "ClusterRoleBinding" {
			d.objects[i].nowIn = namespace
		}
	}
}

func (d *draft) rename(prefix, suffix string) {
	d.set("namePrefix", strconv.Quote(prefix))
	d.set("nameSuffix", strconv.Quote(suffix))
	for i, o := range d.objects {
		d.objects[i].nowName = prefix + o.nowName + suffix
	}
}

func (d *draft) patchText(flow string) string {
	if d.oneIn(2) {
		return "path: " + d.file(".yaml", block(flow))
	}
	return "patch: " + strconv.Quote(block(flow))
}

func (d *draft) oldMergePatch() string {
	o, _ := d.some()
	text := block(d.mergePatch(o, d.address(o)))
	return d.pick(strconv.Quote(text), d.file(".yaml", text))
}

func (d *draft) patch() string {
	o, _ := d.some()
	switch d.below(4) {
	case 0:
		return "{target: " + d.selector(o) + ", " + d.patchText(d.operations(o)) + "}"
	case 1:
		options := d.pick("", "", "", ", options: {allowNameChange: true}")
		if options != "" {
			return "{target: {name: " + o.nowName + "}, " + d.patchText(d.mergePatch(o, "name: "+d.fresh("new"))) + options + "}"
		}
		return "{target: " + d.selector(o) + ", " + d.patchText(d.mergePatch(o, "name: any")) + "}"
	}
	return "{" + d.patchText(d.mergePatch(o, d.address(o))) + "}"
}

func (d *draft) selector(o object) string {
	return "{kind: " + o.kind + d.pick("", ", name: "+o.name, ", name: "+o.nowName, ", name: 'w.*|db.*'", ", namespace: one", ", namespace: default",
		", labelSelector: app=one", ", labelSelector: '!tier'", ", annotationSelector: env", ", version: v1") + "}"
}

func (d *draft) mergePatch(o object, address string) string {
	bodies := []string{"extra: {a: " + d.value() + ", b: null}", "extra: null", "extra: " + awkward}
	switch o.kind {
	case "Deployment", "StatefulSet":
		bodies = []string{
			"spec: {template: {spec: {containers: [{name: main, image: 'app:9', env: [{name: " + d.pick("A", "B") + ", value: " + d.prose() + "}]}]}}}",
			"spec: {template: {spec: {containers: [{name: side, image: app}], volumes: [{name: v, $patch: delete}]}}}",
			"spec: {template: {metadata: {labels: " + d.pairs() + ", annotations: " + d.pairs() + "}}}",
			"spec: {selector: {$patch: replace, matchLabels: " + d.pairs() + "}}",
		}
	case "ConfigMap":
		bodies = append(bodies, "data: {key: "+d.pick(d.prose(), "2", "null")+"}", "data: {$patch: replace, key: new}")
	case "Widget":
		bodies = append(bodies, "spec: {parts: [{name: b, v: 2}], size: 2}", "spec: {free: "+awkward+", slots: ["+awkward+"]}")
	}
	body := d.pick(bodies...)
	d.maybe(25, func() { body = "$patch: delete" })
	metadata := d.pick("", "", ", labels: "+d.pairs(), ", annotations: "+d.pairs(), ", labels: {app: null, tier: 3}", ", annotations: {env: null}", ", annotations: {env: "+folded+"}")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s%s}, %s}", o.apiVersion, o.kind, address, metadata, body)
}

func (d *draft) operations(o object) string {
	choices := []string{
		"{op: add, path: /extra, value: {a: " + d.pick(d.value(), "yes", "0x10", "1e3", awkward) + "}}",
		"{op: add, path: /metadata/annotations/a.b~1c, value: " + d.pick(d.value(), "1", "null") + "}",
		"{op: add, path: /metadata/labels, value: " + d.pairs() + "}",
		"{op: copy, from: /metadata/name, path: /copied}",
		"{op: test, path: /kind, value: " + o.kind + "}",
	}
	if o.kind == "Deployment" {
		choices = append(choices, "{op: add, path: /spec/template/spec/containers/0/args/-, value: --b}", "{op: remove, path: /spec/template/spec/containers/0/env/0}")
	}
	// kustomize prints a local-config resource that has been given a real one's id.
	if !strings.Contains(d.String(), "local-config") && d.oneIn(4) {
		choices = []string{"{op: replace, path: /metadata/name, value: " + d.fresh("new") + "}"}
	}
	return "[" + d.pick(choices...) + d.pick("", ", "+d.pick(choices...)) + "]"
}

func (d *draft) replacement() string {
	from, _ := d.some()
	source := "source: {kind: " + from.kind + ", name: " + from.nowName + d.pick("", "", ", fieldPath: kind", ", fieldPath: apiVersion, options: {delimiter: /}") + "}"
	if from.kind == "ConfigMap" && d.oneIn(2) {
		source = "source: {name: " + from.nowName + ", fieldPath: " + d.pick("data.host", "data.host, options: {delimiter: ., index: 1}") + "}"
	} else if from.kind == "ConfigMap" && d.oneIn(2) {
		return "{source: {name: " + from.nowName + ", fieldPath: data}, targets: [{select: {}, fieldPaths: [extra.map], options: {create: true}}]}"
	}
	if from.kind == "ConfigMap" && d.oneIn(3) { // away from the fields in which a copied string stays one
		return "{source: {name: " + from.nowName + ", fieldPath: " + d.pick("data.blank", "data.key") + "}, targets: [{select: {}, fieldPaths: [extra.made], options: {create: true}}]}"
	}
	if from.kind == "Widget" && d.oneIn(2) {
		return "{source: {name: " + from.nowName + ", fieldPath: spec.awkward" + d.pick("", ".when", ".text") + "}, targets: [{select: {kind: Widget}, fieldPaths: [" +
			d.pick("spec.free", "spec.free.a", "spec.slots.0", "extra.a") + "], options: {create: true}}]}"
	}
	d.maybe(6, func() { source = "sourceValue: " + d.pick("text", "'a: b'") })

	to, _ := d.some()
	const create = "], options: {create: true}"
	paths := []string{"extra.made" + create, "'metadata.annotations.[a.b/c]'" + create, "metadata.labels.app" + create, "extra.list.0.a" + create,
		"extra.joined], options: {create: true, delimiter: /, index: " + d.pick("-1", "0", "5") + "}"}
	switch main := "spec.template.spec.containers."; to.kind {
	case "Deployment", "StatefulSet":
		paths = append(paths, "'"+main+"[name=main].env.[name=A].value']", "'"+main+"*.env.[name=NEW].value'"+create, main+"0.image], options: {delimiter: ':', index: 1}",
			"'"+main+"0.args.[=--a]'], options: {delimiter: =, index: 1}", "'"+main+"0.envFrom.0.configMapRef.name']", "spec.template.metadata.labels.app"+create)
	case "ConfigMap":
		paths = append(paths, "data.key]", "data.json.a.b]", "data.json.n]", "data.yaml.a.b]", "data.yaml.list.1"+create, "data.json.a.new"+create)
	}
	target := "{select: " + d.selector(to) + d.pick("", "", ", reject: [{name: "+from.name+"}]", ", reject: [{labelSelector: app}]") + ", fieldPaths: [" + d.pick(paths...) + "}"
	d.maybe(12, func() {
		source, target = "sourceValue: "+d.fresh("new"), "{select: {name: "+to.nowName+"}}"
	})
	if d.oneIn(5) {
		return "{path: " + d.file(".yaml", block("[{"+source+", targets: ["+target+"]}]")) + "}"
	}
	return "{" + source + ", targets: [" + target + "]}"
}

func (d *draft) configuration() {
	if d.oneIn(5) {
		d.add("crds", d.file(".json", `{"example.Widget": {"Schema": {"properties": {"apiVersion": {}, "kind": {}, "metadata": {}, "spec": {"$ref": "example.Spec"}}}},
"example.Spec": {"Schema": {"properties": {"secretRef": {"x-kubernetes-object-ref-api-version": "v1", "x-kubernetes-object-ref-kind": "Secret"}}}}}`+"\n"))
		return
	}
	d.add("configurations", d.file(".yaml", block(d.pick(
		"nameReference: [{kind: Secret, fieldSpecs: [{kind: Widget, path: spec/secretRef/name}]}]",
		"nameReference: [{kind: Secret, version: v1, fieldSpecs: [{kind: Widget, path: spec/secretRef}]}]",
		"commonLabels: [{kind: Widget, path: spec/selector, create: true}]",
		"commonLabels: [{kind: Widget, path: metadata/labels, create: true}]",
		"commonAnnotations: [{path: spec/parts/notes, create: true}]",
		"namespace: [{kind: Widget, path: spec/secretRef/namespace, create: true}, {kind: RoleBinding, path: subjects/namespace}]",
		"namePrefix: [{kind: Widget, path: spec/parts/name}]",
		"images: [{kind: Widget, path: spec/image}]",
		"varReference: [{kind: ConfigMap, path: data}]",
	))))
}

func (d *draft) plugin() {
	o, _ := d.some()
	name, renamed := "metadata: {name: "+d.fresh("plugin"), o.kind
	if slices.ContainsFunc(d.objects, func(o object) bool { return o.inTwoUses }) {
		renamed = `""` // kustomize tells the copies apart only while each has the prefixes of its referrers
	}
	config := "{apiVersion: builtin, " + d.pick(
		"kind: LabelTransformer, "+name+"}, labels: {n: 1, app: two}, fieldSpecs: [{path: metadata/labels, create: true}, {kind: Deployment, path: spec/selector/matchLabels}]",
		"kind: AnnotationsTransformer, "+name+"}, annotations: "+d.pairs()+", fieldSpecs: [{path: metadata/annotations, create: true}, {path: metadata/labels}]",
		"kind: PrefixSuffixTransformer, "+name+"}, prefix: p-, suffix: -s, fieldSpecs: [{kind: "+renamed+", path: metadata/name}]",
		"kind: NamespaceTransformer, "+name+", namespace: three}, unsetOnly: true, setRoleBindingSubjects: "+d.pick("none", "allServiceAccounts"),
		"kind: ImageTagTransformer, "+name+"}, imageTag: {name: app, newTag: v7}",
		"kind: PatchTransformer, "+name+"}, target: "+d.selector(o)+", patch: "+strconv.Quote(block(d.operations(o))),
		"kind: ReplacementTransformer, "+name+"}, replacements: ["+d.replacement()+"]",
		"kind: ValueAddTransformer, "+name+"}, targets: [{selector: {kind: "+o.kind+"}, fieldPath: extra/path"+d.pick("", ", filePathPosition: 1")+"}]",
	) + "}"
	d.maybe(8, func() {
		script := d.file(".sh", "#!/bin/sh\nexec sed 's/: a.b.c$/: edited/'\n")
		config = "{apiVersion: example.com/v1, kind: Edit, " + name + ", annotations: {config.kubernetes.io/function: 'exec: {path: ./" + script + "}'}}}"
	})
	d.add("transformers", d.pick(strconv.Quote(block(config)), d.file(".yaml", block(config))))
}
