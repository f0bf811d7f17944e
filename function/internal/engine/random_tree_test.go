package engine_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// tree is a random tree of layers. It tracks what each resource is called, so that most of its
// patches and references hit.
type tree struct {
	*rapid.T
	files
	dir, root string
	commit    string // a folder to make a git repository of
	hasSchema bool
	serial    int
	// topics are the differences from kustomize that it walks into.
	topics []topic
}

// object is what the generator remembers of a resource.
type object struct {
	apiVersion, kind     string
	name, namespace      string // as first written
	nowName, nowIn       string
	generated, inTwoUses bool
	forTopic             bool
}

// draft is a kustomization in the making.
type draft struct {
	*tree
	path    string
	objects []object
	lists   map[string][]string
	fields  []string
	// once is set where the layer is used only once, as a var needs.
	once bool
}

func randomTree(t *rapid.T, dir string, mostTopics int) *tree {
	g := &tree{T: t, files: files{}, dir: dir}
	for all := topics(); len(g.topics) < mostTopics && (len(g.topics) == 0 || g.oneIn(3)); {
		g.topics = append(g.topics, all[g.below(len(all))])
	}
	depth := 2
	if len(g.topics) > 0 && !g.oneIn(4) { // small trees fail less, and take less time
		depth = 1
	}
	root := g.layer(depth, true, func(d *draft) {
		d.maybe(8, func() {
			d.set("buildMetadata", g.pick("[originAnnotations]", "[transformerAnnotations]", "[originAnnotations, transformerAnnotations]"))
		})
		d.maybe(5, func() {
			d.set("sortOptions", g.pick("{order: fifo}", "{order: legacy}", "{order: legacy, legacySortOptions: {orderFirst: [Service], orderLast: [ConfigMap]}}"))
		})
		d.maybe(40, d.openAPI)
	})
	g.root = root.path
	return g
}

func (g *tree) pick(choices ...string) string { return choices[g.below(len(choices))] }

// below draws evenly, which rapid's own ranges do not.
func (g *tree) below(n int) int {
	bits := 0
	for range 8 {
		if bits *= 2; rapid.Bool().Draw(g.T, "") {
			bits++
		}
	}
	return bits % n
}

func (g *tree) oneIn(n int) bool { return g.below(n) == n-1 }

func (g *tree) maybe(n int, do func()) {
	if g.oneIn(n) {
		do()
	}
}

func (g *tree) fresh(stem string) string {
	g.serial++
	return stem + strconv.Itoa(g.serial)
}

func (g *tree) newDraft(stem string, once bool) *draft {
	return &draft{tree: g, path: g.fresh(stem), lists: map[string][]string{}, once: once}
}

func (g *tree) layer(depth int, once bool, extra func(*draft)) *draft {
	d := g.newDraft("layer", once)
	if depth > 0 {
		for range g.below(3) {
			d.includeBase(depth - 1)
		}
	}
	d.addResources(1 + g.below(4))
	d.addGenerators()
	d.maybe(5, d.addComponent)
	d.walkIntoDifferences()
	if len(g.topics) == 0 || g.oneIn(2) { // each step is a chance to fail
		d.addSteps()
	}
	extra(d)
	d.save()
	return d
}

func (d *draft) includeBase(depth int) {
	key := d.pick("resources", "resources", "bases")
	if !d.oneIn(6) {
		base := d.layer(depth, d.once, func(*draft) {})
		d.add(key, "../"+base.path)
		d.objects = append(d.objects, base.objects...)
		return
	}
	base := d.layer(0, false, func(*draft) {})
	for range 2 {
		use := d.newDraft("use", false)
		use.add("resources", "../"+base.path)
		use.objects = slices.Clone(base.objects)
		use.rename(use.path+"-", "")
		use.moveTo(use.path)
		use.save()
		d.add(key, "../"+use.path)
		for _, o := range use.objects {
			o.inTwoUses = true
			d.objects = append(d.objects, o)
		}
	}
}

func (d *draft) addComponent() {
	c := d.newDraft("component", d.once)
	c.objects = d.objects
	c.set("kind", "Component")
	c.maybe(2, func() { c.addResources(1) })
	c.addGenerators()
	c.addSteps()
	c.set("metadata", "{name: c}")
	c.save()
	d.add("components", "../"+c.path)
	d.objects = c.objects
}

func (d *draft) set(key, value string) { d.fields = append(d.fields, key+": "+value) }
func (d *draft) add(key, entry string) { d.lists[key] = append(d.lists[key], entry) }

func (d *draft) file(extension, text string) string {
	name := d.fresh("file") + extension
	d.files[d.path+"/"+name] = text
	return name
}

func (d *draft) save() {
	for key, entries := range d.lists {
		d.set(key, "["+strings.Join(entries, ", ")+"]")
	}
	slices.Sort(d.fields)
	name := d.pick("kustomization.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization")
	d.files[d.path+"/"+name] = block("{" + strings.Join(d.fields, ", ") + "}")
}

