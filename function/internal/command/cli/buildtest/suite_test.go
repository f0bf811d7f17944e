// Package buildtest_test compares whole builds that use git, the web, helm and plugins with kustomize's.
package buildtest_test

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/command/cli"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestBuilds(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "whole builds")
}

var _ = BeforeEach(func() { GinkgoT().Setenv("XDG_CACHE_HOME", GinkgoT().TempDir()) })

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
        envFrom:
        - configMapRef: {name: settings}
`

// base is a layer with a reference to a generated name, which must survive whatever comes after.
func base(folder string) Tree {
	return Tree{
		folder + "/kustomization.yaml": "resources: [web.yaml]\nconfigMapGenerator:\n- {name: settings, envs: [settings.env]}\n",
		folder + "/web.yaml":           deployment,
		folder + "/settings.env":       "level=debug\n",
	}
}

func merged(trees ...Tree) Tree {
	all := Tree{}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return all
}

// enter makes a tree the working directory.
func enter(trees ...Tree) { GinkgoT().Chdir(merged(trees...).Write()) }

func laminate(stdin string, args ...string) (stdout, stderr string, exit int) {
	var out, errs strings.Builder
	exit = cli.Run(GinkgoT().Context(), cli.Process{Args: args, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errs})
	return out.String(), errs.String(), exit
}

func succeeding(stdin string, args ...string) string {
	GinkgoHelper()
	stdout, stderr, exit := laminate(stdin, args...)
	Expect(exit).To(BeZero(), stderr)
	return stdout
}

func failing(args ...string) string {
	GinkgoHelper()
	stdout, stderr, exit := laminate("", args...)
	Expect(exit).To(Equal(1), stderr)
	Expect(stdout).To(BeEmpty())
	return stderr
}

// kustomize builds with helm and plugins allowed.
func kustomize(dir string, adjust ...func(*types.PluginConfig)) string {
	GinkgoHelper()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	options.PluginConfig.FnpLoadingOptions.EnableExec = true
	options.PluginConfig.HelmConfig.Command = "helm"
	for _, change := range adjust {
		change(options.PluginConfig)
	}
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
	Expect(err).NotTo(HaveOccurred())
	text, err := resources.AsYaml()
	Expect(err).NotTo(HaveOccurred())
	Expect(text).NotTo(BeEmpty())
	return string(text)
}

// unpacked returns what the function makes of a packed tree, with no program to help it.
func unpacked(dir string, flags ...string) string {
	GinkgoHelper()
	packed := succeeding("", append([]string{"pack", dir}, flags...)...)
	GinkgoT().Setenv("PATH", "")
	list, err := node.Parse(&report.File{Text: []byte(succeeding(packed))})
	Expect(err).NotTo(HaveOccurred())
	var text strings.Builder
	Expect(node.Write(&text, list[0].Get("items").Items())).To(Succeed())
	return text.String()
}

// agree checks build, and pack with the function, against kustomize.
func agree(dir string, flags ...string) {
	GinkgoHelper()
	built := succeeding("", append([]string{"build", dir}, flags...)...)
	Expect(built).To(Equal(kustomize(dir)))
	Expect(unpacked(dir, flags...)).To(Equal(built))
}
