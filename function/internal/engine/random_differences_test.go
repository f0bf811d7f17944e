package engine_test

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A topic is a group of the differences in docs/reference/kustomize.md. A tree walks into one or two, since a
// single failure of kustomize hides all else. Each topic also has steps that come near a difference
// and miss it, and steps that copy, overwrite or delete what an earlier one has made differ.
type topic struct {
	// resource, if set, gives the kind and the body of a resource for the steps to work on.
	resource func(*draft) (apiVersion, kind, body string)
	// step adds to a layer, which may or may not have such a resource.
	step func(*draft, object)
}

func topics() []topic {
	return []topic{
		{nil, (*draft).looseAddress}, {nil, (*draft).localConfig}, {nil, (*draft).sameBaseAgain}, {nil, (*draft).namesake},
		{nil, (*draft).savedOtherwise}, {nil, (*draft).envFile}, {nil, (*draft).history}, {nil, (*draft).validator},
		{podToEdit, (*draft).createdValue}, {podToEdit, (*draft).imageTwice}, {podToEdit, (*draft).inheritedQuotes},
		{podToEdit, (*draft).replacedEntry}, {podWithPorts, (*draft).ports}, {podWithPorts, (*draft).ports},
		{mapToEdit, (*draft).embeddedText}, {mapToEdit, (*draft).oddKey}, {mapToEdit, (*draft).oddPath}, {mapToEdit, (*draft).patchAsJSON},
	}
}

// walkIntoDifferences gives a layer a few steps of each of the tree's topics.
func (d *draft) walkIntoDifferences() {
	for _, t := range d.topics {
		o, _ := d.some()
		if t.resource != nil {
			apiVersion, kind, body := t.resource(d)
			var found bool
			if o, found = d.some(kind); !found || !o.forTopic || d.oneIn(5) {
				o = d.addObject(apiVersion, kind, d.fresh("topic"), d.pick("", "", "", "", localConfig), body)
			}
		}
		for range d.below(3) {
			t.step(d, o)
		}
	}
}

const localConfig = `, annotations: {config.kubernetes.io/local-config: "true"}`

func (d *draft) addObject(apiVersion, kind, name, metadata, body string) object {
	o := object{apiVersion: apiVersion, kind: kind, name: name, nowName: name, forTopic: true}
	d.objects = append(d.objects, o)
	d.add("resources", d.file(".yaml", block(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s%s}, %s}", apiVersion, kind, name, metadata, body))))
	return o
}

func (o object) target() string { return "{kind: " + o.kind + ", name: " + o.name + "}" }

func (d *draft) merge(o object, metadata, body string) {
	patch := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s%s}, %s}", o.apiVersion, o.kind, identity(o.name, o.namespace), metadata, body)
	d.add("patches", "{"+d.pick("", "target: "+o.target()+", ")+d.patchText(patch)+"}")
}

func (d *draft) operate(o object, operation string) {
	d.add(d.pick("patches", "patches", "patchesJson6902"), "{target: "+o.target()+", "+d.patchText("["+operation+"]")+"}")
}

func (d *draft) replace(o object, source, path, options string) {
	d.add("replacements", "{"+source+", targets: [{select: "+o.target()+", fieldPaths: ['"+path+"'], options: {"+options+"}}]}")
}

func (o object) field(path string) string {
	return "source: {kind: " + o.kind + ", name: " + o.name + ", fieldPath: '" + path + "'}"
}

func (d *draft) looseAddress(o object) {
	o.name, o.namespace = d.pick(o.name, o.nowName), d.pick("", "", o.nowIn, "one", "two")
	if o.kind == "ConfigMap" && d.oneIn(2) {
		d.add("configMapGenerator", "{"+identity(o.name, o.namespace)+", behavior: merge, literals: [loose=1]}")
		return
	}
	d.add("patches", "{"+d.patchText(d.mergePatch(o, identity(o.name, o.namespace)))+"}")
}

func (d *draft) localConfig(o object) {
	d.files["shared/kustomization.yaml"] = block("{kind: Component, configMapGenerator: [{name: shared, literals: [key=1], options: {" + localConfig[2:] + "}}]}")
	switch {
	case d.oneIn(2):
		if !strings.Contains(strings.Join(d.lists["components"], ""), "shared") {
			d.add("components", "../shared")
		}
		d.maybe(2, func() { d.replace(o, "source: {name: shared, fieldPath: data.key}", "extra.shared", "create: true") })
	case !d.has("shared"):
		d.addObject("v1", "ConfigMap", "shared", d.pick(localConfig, localConfig, "")+d.pick("", ", namespace: one"), "data: {key: '1'}")
	}
}

