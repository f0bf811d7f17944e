package mistake_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestMistake(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "mistake")
}

// files is a tree, by path. Its top folder is the one that is built.
type files map[string]string

// tree makes a kustomization of one file of resources.
func tree(kustomization string, resources ...string) files {
	return files{"kustomization.yaml": "resources: [all.yaml]\n" + kustomization + "\n", "all.yaml": strings.Join(resources, "\n---\n") + "\n"}
}

func (f files) with(path, text string) files {
	more := maps.Clone(f)
	more[path] = text
	return more
}

// under makes the tree the base of another kustomization.
func (f files) under(kustomization string) files {
	outer := files{"kustomization.yaml": "resources: [base]\n" + kustomization + "\n"}
	for path, text := range f {
		outer["base/"+path] = text
	}
	return outer
}

func (f files) buildWith(options engine.Options) *engine.Output {
	GinkgoHelper()
	loader := source.NewLoader(memfs.Of(source.Files{Text: f}), source.Options{})
	defer loader.Close()
	dir, err := loader.Root(".")
	Expect(err).NotTo(HaveOccurred())
	output := engine.Build(engine.Input{Dir: dir}, options)
	Expect(output.Results.Failed()).To(BeFalse(), "%v", summary(output.Results))
	return output
}

func (f files) warnings() (warnings report.Results) {
	GinkgoHelper()
	for _, result := range f.buildWith(engine.Options{}).Results {
		if result.Severity == report.Warning {
			warnings = append(warnings, result)
		}
	}
	return warnings
}

func printed(output *engine.Output) string {
	var text strings.Builder
	Expect(node.Write(&text, output.Documents())).To(Succeed())
	return text.String()
}

func summary(results report.Results) (lines []string) {
	for _, result := range results {
		lines = append(lines, string(result.Code)+" "+result.Error())
	}
	return lines
}

// cure edits a tree as a warning advises.
type cure func(files, report.Result) files

// rewrite replaces a text in the one file that has it.
func rewrite(text, with string) cure {
	return func(f files, _ report.Result) files {
		for path, content := range f {
			if strings.Contains(content, text) {
				return f.with(path, strings.Replace(content, text, with, 1))
			}
		}
		Fail("no file has " + text)
		return nil
	}
}

// add appends lines to the top kustomization.
func add(lines string) cure {
	return func(f files, _ report.Result) files {
		return f.with("kustomization.yaml", f["kustomization.yaml"]+lines+"\n")
	}
}

// configure copies the entry that the help spells out into a configurations file.
func configure(f files, warning report.Result) files {
	advice := regexp.MustCompile(`add (\{.*\}) to (\w+) in a configurations file`).FindStringSubmatch(warning.Help())
	Expect(advice).NotTo(BeNil(), warning.Help())
	return add("configurations: [fields.yaml]")(f.with("fields.yaml", fmt.Sprintf("%s: [%s]\n", advice[2], advice[1])), warning)
}

// advised is a cure that the help must name.
func advised(words string, then cure) cure {
	return func(f files, warning report.Result) files {
		Expect(warning.Help()).To(ContainSubstring(words))
		return then(f, warning)
	}
}

// accept writes the proposed value at the warning's place.
func accept(f files, warning report.Result) files {
	Expect(warning.Proposals).To(HaveLen(1))
	at, proposal := warning.Place, warning.Proposals[0]
	lines := strings.Split(f[at.Path()], "\n")
	line := lines[at.Line-1]
	lines[at.Line-1] = line[:at.Column-1] + strings.Replace(line[at.Column-1:], proposal.Current, proposal.Proposed, 1)
	return f.with(at.Path(), strings.Join(lines, "\n"))
}

// expectCured checks that a tree raises one warning, which starts as given, and that each cure ends it.
func expectCured(f files, want string, cures ...cure) {
	warnings := f.warnings()
	Expect(summary(warnings)).To(ConsistOf(HavePrefix(want)))
	Expect(cures).NotTo(BeEmpty())
	for i, cure := range cures {
		Expect(summary(cure(f, warnings[0]).warnings())).To(BeEmpty(), "after cure %d", i+1)
	}
}

func expectQuiet(f files) { Expect(summary(f.warnings())).To(BeEmpty()) }

// object writes a resource on one line. id is "KIND NAME" or "KIND NAMESPACE/NAME".
func object(apiVersion, id, fields string) string {
	kind, name, _ := strings.Cut(id, " ")
	if namespace, bare, ok := strings.Cut(name, "/"); ok {
		name = bare + ", namespace: " + namespace
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", apiVersion, kind, name, fields)
}

func custom(id, spec string) string { return object("example.com/v1", id, "spec: {"+spec+"}") }

// workload has pods with the label app: web.
func workload(apiVersion, id, podSpec string) string {
	return object(apiVersion, id, "spec: {template: {metadata: {labels: {app: web}}, spec: {"+podSpec+"}}}")
}

func deployment(podSpec string) string { return workload("apps/v1", "Deployment web", podSpec) }

func rollout(podSpec string) string { return workload("argoproj.io/v1alpha1", "Rollout web", podSpec) }

// container is the list of one container, with more fields.
func container(fields string) string {
	return "containers: [{name: web, image: web:1, " + fields + "}]"
}

var service = object("v1", "Service web", "spec: {selector: {app: web}}")

// patched adds a merge patch without a target.
func (f files) patched(patch string) files {
	return add("patches: [{path: patch.yaml}]")(f.with("patch.yaml", patch), report.Result{})
}

// jsonPatch is the patches field for operations on every resource of a kind.
func jsonPatch(kind, operations string) string {
	return fmt.Sprintf("patches: [{target: {kind: %s}, patch: '[%s]'}]", kind, operations)
}
