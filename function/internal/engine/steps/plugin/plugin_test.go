package plugin_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/plugin"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestPlugin(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "plugin")
}

const plainConfig = "apiVersion: example.com/v1\nkind: Stamp\nmetadata:\n  name: s\n"

func function(spec string) string {
	return plainConfig + "  annotations:\n    config.kubernetes.io/function: |\n      " + spec + "\n"
}

const execFunction = "exec: {path: ./fn}"

func parse(text string) []*node.Node {
	GinkgoHelper()
	documents, err := node.Parse(&report.File{Path: "app/fn.yaml", Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return documents
}

var _ = Describe("a plugin", func() {
	var (
		top, root string
		runner    *plugin.Runner
		results   []string
	)
	BeforeEach(func() {
		Need("sh")
		top, root, runner = Tree{"app/args": "  three\r\n\nfour five\n"}.Write(), "app", &plugin.Runner{Enabled: true, Exec: true}
	})
	install := func(name, script string) { Tree{name: "#!/bin/sh\n" + script}.WriteTo(top) }
	written := func(name string) string {
		data, err := os.ReadFile(filepath.Join(top, "app", name))
		Expect(err).NotTo(HaveOccurred())
		return strings.ReplaceAll(string(data), top, "TOP")
	}
	try := func(config, items string) ([]*node.Node, error) {
		loader := source.NewLoader(source.Disk(top), source.Options{Fetcher: &fetch.Network{}})
		defer loader.Close()
		dir, err := loader.Root(root)
		Expect(err).NotTo(HaveOccurred())
		output, own, err := runner.Run(parse(config)[0], parse(items), dir)
		results = nil
		for _, result := range own {
			results = append(results, strings.TrimSpace(fmt.Sprint(result.Severity, " ", Told(result), " ", result.Resource.Name, " ", result.Field)))
		}
		return output, err
	}
	run := func(config, items string) (names []string) {
		GinkgoHelper()
		output, err := try(config, items)
		Expect(err).NotTo(HaveOccurred())
		for _, item := range output {
			names = append(names, item.Get("metadata", "name").Text())
		}
		return names
	}
	refusal := func(config string) string {
		GinkgoHelper()
		_, err := try(config, ConfigMap("a"))
		return strings.Replace(Told(err), "app/fn.yaml:1: Stamp/s ", "", 1)
	}

	DescribeTable("does not run without its flags",
		func(flags *plugin.Runner, config, want string) {
			runner = flags
			Expect(refusal(config)).To(HavePrefix("not-enabled: is a plugin, " + want))
		},
		Entry(nil, nil, function(execFunction), "and the function never runs another program"),
		Entry(nil, &plugin.Runner{}, plainConfig, "which runs only with --enable-alpha-plugins => if you trust it, add --enable-alpha-plugins"),
		Entry(nil, &plugin.Runner{}, function(execFunction), "which runs only with --enable-alpha-plugins --enable-exec =>"),
		Entry(nil, &plugin.Runner{Enabled: true}, function(execFunction), "which runs only with --enable-exec =>"),
		Entry(nil, &plugin.Runner{Enabled: true}, function("container: {image: i, network: true}"), "which runs only with --network =>"),
	)

	Context("that is an exec function", func() {
		It("runs in its layer with its arguments and environment", func() {
			install("app/fn", `echo "$1|$2|$A|$B" > seen; sed 's/name: a$/name: b/'`)
			runner.Env = []string{"B=flag"}
			Expect(run(function(`exec: {path: ./fn, args: ["one two", $HOME], envs: [A=own, B=own]}`), ConfigMap("a"))).To(Equal([]string{"b"}))
			Expect(written("seen")).To(Equal("one two|$HOME|own|flag\n"))
		})

		It("gets its config as the one item if there are none", func() {
			install("app/fn", "cat")
			output, err := try(function(execFunction), "")
			Expect(err).NotTo(HaveOccurred())
			Expect(output).To(HaveLen(1))
			Expect(output[0].Get("metadata", "annotations", "config.kubernetes.io/local-config").Text()).To(Equal("true"))
		})

		const reporting = `cat; cat <<END
results:
- {severity: error, message: too few, resourceRef: {name: a}, field: {path: spec.replicas}}
- {message: looked in $PWD}
END
echo note >&2
`
		It("has its results passed on, and fails only by its exit status", func() {
			install("app/fn", reporting)
			Expect(run(function(execFunction), ConfigMap("a"))).To(Equal([]string{"a"}))
			Expect(results).To(Equal([]string{
				"info plugin-reported: app/fn.yaml:1: Stamp/s wrote to stderr (fn: note)",
				"warning plugin-reported: app/fn.yaml: Stamp/s says: too few a spec.replicas",
				"info plugin-reported: app/fn.yaml: Stamp/s says: looked in app",
			}))

			install("app/fn", reporting+"exit 2")
			Expect(refusal(function(execFunction))).To(Equal("plugin-failed: failed to run fn: exit status 2 (fn: note)"))
			Expect(results).To(HaveExactElements(HavePrefix("error "), HavePrefix("info ")))
		})

		DescribeTable("fails clearly",
			func(script, want string) {
				install("app/fn", script)
				Expect(refusal(function(execFunction))).To(HavePrefix("plugin-failed: " + want))
			},
			Entry("on chatter", "echo hello", "printed something other than resources => a function's messages belong on stderr"),
			Entry("on an item that is none", "echo '{kind: ResourceList, items: [null]}'", "printed something other than resources"),
			Entry("on broken YAML", "echo 'a: ['", "printed invalid YAML: "),
			Entry("on an alias cycle", "echo 'a: &a [*a]'", "printed invalid YAML: "),
			Entry("by its status before its output", "echo 'a: ['; exit 1", "failed to run fn: exit status 1"),
		)

		It("says what is wrong with its config", func() {
			Expect(refusal(function(execFunction))).To(
				HavePrefix("plugin-failed: failed to run fn: there is no such file => correct the path"))
			Expect(refusal(function("exec: {}"))).To(Equal("spec-invalid: names neither container.image nor exec.path"))
			Expect(refusal(function("exec: {pth: fn}"))).To(And(HavePrefix("spec-invalid: does not describe a function"), ContainSubstring(`"pth"`)))
		})

		It("stops when the build is interrupted", func() {
			install("app/fn", "cat")
			ctx, interrupt := context.WithCancel(context.Background())
			runner.Context = ctx
			interrupt()
			Expect(refusal(function(execFunction))).To(HaveSuffix("the build was interrupted"))
		})
	})

	Context("that is a container function", func() {
		BeforeEach(func() {
			install("bin/docker", `echo "$@" > seen; cat`)
			GinkgoT().Setenv("PATH", filepath.Join(top, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
		})

		It("gets what it asks for and the flags give", func() {
			runner = &plugin.Runner{Enabled: true, Network: true, AsCurrentUser: true, Env: []string{"A=flag"}, Mounts: []string{"type=bind,src=/srv,dst=/s,rw=true"}}
			run(function("container: {image: fn:1, network: true, envs: [A=own, B], mounts: [{type: bind, src: data, dst: /d}]}"), ConfigMap("a"))
			Expect(written("seen")).To(Equal(fmt.Sprintf("run --rm -i -a STDIN -a STDOUT -a STDERR --network host --user %d:%d ", os.Getuid(), os.Getgid()) +
				"--security-opt=no-new-privileges --mount type=bind,source=TOP/app/data,target=/d,readonly --mount type=bind,source=/srv,target=/s " +
				"-e A=flag -e LOG_TO_STDERR=true -e STRUCTURED_RESULTS=true -e B fn:1\n"))
		})

		DescribeTable("is refused",
			func(spec, want string) { Expect(refusal(function("container: " + spec))).To(HavePrefix(want)) },
			Entry(nil, "{image: --help}", "spec-invalid: has an image that starts with a dash"),
			Entry(nil, "{image: i, mounts: [{src: /srv}]}", "file-outside-root: mounts a path outside app"),
			Entry(nil, "{image: i, mounts: [{src: a/../..}]}", "file-outside-root: mounts a path outside app"),
			Entry(nil, "{image: i, mounts: [{src: a, dst: '/d,source=/srv'}]}", "spec-invalid: has a mount with a comma"),
		)

		It("cannot mount through a remote layer's link", func() {
			root = NewRepository(Tree{"data": "-> " + top}).URL()
			Expect(refusal(function("container: {image: i, mounts: [{src: data}]}"))).To(HavePrefix("file-outside-root: "))
		})
	})

	Context("in the plugin home", func() {
		const place = "home/example.com/v1/stamp/Stamp"
		BeforeEach(func() { GinkgoT().Setenv("KUSTOMIZE_PLUGIN_HOME", filepath.Join(top, "home")) })

		It("gets its config as a file, its arguments and plain resources", func() {
			install(place, `cat "$1" > config; shift; printf '%s|' "$KUSTOMIZE_PLUGIN_CONFIG_ROOT" "$@" > seen; sed 's/name: a$/name: b/'`)
			config := "argsFromFile: args\nargsOneLiner: one 'and two'\n"
			Expect(run(config+plainConfig, ConfigMap("a"))).To(Equal([]string{"b"}))
			Expect(written("seen")).To(Equal("TOP/app|one|and two|three|four five|"))
			Expect(written("config")).To(MatchYAML(config + plainConfig))
		})

		It("fails without a path of this machine", func() {
			install(place, `echo "$0: bad $1" >&2; exit 1`)
			Expect(refusal(plainConfig)).To(Equal("plugin-failed: failed to run Stamp: exit status 1 (Stamp: Stamp: bad app/fn.yaml)"))
		})

		It("cannot be a Go plugin", func() {
			Tree{place + ".so": ""}.WriteTo(top)
			Expect(refusal(plainConfig)).To(HavePrefix("plugin-failed: is a Go plugin (example.com/v1/stamp/Stamp.so)"))
		})

		It("must be there", func() {
			Tree{"home/other": ""}.WriteTo(top)
			Expect(refusal(plainConfig)).To(ContainSubstring("the plugin home has no example.com/v1/stamp/Stamp"))
			Expect(refusal(strings.Replace(plainConfig, "example.com/v1", "../app", 1))).To(HaveSuffix("leads out of the plugin home"))
		})
	})
})