// some returns a resource of one of the kinds, or of any if none is given.
func (d *draft) some(kinds ...string) (object, bool) {
	found := slices.DeleteFunc(slices.Clone(d.objects), func(o object) bool { return len(kinds) > 0 && !slices.Contains(kinds, o.kind) })
	if len(found) == 0 {
		return object{}, false
	}
	return found[d.below(len(found))], true
}

// nameOf returns a name to refer to. Only a base's own resources refer into a base that is used twice.
func (d *draft) nameOf(kind string) string {
	if o, ok := d.some(kind); ok && !o.inTwoUses {
		return d.pick(o.name, o.name, o.nowName)
	}
	return "elsewhere"
}

func (d *draft) value() string {
	return d.pick("one", "two", `"1"`, `"true"`, `'yes'`, `""`, "a b", `"a: b"`, "1.0.0", "$(VAR)", "é")
}

// prose is a value for a field that may have several lines, as no label may.
func (d *draft) prose() string { return d.pick(d.value(), d.value(), d.value(), folded) }

// The value of these depends on the style of the maps around them. block makes the first a > block.
const (
	folded  = `"folded\n indented\nend\n"`
	awkward = `{none: , when: 2020-01-02 03:04:05, text: ` + folded + `}`
)

func (d *draft) pairs() string {
	return fmt.Sprintf("{%s: %s, %s: %s}", d.pick("app", "tier"), d.value(), d.pick("env", "a.b/c"), d.value())
}

func (d *draft) addResources(n int) {
	docs := make([]string, n)
	for i := range docs {
		docs[i] = d.resource()
	}
	switch d.below(8) {
	case 0:
		docs = []string{"{apiVersion: v1, kind: " + d.pick("List", "ThingList") + ", items: [" + strings.Join(docs, ", ") + "]}"}
	case 1:
		d.add("resources", d.file(".yaml", strings.Join(docs, "\n---\n")+"\n"))
		return
	}
	for i := range docs {
		docs[i] = block(docs[i])
	}
	d.add("resources", d.file(".yaml", strings.Join(docs, "---\n")))
}

func (d *draft) resource() string {
	const rbac = "rbac.authorization.k8s.io"
	subjects := func() string {
		return "subjects: [{kind: ServiceAccount, name: " + d.nameOf("ServiceAccount") + d.pick("", ", namespace: default", ", namespace: one") +
			"}, {kind: ServiceAccount, name: default}]"
	}
	kinds := []func() (string, string, string){
		func() (string, string, string) {
			return "apps/v1", d.pick("Deployment", "Deployment", "StatefulSet"), "spec: {" + d.pick("", "replicas: 1, ", `replicas: "2", `) +
				d.pick("", "selector: {matchLabels: {app: one}}, ") + "template: {spec: " + d.pod() + "}}"
		},
		func() (string, string, string) {
			return "apps/v1", "Deployment", "spec: {template: {spec: " + d.pod() + "}}"
		},
		func() (string, string, string) {
			return "batch/v1", "CronJob", "spec: {jobTemplate: {spec: {template: {spec: " + d.pod() + "}}}}"
		},
		func() (string, string, string) {
			return "v1", "Service", "spec: {ports: [{name: http, port: 80, protocol: TCP}]" + d.pick("", ", selector: null", ", selector: {app: one}") + "}"
		},
		func() (string, string, string) {
			return "v1", "ConfigMap", `data: {key: ` + d.prose() + `, host: a.b.c, blank: "", json: '{"a": {"b": "c"}, "n": 1}', yaml: "a:\n  b: c # note\nlist:\n  - x\n"}`
		},
		func() (string, string, string) { return "v1", "Secret", "stringData: {key: text}" },
		func() (string, string, string) { return "v1", "ServiceAccount", "secrets: []" },
		func() (string, string, string) { return "v1", "PersistentVolume", "spec: {capacity: {storage: 1Gi}}" },
		func() (string, string, string) {
			return rbac + "/v1", d.pick("Role", "ClusterRole"), "rules: [{resourceNames: [" + d.nameOf("ConfigMap") + ", " + d.nameOf("Secret") + "]}]"
		},
		func() (string, string, string) {
			role := d.pick("Role", "ClusterRole")
			return rbac + "/v1", d.pick("RoleBinding", "ClusterRoleBinding"), "roleRef: {apiGroup: " + rbac + ", kind: " + role + ", name: " + d.nameOf(role) + "}, " + subjects()
		},
		func() (string, string, string) {
			return "autoscaling/v2", "HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: Deployment, name: " + d.nameOf("Deployment") + "}}"
		},
		func() (string, string, string) {
			return "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration",
				"webhooks: [{name: hook, clientConfig: {service: {name: " + d.nameOf("Service") + ", namespace: " + d.pick("default", "one") + "}}}]"
		},
		func() (string, string, string) {
			return "example.com/v1", "Widget", "spec: {free: {}, slots: [], awkward: " + awkward + ", size: 1.50, when: 2020-01-02, secretRef: {name: " + d.nameOf("Secret") + "}, image: app:1, parts: [{name: a, v: 1}, {name: b}]}"
		},
	}
	apiVersion, kind, body := kinds[d.below(len(kinds))]()
	o := object{apiVersion: apiVersion, kind: kind, name: d.fresh(d.pick("web", "db", "a.b")), namespace: d.pick("", "", "", "default", "one")}
	o.nowName, o.nowIn = o.name, o.namespace
	d.objects = append(d.objects, o)
	metadata := d.pick("", "", ", labels: "+d.pairs(), ", labels: {}") +
		d.pick("", "", ", annotations: "+d.pairs(), ", annotations: {n: 1, b: true, env: "+d.prose()+"}", ", annotations: null", `, annotations: {config.kubernetes.io/local-config: "true"}`)
	body += d.pick("", "", ", extra: {}")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s%s}, %s}", apiVersion, kind, identity(o.name, o.namespace), metadata, body)
}

