package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// packagePath is where `kpt fn render` names an item's package. The item's path starts there.
const packagePath = "internal.config.kubernetes.io/package-path"

// renderAsKpt runs the mutators of a package and its subpackages in place, with the libraries that
// kpt uses for that. A step with an image runs the binary without arguments, as the container would.
func renderAsKpt(dir string) {
	GinkgoHelper()
	files := packageFiles(dir)
	render := kio.FilterFunc(func(items []*yaml.RNode) ([]*yaml.RNode, error) {
		packages := packagesOf(dir, items)
		for _, pkg := range packages {
			items = renderPackage(dir, pkg, packages, items)
		}
		return items, nil
	})
	pipeline := kio.Pipeline{Inputs: []kio.Reader{files}, Filters: []kio.Filter{render}, Outputs: []kio.Writer{files}}
	Expect(pipeline.Execute()).To(Succeed())
}

// evalAsKpt runs the function in place with the arguments of `kpt fn eval`.
func evalAsKpt(dir string, arguments map[string]string) {
	GinkgoHelper()
	files := packageFiles(dir)
	step := functionStep(dir, kptfileapi.Function{ConfigMap: arguments})
	pipeline := kio.Pipeline{Inputs: []kio.Reader{files}, Filters: []kio.Filter{step}, Outputs: []kio.Writer{files}}
	Expect(pipeline.Execute()).To(Succeed())
}

func packageFiles(dir string) *kio.LocalPackageReadWriter {
	return &kio.LocalPackageReadWriter{
		PackagePath:       dir,
		MatchFilesGlob:    append([]string{"Kptfile"}, kio.MatchAll...),
		PreserveSeqIndent: true,
		WrapBareSeqNode:   true,
	}
}

// packagesOf returns the folders with a Kptfile, each before its parent.
func packagesOf(top string, items []*yaml.RNode) []string {
	var packages []string
	for _, item := range items {
		if item.GetKind() == "Kptfile" {
			packages = append(packages, filepath.Dir(filepath.Join(top, pathOf(item))))
		}
	}
	slices.Sort(packages)
	slices.Reverse(packages)
	return packages
}

// renderPackage runs one package's mutators on its items. Paths start at top, before and after.
func renderPackage(top, pkg string, packages []string, all []*yaml.RNode) []*yaml.RNode {
	GinkgoHelper()
	var sent, others []*yaml.RNode
	for _, item := range all {
		file := filepath.Join(top, pathOf(item))
		holds := func(folder string) bool { return strings.HasPrefix(file, folder+string(filepath.Separator)) }
		if !holds(pkg) {
			others = append(others, item)
			continue
		}
		owner := packages[slices.IndexFunc(packages, holds)]
		setPath(item, owner, file)
		Expect(item.PipeE(yaml.SetAnnotation(packagePath, owner))).To(Succeed())
		sent = append(sent, item)
	}

	var kptfile kptfileapi.KptFile
	Expect(readDocument(filepath.Join(pkg, "Kptfile")).YNode().Decode(&kptfile)).To(Succeed())
	for _, mutator := range kptfile.Pipeline.Mutators {
		var err error
		sent, err = functionStep(pkg, mutator).Filter(sent)
		Expect(err).NotTo(HaveOccurred())
	}

	for _, item := range sent {
		owner, ok := item.GetAnnotations()[packagePath]
		if !ok {
			owner = pkg
		}
		setPath(item, top, filepath.Join(owner, pathOf(item)))
		Expect(item.PipeE(yaml.ClearAnnotation(packagePath))).To(Succeed())
	}
	return append(others, sent...)
}

func functionStep(pkg string, step kptfileapi.Function) kio.Filter {
	config := yaml.MustParse("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: function-input\n")
	config.SetDataMap(step.ConfigMap)
	if step.ConfigPath != "" {
		file := filepath.Join(pkg, step.ConfigPath)
		config = readDocument(file)
		setPath(config, pkg, file)
	}
	run := func(in io.Reader, out io.Writer) error {
		cmd := exec.Command(binary, strings.Fields(strings.TrimPrefix(step.Exec, "laminate"))...)
		cmd.Dir, cmd.Env = pkg, append(os.Environ(), instrumentation...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = in, io.MultiWriter(out, GinkgoWriter), GinkgoWriter
		return cmd.Run()
	}
	return &runtimeutil.FunctionFilter{Run: run, FunctionConfig: config, GlobalScope: true}
}

func readDocument(file string) *yaml.RNode {
	GinkgoHelper()
	doc, err := yaml.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	return doc
}

func pathOf(item *yaml.RNode) string { return item.GetAnnotations()[kioutil.PathAnnotation] }

func setPath(item *yaml.RNode, folder, file string) {
	GinkgoHelper()
	path, err := filepath.Rel(folder, file)
	Expect(err).NotTo(HaveOccurred())
	for _, key := range []string{kioutil.PathAnnotation, "config.kubernetes.io/path"} {
		Expect(item.PipeE(yaml.SetAnnotation(key, filepath.ToSlash(path)))).To(Succeed())
	}
}
