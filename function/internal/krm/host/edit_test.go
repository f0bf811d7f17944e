package host_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

func deploymentNamed(name string) string {
	return strings.ReplaceAll(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME # as the team calls it
  namespace: blueprint
spec:
  replicas: 1 # for one zone
  selector:
    matchLabels: {app: NAME}
  template:
    metadata:
      labels: {app: NAME}
    spec:
      # The fast pool costs more.
      nodeSelector:
        pool: "any" # for now
      serviceAccountName: runner
      containers:
      - name: main
        image: example.com/NAME:1
        args: [serve, -v]
        env:
        - {name: LOG, value: info} # for audits
        - name: PEER
          value: unset
        - name: HOST
          value: $(HOST)
        envFrom:
        - configMapRef: {name: limits}
        - configMapRef: {name: made}
`, "NAME", name)
}

// sourcesToEdit returns files that were written by hand, or else that `kpt pkg get` has marked.
func sourcesToEdit(byHand bool) map[string]string {
	object := func(kind, name, rest string) string {
		return fmt.Sprintf("apiVersion: v1\nkind: %s\nmetadata:\n  name: %s\n  namespace: blueprint\n%s",
			kind, name, rest)
	}
	files := map[string]string{
		"web.yaml": deploymentNamed("web") + "---\n" + deploymentNamed("spare") + "---\n" +
			object("ServiceAccount", "runner", ""),
		"readers.yaml": "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\n" +
			"metadata:\n  name: readers\n" +
			"subjects:\n- {kind: ServiceAccount, name: runner, namespace: blueprint}\n",
		"db/db.yaml": deploymentNamed("debug") + "---\n" + deploymentNamed("db") + "---\n" +
			object("Service", "db", ""),
		"db/limits.yaml":  object("ConfigMap", "limits", "data:\n  CPU: '1'\n"),
		"db/secrets.yaml": object("Secret", "login", "stringData:\n  password: hunter2 # until launch\n"),
	}
	for name, text := range files {
		if !byHand {
			files[name] = strings.ReplaceAll(text, "blueprint\nspec:",
				"blueprint\n  annotations:\n    "+host.UpstreamIdentifier+": any\nspec:")
		}
	}
	return files
}

func mergePatch(pod string) string {
	return `patches: {target: {kind: Deployment}, ` +
		`patch: '{kind: Deployment, metadata: {name: any}, spec: {template: {spec: ` + pod + `}}}'}`
}

func jsonPatch(operation, field string) string {
	return `patches: {target: {kind: Deployment}, ` +
		`patch: '[{` + operation + `, path: /spec/template/spec/` + field + `}]'}`
}

func deletePatch(name string) string {
	return `patches: {target: {kind: Deployment, name: ` + name + `}, ` +
		`patch: '{kind: Deployment, metadata: {name: any}, $patch: delete}'}`
}

// Each entry is a key of a spec, with its value or with one item of its list. WORD is new each time.
var (
	// workloadEntries concern only Deployments, so a step that is sent only those gives what a layer would.
	workloadEntries = []string{
		"images: {name: example.com/db, newName: example.com/WORD, newTag: WORD}",
		"replicas: {name: db, count: 7}",
		mergePatch("{hostname: WORD}"),
		mergePatch("{nodeSelector: null}"),
		mergePatch("{containers: [{name: main, env: [{name: WORD, value: x}, {name: LOG, $patch: delete}]}]}"),
		mergePatch("{containers: [{name: WORD, image: proxy, args: [run]}]}"),
		mergePatch("{containers: [{name: main, env: [{name: HOST, value: WORD}], args: [-v, WORD, -v]}]}"),
		jsonPatch("op: add, value: /WORD", "containers/0/workingDir"),
		jsonPatch("op: add, value: -v", "containers/0/args/-"),
		jsonPatch("op: remove", "containers/0/args/0"),
		deletePatch("debug"),
		deletePatch("spare"),
		`patches: {target: {kind: Deployment, labelSelector: team}, ` +
			`patch: '[{op: add, path: /spec/paused, value: true}]'}`,
	}
	allEntries = append([]string{
		"namespace: WORD",
		"namePrefix: WORD-",
		"nameSuffix: -WORD",
		"commonAnnotations: {owner: WORD}",
		"labels: {pairs: {team: WORD}, includeTemplates: true}",
		"configMapGenerator: {name: made, namespace: blueprint, literals: [WORD=1]}",
		"configMapGenerator: {name: made, namespace: blueprint, behavior: merge, literals: [WORD=2]}",
		"configMapGenerator: {name: limits, namespace: blueprint, behavior: merge, literals: [CPU=WORD]}",
		"secretGenerator: {name: login, namespace: blueprint, behavior: merge, literals: [WORD=x]}",
		"vars: {name: HOST, objref: {apiVersion: v1, kind: Service, name: db}}",
		"replacements: {source: {kind: Service}, targets: [{select: {kind: Deployment}, " +
			"fieldPaths: ['spec.template.spec.containers.[name=main].env.[name=PEER].value']}]}",
	}, workloadEntries...)
)

type editStep struct {
	name    string
	entries []string
	// selectors is "" for a step that is sent every item.
	selectors string
}

func (s editStep) spec() string {
	lists, fields := map[string][]string{}, map[string]string{}
	for _, entry := range s.entries {
		key, value, _ := strings.Cut(entry, ": ")
		if fields[key] = value; strings.HasPrefix(value, "{") && key != "commonAnnotations" {
			lists[key] = append(lists[key], value)
			fields[key] = "[" + strings.Join(lists[key], ", ") + "]"
		}
	}
	var spec []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		spec = append(spec, key+": "+fields[key])
	}
	return strings.Join(spec, ", ")
}

// history is a package with a subpackage, whose steps and files change at random.
type history struct {
	kptPackage
	random  *rand.Rand
	words   int
	sources map[string]string
	steps   map[string][]editStep
	// selectors are those that a step may have.
	selectors []string
}

func (h *history) word() string {
	h.words++
	return "w" + strconv.Itoa(h.words)
}

func (h *history) entryFor(step editStep) string {
	entries := allEntries
	if step.selectors != "" {
		entries = workloadEntries
	}
	return strings.ReplaceAll(entries[h.random.IntN(len(entries))], "WORD", h.word())
}

func (h *history) addStep(pkg string) {
	step := editStep{name: h.word(), selectors: h.selectors[h.random.IntN(len(h.selectors))]}
	step.entries = []string{h.entryFor(step), h.entryFor(step), h.entryFor(step)}
	h.steps[pkg] = slices.Insert(h.steps[pkg], h.random.IntN(len(h.steps[pkg])+1), step)
}

func (h *history) changeEntry(pkg string) {
	step := h.steps[pkg][h.random.IntN(len(h.steps[pkg]))]
	step.entries[h.random.IntN(len(step.entries))] = h.entryFor(step)
}

func (h *history) changeAnything(pkg string) {
	steps := h.steps[pkg]
	switch at := h.random.IntN(len(steps)); h.random.IntN(7) {
	case 0:
		h.addStep(pkg)
	case 1:
		if len(steps) > 1 {
			h.steps[pkg] = slices.Delete(steps, at, at+1)
		}
	case 2:
		h.steps[pkg] = append(steps[1:], steps[0])
	case 3:
		steps[at].name = h.word()
	case 4:
		first := regexp.MustCompile(`(?s)^(.*?\n  replicas: )\d+`)
		h.words++
		for _, files := range []map[string]string{h.files, h.sources} {
			files["web.yaml"] = first.ReplaceAllString(files["web.yaml"], "${1}"+strconv.Itoa(h.words+10))
		}
	default:
		h.changeEntry(pkg)
	}
}

func (h *history) configure() {
	maps.DeleteFunc(h.files, func(name, _ string) bool { return strings.Contains(name, "step-") })
	for pkg, steps := range h.steps {
		kptfile := "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: shop" + pkg + "\npipeline:\n  mutators:\n"
		// A tombstone is made to suit selectors only if some step has them by then.
		last := editStep{name: "last" + pkg, selectors: h.selectors[len(h.selectors)-1]}
		for _, step := range append(slices.Clip(steps), last) {
			kptfile += "  - {exec: laminate, configPath: step-" + step.name + ".yaml" + step.selectors + "}\n"
			file := path.Join(pkg, "step-"+step.name+".yaml")
			h.files[file] = "apiVersion: laminate.dev/v1alpha1\nkind: Overlay\nmetadata:\n  name: " +
				step.name + "\nspec: {mode: edit, kustomization: {" + step.spec() + "}}\n"
		}
		h.files[path.Join(pkg, "Kptfile")] = kptfile
	}
}

// built returns what the sources give with the steps as layers, or nil if they do not build.
func (h *history) built() []string {
	files := maps.Clone(h.sources)
	files["db/kustomization.yaml"] = "resources: [db.yaml, limits.yaml, secrets.yaml]"
	below := "db"
	for _, pkg := range []string{subpackage, ""} {
		if pkg == "" {
			files["top/kustomization.yaml"] = "resources: [web.yaml, readers.yaml, ../" + below + "]"
			files["top/web.yaml"], files["top/readers.yaml"], below = files["web.yaml"], files["readers.yaml"], "top"
		}
		for _, step := range h.steps[pkg] {
			files[step.name+"/kustomization.yaml"], below = "{resources: [../"+below+"], "+step.spec()+"}", step.name
		}
	}
	var given []string
	for name, text := range files {
		given = append(given, strconv.Quote(name)+": "+strconv.Quote(text))
	}
	reply := run("{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [], "+
		"functionConfig: {apiVersion: laminate.dev/v1alpha1, "+
		"kind: Overlay, metadata: {name: all}, spec: {path: "+below+", files: {"+strings.Join(given, ", ")+"}}}}",
		host.Options{})
	if reply.Results.Failed() {
		GinkgoWriter.Println(reply.Results[0].Message)
		return nil
	}
	items, err := kio.FromBytes([]byte(written(reply)))
	Expect(err).NotTo(HaveOccurred())
	return deployed(items)
}

// check reports whether the steps build, and if so holds a render to its promise.
func (h *history) check() bool {
	GinkgoHelper()
	want := h.built()
	if want == nil {
		return false
	}
	h.configure()
	before := fmt.Sprint(h.files)
	Expect(h.render()).To(Succeed(), before)
	Expect(h.resources()).To(BeComparableTo(want), before)
	files, results := maps.Clone(h.files), h.results
	Expect(h.render()).To(Succeed(), before)
	Expect(h.files).To(BeComparableTo(files), before)
	Expect(h.results).To(ConsistOf(results), before)
	Expect(regexp.MustCompile(`edits: .*(hunter2|aHVudGVyMg)`).FindString(fmt.Sprint(files))).To(BeEmpty())
	return true
}

const (
	seeds = 3

	withKptfile    = ", selectors: [{kind: Deployment}, {kind: Kptfile}]"
	withoutKptfile = ", selectors: [{kind: Deployment}]"
)

var _ = DescribeTable("after any history, a render of edit steps gives what a build of layers would, "+
	"and a second changes nothing",
	func(onDisk bool, selectors []string, change func(*history, string)) {
		checked := 0
		for seed := range uint64(seeds) {
			h := &history{
				random:    rand.New(rand.NewPCG(seed, uint64(len(selectors)))),
				sources:   sourcesToEdit(onDisk),
				selectors: selectors,
			}
			h.kptPackage = kptPackage{files: sourcesToEdit(onDisk), top: GinkgoT().TempDir(), onDisk: onDisk}
			h.steps = map[string][]editStep{}
			for _, pkg := range []string{subpackage, "", ""} {
				h.addStep(pkg)
			}
			for range 6 {
				if h.check() {
					checked++
				}
				change(h, []string{subpackage, "", ""}[h.random.IntN(3)])
			}

			h.steps = map[string][]editStep{"": {{name: "none"}}, subpackage: {{name: "empty"}}}
			Expect(h.check()).To(BeTrue())
			maps.DeleteFunc(h.files, func(name, _ string) bool {
				return strings.Contains(name, "step-") || path.Base(name) == "Kptfile"
			})
			Expect(h.files).To(BeComparableTo(h.sources), "with empty specs the files come back")
		}
		Expect(checked).To(BeNumerically(">", seeds), "enough of the random steps build")
	},
	Entry("without selectors", false, []string{""}, (*history).changeAnything),
	Entry("with selectors that leave the Kptfile", false, []string{"", withKptfile}, (*history).changeAnything),
	Entry("with selectors that hide it, as a binary",
		true, []string{"", "", withoutKptfile}, (*history).changeAnything),
	Entry("with selectors that hide it, in a container",
		false, []string{"", "", "", withoutKptfile}, (*history).changeEntry),
)