func identity(name, namespace string) string {
	if namespace == "" {
		return "name: " + name
	}
	return "name: " + name + ", namespace: " + namespace
}

func (d *draft) pod() string {
	return "{serviceAccountName: " + d.nameOf("ServiceAccount") + d.pick("", "", ", initContainers: null", ", initContainers: [{name: init, image: 'reg:5000/tool@sha256:ab'}]") +
		", containers: [{name: main, image: " + d.pick("app", "app:1", "example.com/app:1") + ", args: [--a=1, $(VAR), $$(VAR)-$(VAR)]" +
		", env: [{name: A, value: " + d.prose() + "}, {name: AB, value: a.b.c}], envFrom: [{configMapRef: {name: " + d.nameOf("ConfigMap") + "}}]}]" +
		", volumes: [{name: v, secret: {secretName: " + d.nameOf("Secret") + "}}]}"
}

func (d *draft) addGenerators() {
	for range d.below(3) {
		kind, key := "ConfigMap", "configMapGenerator"
		if d.oneIn(3) {
			kind, key = "Secret", "secretGenerator"
		}
		data := d.pick(
			"literals: [key=1, 'q=\"x\"', host=x.y.z]",
			"envs: ["+d.file(".env", "# note\n A=1\nB\nkey=a=b \n")+"]",
			"files: [key="+d.file(".txt", d.pick("short", strings.Repeat("long line\n", 9), "\xff\x00"))+"]",
			"literals: []",
		) + d.pick("", "", ", options: {disableNameSuffixHash: true}", ", options: {immutable: true, labels: "+d.pairs()+"}")
		if old, ok := d.some(kind); ok && d.oneIn(2) {
			d.add(key, "{"+d.address(old)+", behavior: "+d.pick("merge", "replace")+", "+data+"}")
			continue
		}
		o := object{apiVersion: "v1", kind: kind, name: d.fresh("made"), namespace: d.pick("", "", "one"), generated: true}
		o.nowName, o.nowIn = o.name, o.namespace
		d.objects = append(d.objects, o)
		d.add(key, "{"+identity(o.name, o.namespace)+", "+data+"}")
	}
	d.maybe(8, func() {
		d.set("generatorOptions", "{annotations: "+d.pairs()+d.pick("", ", disableNameSuffixHash: true")+"}")
	})
	d.maybe(60, d.chart)
	d.maybe(60, d.remote)
}

func (d *draft) address(o object) string {
	if o.inTwoUses || d.oneIn(3) {
		return identity(o.nowName, o.nowIn)
	}
	return identity(o.name, o.namespace)
}

func (d *draft) chart() {
	if !installed("helm") || !d.once {
		return
	}
	name := d.fresh("chart")
	d.files[d.path+"/charts/"+name+"/Chart.yaml"] = "{apiVersion: v2, name: " + name + ", version: 1.0.0}\n"
	d.files[d.path+"/charts/"+name+"/values.yaml"] = "key: one\n"
	d.files[d.path+"/charts/"+name+"/templates/map.yaml"] = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name +
		"\n  namespace: {{ .Release.Namespace }}\ndata:\n  key: {{ .Values.key }}\n"
	d.add("helmCharts", "{name: "+name+d.pick("", ", valuesInline: {key: two}", ", namespace: one")+"}")
}

func (d *draft) remote() {
	if !installed("git") || d.commit != "" {
		return
	}
	d.commit = "repository"
	d.files["repository/base/kustomization.yaml"] = "resources: [map.yaml]\nnamePrefix: far-\n"
	d.files["repository/base/map.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: remote}}\n"
	d.add("resources", strconv.Quote("file://"+d.dir+"/repository//base?ref=main"))
}

func (d *draft) openAPI() {
	d.hasSchema = true
	d.set("openapi", "{path: "+d.file(".json", `{"definitions": {"Widget": {"type": "object",
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}],
  "properties": {"spec": {"type": "object", "properties": {"parts": {"type": "array", "items": {"type": "object"},
    "x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}}}}}}}`+"\n")+"}")
}
