package engine_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// layered makes trees in which every layer uses the same few names, so that only the layers tell
// the resources apart.
type layered struct {
	*tree
	made []string
}

func newLayered(t *rapid.T) *layered { return &layered{tree: &tree{T: t, files: files{}}} }

// unit is a layer whose Deployment refers to its ServiceAccount and ConfigMap, and has its
// Service's name and namespace copied into an env value and into the generated data.
func (g *layered) unit() string {
	name := g.fresh("unit")
	g.files[name+"/app.yaml"] = block(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {spec: {serviceAccountName: app,
		containers: [{name: main, env: [{name: URL, value: NAME.NAMESPACE.svc}], envFrom: [{configMapRef: {name: app}}]}]}}}}`) +
		"---\n" + block("{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}") +
		"---\n" + block("{apiVersion: v1, kind: Service, metadata: {name: app}}")
	const url = "{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.0.value], options: {delimiter: ., index: %d}}"
	g.files[name+"/kustomization.yaml"] = block(`{resources: [app.yaml], namespace: home, configMapGenerator: [{name: app, literals: [peer=NAME]}],
		components: [../settings], replacements: [
		{source: {kind: Service}, targets: [` + fmt.Sprintf(url, 0) + `, {select: {kind: ConfigMap, name: app}, fieldPaths: [data.peer]}]},
		{source: {kind: Service, fieldPath: metadata.namespace}, targets: [` + fmt.Sprintf(url, 1) + `]}]}`)
	g.files["settings/kustomization.yaml"] = block(`{kind: Component, configMapGenerator: [{name: settings, literals: [a=b],
		options: {annotations: {config.kubernetes.io/local-config: "true"}}}]}`)
	return name
}

// layer returns a folder that holds one or more units, some of them used before.
func (g *layered) layer(depth int) string {
	if len(g.made) > 0 && g.oneIn(3) {
		return g.pick(g.made...)
	}
	name := g.unit()
	if depth > 0 {
		uses := make([]string, 1+g.below(3))
		for i := range uses {
			uses[i] = g.use(g.layer(depth - 1))
		}
		name = g.over("", uses...)
	}
	g.made = append(g.made, name)
	return name
}

// use wraps a folder in a layer that keeps its ids apart from those of any other use.
func (g *layered) use(base string) string {
	mark := g.fresh("u")
	return g.over(g.pick("namePrefix: "+mark+"-", "nameSuffix: -"+mark, "namePrefix: "+mark+"-\nnamespace: "+g.pick("east", "west")), base)
}

func (g *layered) over(steps string, bases ...string) string {
	name := g.fresh("layer")
	g.files[name+"/kustomization.yaml"] = "resources: [../" + strings.Join(bases, ", ../") + "]\n" + steps + "\n"
	return name
}

func (g *layered) mustBuild(root string) *engine.Output {
	output := g.build(root)
	if problems := summary(output, report.Warning); problems != "" {
		g.Fatalf("%s\nroot %s\n%s", g.files, root, problems)
	}
	return output
}

// expectOwnUnit checks that each reference and copied name leads to a resource of the same unit.
func (g *layered) expectOwnUnit(output *engine.Output) {
	units := map[*resource.Layer]map[string]*resource.Resource{}
	for _, r := range output.Resources {
		if units[r.Layer] == nil {
			units[r.Layer] = map[string]*resource.Resource{}
		}
		units[r.Layer][r.ID().Kind] = r
	}
	for _, unit := range units {
		pod, service := unit["Deployment"].Root().Get("spec", "template", "spec"), unit["Service"].ID()
		container := pod.Get("containers").Items()[0]
		got := []string{
			pod.Get("serviceAccountName").Text(), container.Get("envFrom").Items()[0].Get("configMapRef", "name").Text(),
			container.Get("env").Items()[0].Get("value").Text(), unit["ConfigMap"].Root().Get("data", "peer").Text(),
		}
		want := []string{unit["ServiceAccount"].ID().Name, unit["ConfigMap"].ID().Name, service.Name + "." + service.Namespace + ".svc", service.Name}
		if !slices.Equal(got, want) {
			g.Fatalf("%s\n%s has %q, not %q", g.files, unit["Deployment"], got, want)
		}
	}
}

func documents(output *engine.Output) map[string]bool {
	docs := map[string]bool{}
	for _, doc := range output.Documents() {
		docs[string(node.Append(nil, doc))] = true
	}
	return docs
}

var _ = Describe("a tree of layers", func() {
	It("keeps every reference and followed name on its resource when a prefix layer wraps it", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			g := newLayered(t)
			root := g.layer(3)
			before, after := g.mustBuild(root), g.mustBuild(g.over("namePrefix: outer-", root))
			g.expectOwnUnit(before)
			g.expectOwnUnit(after)
			Expect(after.Resources).To(HaveLen(len(before.Resources)))
		})
	})

	It("leaves a copy of a base as it is when a sibling copy joins it", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			g := newLayered(t)
			base := g.layer(2)
			first, second := g.over(g.pick("namePrefix: first-", ""), base), g.over("namePrefix: second-", base)
			alone, together := documents(g.mustBuild(g.over("", first))), documents(g.mustBuild(g.over("", second, first)))
			Expect(together).To(HaveLen(2 * len(alone)))
			maps.DeleteFunc(alone, func(doc string, _ bool) bool { return together[doc] })
			if len(alone) > 0 {
				t.Fatalf("%s\nthese changed:\n%s", g.files, strings.Join(slices.Collect(maps.Keys(alone)), "---\n"))
			}
		})
	})

	It("gives the same output and results on any number of cores", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			g := randomTree(t, "", 0)
			outcomes := map[string]bool{}
			for _, cores := range []int{1, 8} {
				runtime.GOMAXPROCS(cores)
				output := g.build(g.root)
				outcomes[printed(output)+summary(output, report.Info)] = true
			}
			if len(outcomes) > 1 {
				t.Fatalf("%s\n%s", g.files, strings.Join(slices.Collect(maps.Keys(outcomes)), "\n=====\n"))
			}
		})
	})
})