// has reports whether the layer itself has a resource of some name.
func (d *draft) has(name string) bool {
	for _, file := range d.lists["resources"] {
		if strings.Contains(d.files[d.path+"/"+file], "name: "+name+"\n") {
			return true
		}
	}
	return false
}

// sameBaseAgain includes a base several times, with or without something to tell the uses apart.
func (d *draft) sameBaseAgain(object) {
	base := d.newDraft("again", false)
	account := base.addObject("v1", "ServiceAccount", d.fresh("account"), "", "secrets: []")
	subjects := "subjects: [{kind: ServiceAccount, name: " + account.name + d.pick("", ", namespace: default") + "}]"
	base.addObject("v1", "Pod", d.fresh("pod"), "", "spec: {serviceAccountName: "+account.name+"}")
	base.maybe(3, func() {
		base.addObject("rbac.authorization.k8s.io/v1", "RoleBinding", d.fresh("binding"), "", subjects)
	})
	base.maybe(3, func() { base.rename(d.pick("a-", ""), d.pick("-x", "")) })
	base.save()
	for i := range []int{2, 2, 3, 10}[d.below(4)] {
		use := d.newDraft("use", false)
		use.add("resources", "../"+base.path)
		switch way := d.below(5); {
		case way == 0 && i == 0:
		case way <= 1:
			use.moveTo(use.path)
		case way == 2:
			use.rename("", "-"+use.path)
		default:
			use.rename(use.path+"-", "")
		}
		use.maybe(4, func() {
			use.addObject("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", d.fresh("binding"), "", subjects)
		})
		use.save()
		d.add("resources", "../"+use.path)
	}
	d.maybe(4, func() { d.addObject("v1", "Pod", d.fresh("pod"), "", "spec: {serviceAccountName: "+account.name+"}") })
}

// namesake takes up a name that another resource has had, or gives two one name for a while.
func (d *draft) namesake(o object) {
	rename := func(from object, to string) {
		d.add("patches", "{target: "+from.target()+", "+d.patchText("[{op: replace, path: /metadata/name, value: "+to+"}]")+"}")
	}
	switch {
	case d.oneIn(3):
		twin := d.addObject(o.apiVersion, o.kind, d.fresh("twin"), "", "extra: {}")
		rename(twin, o.nowName)
		d.maybe(2, func() { d.merge(twin, "", "extra: {a: b}") })
		rename(twin, d.fresh("twin"))
	case o.name != o.nowName && !d.has(o.name):
		d.addObject(o.apiVersion, o.kind, o.name, "", "extra: {}")
	}
}

