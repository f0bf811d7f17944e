package buildtest_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

const (
	legacyConfig   = "apiVersion: example.com/v1\nkind: Step\nsetting: {b: 1, a: 'yes'}\nmetadata:\n  name: step\n"
	functionConfig = legacyConfig + "  annotations:\n    config.kubernetes.io/function: "
	execConfig     = functionConfig + "'exec: {path: ./fn}'\n"
)

// program records what it is sent, and passes it through a filter.
func program(filter string) string { return "#!/bin/sh\ntee sent | " + filter + "\n" }

// generating prints a ConfigMap with an annotation, having read its input.
func generating(annotation string) string {
	return "cat > /dev/null; echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {" + annotation + "}}, data: {made: here}}'"
}

func takeFile(name string) string {
	GinkgoHelper()
	data, err := os.ReadFile(name)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.Remove(name)).To(Succeed())
	return string(data)
}

var _ = Describe("a build with a plugin", func() {
	BeforeEach(func() { Need("sh") })
	layers := func(field, config string) Tree {
		return merged(base("base"), Tree{
			"app/kustomization.yaml": "namePrefix: a-\nresources: [../base]\n" + field + ": [config.yaml]\n",
			"app/config.yaml":        config,
			"top/kustomization.yaml": "nameSuffix: -t\nresources: [../app]\n",
		})
	}
	build := func() string { return succeeding("", "build", "top", "--enable-alpha-plugins", "--enable-exec") }
	same := func(records ...string) {
		GinkgoHelper()
		want := map[string]string{"output": kustomize("top")}
		for _, name := range records {
			want[name] = takeFile("app/" + name)
		}
		Expect(build()).To(Equal(want["output"]))
		for _, name := range records {
			Expect(takeFile("app/" + name)).To(Equal(want[name]))
		}
	}

	DescribeTable("sends and builds what kustomize does",
		func(field, filter string) {
			enter(layers(field, execConfig), Tree{"app/fn": program(filter)})
			same("sent")
		},
		Entry("when nothing changes", "transformers", "cat"),
		Entry("when generated data changes", "transformers", "sed s/debug/warn/"),
		Entry("when a resource is renamed", "transformers", "sed 's/^    name: a-web$/    name: site/'"),
		Entry("when all is replaced", "transformers", generating("")),
		Entry("from a generator that asks for a hash", "generators", generating(`kustomize.config.k8s.io/needs-hash: "true"`)+" | sed s/settings/new/"),
		Entry("from a generator that merges", "generators", generating("kustomize.config.k8s.io/behavior: merge")),
		Entry("from a generator that returns its config", "generators", "cat"),
	)

	It("runs two functions in turn", func() {
		enter(layers("transformers", execConfig+"---\n"+strings.Replace(execConfig, "Step", "Next", 1)),
			Tree{"app/fn": program("sed s/web:1/web:11/")})
		same("sent")
	})

	It("starts a container as kustomize does", func() {
		enter(layers("transformers", functionConfig+"'container: {image: fn, envs: [A=b], mounts: [{type: bind, src: ., dst: /in}]}'\n"),
			Tree{"bin/docker": program(`sed s/web:1/web:2/; echo "$@" > arguments`)})
		bin, _ := filepath.Abs("bin")
		GinkgoT().Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		same("sent", "arguments")
	})

	It("runs a plugin from the plugin home as kustomize does", func() {
		enter(layers("transformers", "argsOneLiner: one 'two three'\n"+legacyConfig),
			Tree{"home/example.com/v1/step/Step": program(`sed s/web:1/web:2/; cat "$1" > config; echo "$3 $KUSTOMIZE_PLUGIN_CONFIG_STRING" > arguments`)})
		home, _ := filepath.Abs("home")
		GinkgoT().Setenv("KUSTOMIZE_PLUGIN_HOME", home)
		same("sent", "config", "arguments")
	})

	It("lets a validator look, but not touch", func() {
		enter(layers("validators", execConfig), Tree{"app/fn": program("cat")})
		Expect(build()).To(ContainSubstring("image: web:1"))
		Tree{"app/fn": program("sed s/web:1/web:2/")}.WriteTo(".")
		Expect(failing("build", "top", "--enable-alpha-plugins", "--enable-exec")).To(ContainSubstring("plugin-failed"))
	})

	It("never skips one for want of a flag", func() {
		enter(layers("transformers", execConfig), Tree{"app/fn": program("cat")})
		Expect(failing("build", "top", "--enable-alpha-plugins")).To(ContainSubstring("add --enable-exec"))
		Expect("app/sent").NotTo(BeAnExistingFile())
	})
})
