package host_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

const (
	packagePath = "internal.config.kubernetes.io/package-path"
	selectionID = "internal.config.kubernetes.io/kpt-resource-id"
	// subpackage is the folder of the only subpackage.
	subpackage = "db"
)

// kptPackage is a package's files, which it renders as kpt does, with the libraries that kpt uses.
type kptPackage struct {
	files map[string]string
	// top is where the function is told that the package is. If onDisk is not set, it is not there, as in a container.
	top    string
	onDisk bool
	// results are those of the last render.
	results []string
}

// kptStep is a mutator with the parts that these tests use.
type kptStep struct {
	ConfigPath string `yaml:"configPath"`
	Selectors  []struct{ Kind string }
}

func (p *kptPackage) render() error {
	if p.onDisk {
		p.save()
	}
	p.results = nil
	items, err := p.runPipeline(subpackage, p.read(subpackage))
	if err == nil {
		items, err = p.runPipeline("", append(p.read(""), items...))
	}
	if err == nil {
		p.write(items)
	}
	return err
}

func (p *kptPackage) save() {
	Expect(os.RemoveAll(p.top)).To(Succeed())
	for name, text := range p.files {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(p.top, name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(p.top, name), []byte(text), 0o600)).To(Succeed())
	}
}

func (p *kptPackage) read(pkg string) (items []*kyaml.RNode) {
	GinkgoHelper()
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if own, inSubpackage := strings.CutPrefix(name, subpackage+"/"); inSubpackage == (pkg != "") {
			marks := map[string]string{
				kioutil.PathAnnotation: own,
				host.LegacyPath:        own,
				packagePath:            path.Join(p.top, pkg),
			}
			reader := kio.ByteReader{
				Reader:            strings.NewReader(p.files[name]),
				SetAnnotations:    marks,
				PreserveSeqIndent: true,
			}
			docs, err := reader.Read()
			Expect(err).NotTo(HaveOccurred(), p.files[name])
			items = append(items, docs...)
		}
	}
	return items
}

func (p *kptPackage) write(items []*kyaml.RNode) {
	GinkgoHelper()
	byFile := map[string][]*kyaml.RNode{}
	for _, item := range items {
		marks := item.GetAnnotations()
		name := strings.TrimPrefix(path.Join(marks[packagePath], marks[kioutil.PathAnnotation]), p.top+"/")
		byFile[name] = append(byFile[name], item)
	}
	clear(p.files)
	for name, docs := range byFile {
		var text bytes.Buffer
		writer := kio.ByteWriter{
			Writer:           &text,
			Sort:             true,
			ClearAnnotations: []string{kioutil.PathAnnotation, host.LegacyPath, packagePath},
		}
		Expect(writer.Write(docs)).To(Succeed())
		p.files[name] = text.String()
	}
}

func (p *kptPackage) runPipeline(pkg string, items []*kyaml.RNode) (_ []*kyaml.RNode, err error) {
	var kptfile struct{ Pipeline struct{ Mutators []kptStep } }
	Expect(kyaml.Unmarshal([]byte(p.files[path.Join(pkg, "Kptfile")]), &kptfile)).To(Succeed())
	for _, step := range kptfile.Pipeline.Mutators {
		config := items[slices.IndexFunc(items, func(item *kyaml.RNode) bool {
			marks := item.GetAnnotations()
			return marks[kioutil.PathAnnotation] == step.ConfigPath && marks[packagePath] == path.Join(p.top, pkg)
		})]
		var sent, hidden []*kyaml.RNode
		for i, item := range items {
			switch {
			case step.Selectors == nil:
				sent = append(sent, item)
			case slices.Contains(step.Selectors, struct{ Kind string }{item.GetKind()}):
				Expect(item.PipeE(kyaml.SetAnnotation(selectionID, strconv.Itoa(i)))).To(Succeed())
				sent = append(sent, item)
			default:
				hidden = append(hidden, item)
			}
		}
		filter := runtimeutil.FunctionFilter{Run: p.call, FunctionConfig: config, GlobalScope: true}
		if items, err = filter.Filter(sent); err != nil {
			return nil, err
		}
		for _, item := range items {
			Expect(item.PipeE(kyaml.ClearAnnotation(selectionID))).To(Succeed())
			if item.GetAnnotations()[packagePath] == "" {
				Expect(item.PipeE(kyaml.SetAnnotation(packagePath, path.Join(p.top, pkg)))).To(Succeed())
			}
		}
		items = append(items, hidden...)
	}
	return items, nil
}

func (p *kptPackage) call(in io.Reader, out io.Writer) error {
	list, err := host.Read(in)
	if err != nil {
		return err
	}
	reply := host.Run(context.Background(), list, host.Options{})
	for _, result := range reply.KRMResults() {
		p.results = append(p.results, fmt.Sprint(result.Message, result.ResourceRef, result.File, result.Field))
	}
	if reply.Results.Failed() {
		err = errors.New(strings.Join(p.results, "\n"))
	}
	return errors.Join(reply.Write(out), err)
}

// resources prints what a cluster would get, without the records.
func (p *kptPackage) resources() []string {
	return deployed(append(p.read(""), p.read(subpackage)...))
}

func deployed(items []*kyaml.RNode) (resources []string) {
	GinkgoHelper()
	for _, item := range items {
		marks := item.GetAnnotations()
		if marks["config.kubernetes.io/local-config"] != "" || item.GetKind() == "Kptfile" ||
			item.GetKind() == "Overlay" {
			continue
		}
		maps.DeleteFunc(marks, func(key, _ string) bool { return strings.Contains(key, "/") })
		Expect(item.SetAnnotations(marks)).To(Succeed())
		text, err := item.MarshalJSON()
		Expect(err).NotTo(HaveOccurred())
		resources = append(resources, string(text))
	}
	slices.Sort(resources)
	return resources
}