func (d *draft) savedOtherwise(object) {
	var text string
	var last object
	for range 1 + d.below(2) {
		last = object{apiVersion: "v1", kind: "ConfigMap", name: d.fresh("saved")}
		text += "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + last.name + d.pick("\n", "\n", "\n  "+localConfig[2:]+"\n")
	}
	text = d.pick(inUTF16(text), strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff"+text, d.pick("", "%YAML 1.1\n")+text)
	d.add("resources", d.file(".yaml", text))
	d.maybe(3, func() { d.merge(last, "", "$patch: delete") })
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return string(data)
}

func (d *draft) envFile(object) {
	text := "A=1\n" + d.pick("L=", "# ") + strings.Repeat("x", 65533+d.below(2)) + d.pick("", "\n", "\nZ=2\n", "\r\n")
	d.maybe(6, func() { text = inUTF16("A=1\n") })
	name := d.fresh("env")
	d.add("configMapGenerator", "{name: "+name+", envs: ["+d.file(".env", text)+"]}")
	d.maybe(3, func() { d.add("configMapGenerator", "{name: "+name+", behavior: replace, literals: [A=2]}") })
}

func (d *draft) history(o object) {
	switch d.below(6) {
	case 0:
		d.operate(o, "{op: copy, from: "+d.pick("/metadata", "/metadata", "/metadata/name")+", path: /copied}")
	case 1:
		d.merge(o, "", "copied: null")
	case 2:
		d.merge(o, ", annotations: "+d.pick("null", "{$patch: replace, a: b}", "{}"), "extra: {}")
	case 3:
		d.replace(o, o.field("metadata"), "copied", "create: true")
	case 4:
		d.merge(o, ", labels: {a: b}", "extra: {}")
		d.replace(o, o.field("metadata.labels"), "metadata.annotations", "create: true")
	}
}

func (d *draft) validator(o object) {
	config := "{apiVersion: builtin, metadata: {name: " + d.fresh("check") + "}, " + d.pick(
		"kind: ImageTagTransformer, imageTag: {name: absent, newTag: v1}",
		"kind: PatchTransformer, target: {name: "+d.pick(o.name, "absent")+"}, patch: '- {op: test, path: /kind, value: "+o.kind+"}'",
	) + "}"
	d.maybe(6, func() {
		config = "{apiVersion: example.com/v1, kind: Check, metadata: {name: " + d.fresh("check") + ", annotations: {config.kubernetes.io/function: 'exec: {path: cat}'}}}"
	})
	d.maybe(3, func() { d.add("validators", d.file(".yaml", block(config))) })
}

func podToEdit(d *draft) (string, string, string) {
	return "v1", "Pod", "spec: {hostname: h, priority: " + d.pick(`"1"`, "1") + ", containers: [{name: main, image: " + d.pick("tool", "tool:1") +
		", args: [a], env: [{name: A, value: a}]}], extra: {containers: [{image: 'tool:2'}]}}"
}

// createsAnchored is a spelling of create: true that only anchored selectors have. kustomize would
// never return where it has to create such an entry, so it is given false, and fails there instead.
const createsAnchored = "create: True"

func (d *draft) createdValue(o object) {
	source := "sourceValue: " + d.pick(`"4"`, "text", `"true"`, `"yes"`, `""`, `"a: b"`, `"1.5"`)
	path := d.pick("spec.containers.0.env.[name=NEW].value", "spec.containers.0.env.[name=NEW].value", "metadata.labels.made", "metadata.annotations.made", "spec.subdomain")
	switch d.below(8) {
	case 0:
		d.replace(o, source, "spec.containers.0.env.[name=^"+d.pick("A", "A", "NEW")+"$].value", createsAnchored)
	case 1:
		d.merge(o, d.pick("", ", labels: {made: "+d.pick("text", "5", "null")+"}"), "spec: {subdomain: "+d.pick("text", "5", "null")+"}")
	case 2:
		d.operate(o, d.pick("{op: remove, path: /spec/containers/0/env}", "{op: copy, from: /spec/containers, path: /copied}"))
	default:
		values := d.addObject("v1", "ConfigMap", d.fresh("values"), "", "data: {key: "+strings.TrimPrefix(source, "sourceValue: ")+"}")
		d.replace(o, d.pick(source, values.field("data.key")), path, "create: true")
	}
}

func (d *draft) imageTwice(o object) {
	switch d.below(5) {
	case 0:
		d.merge(o, "", "spec: {containers: [{name: main, image: 'tool:3'}]}")
	case 1:
		d.replace(o, o.field("spec.containers.0.image"), "spec.hostname", "")
	default:
		d.add("images", "{name: tool, "+d.pick("tagSuffix: -a", "tagSuffix: -a", "tagSuffix: -a, newName: other", "newTag: v4", "newName: 'tool:5'")+"}")
	}
}

func (d *draft) inheritedQuotes(o object) {
	field := d.pick("priority", "hostname")
	switch d.below(5) {
	case 0:
		d.replace(o, "sourceValue: "+d.pick(`"7"`, `"7"`, "text", `"1.5"`), "spec."+field, "")
	case 1:
		d.operate(o, "{op: add, path: /spec/"+field+", value: "+d.pick("3", `"3"`)+"}")
	default:
		d.merge(o, "", "spec: {"+field+": "+d.pick("2", "2", `"2"`, "2.5", "true")+"}")
	}
}

func (d *draft) replacedEntry(o object) {
	d.merge(o, "", "spec: {containers: ["+d.pick(
		"{name: main, image: tool, $patch: replace}", "{name: side, image: tool, $patch: replace}", "{name: main, env: [{name: A, value: "+d.pick("a", "b")+", $patch: replace}]}",
		"{name: main, $patch: delete}, {name: other, image: tool}", "{name: main, image: tool}, {$patch: replace}", "{name: main, image: a, image: "+d.pick("a", "b")+"}",
	)+"]}")
}

func podWithPorts(d *draft) (string, string, string) {
	return "v1", "Pod", "spec: {containers: [{name: main, image: tool, ports: " + d.portList() + "}]}"
}

func (d *draft) portList(directives ...string) string {
	protocols := [][]string{{""}, {", protocol: TCP"}, {", protocol: TCP", ", protocol: UDP"}, {"", ", protocol: TCP", ", protocol: UDP"}}[d.below(4)]
	ports := make([]string, 1+d.below(3))
	for i := range ports {
		ports[i] = "{containerPort: " + d.pick("53", "80", "443", "8080") + d.pick(protocols...) + d.pick(append(directives, "", ", name: a", ", name: b", ", hostPort: 1")...) + "}"
	}
	return "[" + strings.Join(ports, ", ") + "]"
}

func (d *draft) ports(o object) {
	switch d.below(6) {
	case 0:
		d.operate(o, "{op: add, path: /spec/containers/0/ports, value: "+d.portList()+"}")
	case 1:
		d.merge(o, "", "spec: {hostname: h}")
	default:
		d.merge(o, "", "spec: {containers: [{name: "+d.pick("main", "main", "main", "side")+", ports: "+d.portList(d.pick("", ", $patch: delete", ", $patch: replace"))+"}]}")
	}
}

func mapToEdit(d *draft) (string, string, string) {
	text := d.pick(`{"a": "b", "n": 1.5}`, `{"a": "b", "n": 1.50}`, "{\n  \"a\": \"b\", \"n\": [123456789012345678901234, 1e3]\n}", `{"a": "b", "v": "1.0"}`,
		`{"a": "b"} {"a": "c"}`, "a: b\n---\na: c\n", "c: d\n---\na: b\n", "---\na: b\nn: 1.50\n")
	return "v1", "ConfigMap", `ratio: 1.0, tag: "<a>", list: [1, null], data: {"80": web, key: value, text: ` + strconv.Quote(text) + "}, binaryData: " + d.pick("", "{}")
}

func (d *draft) embeddedText(o object) {
	switch d.below(5) {
	case 0:
		d.merge(o, "", `data: {text: '{"a": "b"}'}`)
	case 1:
		d.replace(o, o.field("data.text"), "data.key", "")
	default:
		d.replace(o, "sourceValue: new", "data.text."+d.pick("a", "a", "made"), "create: true")
	}
}

func (d *draft) oddKey(o object) {
	key := d.pick("443", "443", "80", "1.5", "4k", strings.Repeat("k", 1022+d.below(2)))
	switch d.below(12) {
	case 0, 1:
		d.merge(o, "", "data: {? "+d.pick("443", strconv.Quote(key))+" : "+d.pick("a", "null")+"}")
	case 2:
		d.merge(o, "", "data: {$patch: replace, key: value}")
	case 3:
		d.operate(o, d.pick("{op: add, path: /data/"+key+", value: a}", "{op: add, path: /data, value: {}}"))
	case 4:
		d.add("configMapGenerator", "{name: "+o.name+", behavior: "+d.pick("merge", "replace")+", literals: ["+d.pick(key, "a")+"=1]}")
	case 5:
		d.merge(o, ", "+d.pick("labels", "annotations")+": {? '"+key+"' : a}", "extra: {}")
	case 6:
		d.merge(o, "", "data: {key: "+d.pick(`"\x7f"`, `"\x01"`, `"\u0090"`, "value")+"}")
	}
}

func (d *draft) oddPath(o object) {
	if d.oneIn(3) {
		d.replace(o, o.field(d.pick("data.80", "data.[key]", "data.key", "list.0")), "data.key", "")
		return
	}
	d.replace(o, "sourceValue: new", d.pick("data.80", "data.[key]", "data.[a.b]", "data.key", "data.made", "binaryData.made", "metadata.annotations.made"), "create: true")
}

func (d *draft) patchAsJSON(o object) {
	test := d.pick(`"/ratio", "value": 1`, `"/ratio", "value": 1.0`, `"/tag", "value": "<a>"`, `"/tag", "value": "\u003ca\u003e"`, `"/list", "value": [1, null]`, `"/kind", "value": "ConfigMap"`)
	text := d.pick("", "", "\n", "# note\n") + d.pick(`[{"op": "test", "path": `+test+"}]", `[{"op": "test", "path": `+test+"}]", `- {"op": "test", "path": `+test+"}", "[{op: add, path: /a, value: b}]")
	d.add(d.pick("patches", "patchesJson6902"), "{target: {name: "+d.pick(o.name, o.name, "absent")+"}, "+d.pick("patch: "+strconv.Quote(text), "path: "+d.file(".json", text))+"}")
}
