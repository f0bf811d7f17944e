package edit_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	yamlv3 "go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/command/cli"
)

// model is what a kustomization should say, in kustomize's own types.
type model struct {
	types.Kustomization
	t     *rapid.T
	names int
}

// command is a command line, the field that it concerns, and how many lines of that field it may
// change or remove if the field is in block style.
type command struct {
	args      []string
	field     string
	linesLost int
}

const wholeEntry = 1000

// name returns a new name, which is part of no other.
func (m *model) name() string {
	m.names++
	return fmt.Sprintf("name%dx", m.names)
}

// text returns a value that is often hard to write.
func (m *model) text() string {
	return pick(m.t, m.name(), "1.10", "007", "no", "null", "~", "2026-01-02", "a: b", "a #b", "[x], {y}", "*a", "it's", `a"\b`, " padded ", "é😀",
		"one\nnamespace: two", "- a", "\t\x01")
}

func (m *model) someKey(pairs map[string]string) string {
	return pick(m.t, append(slices.Sorted(maps.Keys(pairs)), m.name())...)
}

// someIndex returns an index into a list of that length, or the length for a new entry.
func (m *model) someIndex(length int) int { return rapid.IntRange(0, length).Draw(m.t, "index") }

// edit makes one random change to the model, and returns the command that should do the same.
func (m *model) edit() command {
	return pick(m.t, m.editNamespace, m.editResources, m.editImages, m.editReplicas, m.editAnnotations, m.editLabels, m.editPatches, m.editConfigMaps)()
}

func (m *model) editNamespace() command {
	m.Namespace = pick(m.t, m.text(), "")
	return command{[]string{"set", "namespace", "--", m.Namespace}, "namespace", 3}
}

func (m *model) editResources() command {
	if i := m.someIndex(len(m.Resources)); i < len(m.Resources) && pick(m.t, false, true) {
		path := m.Resources[i]
		m.Resources = slices.Delete(m.Resources, i, i+1)
		return command{[]string{"remove", "resource", path}, "resources", 2}
	}
	m.Resources = append(m.Resources, m.name()+".yaml")
	return command{[]string{"add", "resource", "--no-verify", m.Resources[len(m.Resources)-1]}, "resources", 0}
}

func (m *model) editImages() command {
	i := m.someIndex(len(m.Images))
	if i == len(m.Images) {
		m.Images = append(m.Images, types.Image{Name: m.name()})
	}
	image, newName := &m.Images[i], pick(m.t, "", "*", "mirror:5000/"+m.name())
	if image.NewTag, image.Digest = pick(m.t, "1.10", "17", "v2", "on"), pick(m.t, "", "sha256:0a"); newName != "*" {
		image.NewName = newName
	}
	arg := image.Name + "=" + newName + ":" + image.NewTag + strings.TrimSuffix("@"+image.Digest, "@")
	return command{[]string{"set", "image", arg}, "images", 4}
}

func (m *model) editReplicas() command {
	i := m.someIndex(len(m.Replicas))
	if i == len(m.Replicas) {
		m.Replicas = append(m.Replicas, types.Replica{Name: m.name()})
	}
	m.Replicas[i].Count = pick[int64](m.t, 0, 1, 12)
	return command{[]string{"set", "replicas", m.Replicas[i].Name + "=" + strconv.FormatInt(m.Replicas[i].Count, 10)}, "replicas", 1}
}

func (m *model) editAnnotations() command {
	key := m.someKey(m.CommonAnnotations)
	if pick(m.t, false, false, true) {
		delete(m.CommonAnnotations, key)
		return command{[]string{"remove", "annotation", "-i", key}, "commonAnnotations", 4}
	}
	m.CommonAnnotations[key] = m.text()
	return command{[]string{"set", "annotation", key + ":" + m.CommonAnnotations[key]}, "commonAnnotations", 3}
}

func (m *model) editLabels() command {
	templates := pick(m.t, false, true)
	i := slices.IndexFunc(m.Labels, func(entry types.Label) bool { return entry.IncludeTemplates == templates })
	if i < 0 {
		i, m.Labels = len(m.Labels), append(m.Labels, types.Label{Pairs: map[string]string{}, IncludeTemplates: templates})
	}
	key := m.someKey(m.Labels[i].Pairs)
	m.Labels[i].Pairs[key] = m.text()
	args := []string{"add", "label", "-f", "--without-selector", "--include-templates=" + strconv.FormatBool(templates), key + ":" + m.Labels[i].Pairs[key]}
	return command{args, "labels", 3}
}

func (m *model) editPatches() command {
	verb, lost, i := "remove", wholeEntry, m.someIndex(len(m.Patches))
	if i == len(m.Patches) || pick(m.t, false, true) {
		verb, lost, i = "add", 0, len(m.Patches)
		m.Patches = append(m.Patches, types.Patch{Patch: m.name() + m.text(), Target: &types.Selector{LabelSelector: m.text()}})
	}
	patch := m.Patches[i]
	if verb == "remove" {
		m.Patches = slices.Delete(m.Patches, i, i+1)
	}
	return command{[]string{verb, "patch", "--patch", patch.Patch, "--label-selector", patch.Target.LabelSelector}, "patches", lost}
}

func (m *model) editConfigMaps() command {
	const field = "configMapGenerator"
	i := m.someIndex(len(m.ConfigMapGenerator))
	if i == len(m.ConfigMapGenerator) {
		m.ConfigMapGenerator = append(m.ConfigMapGenerator, types.ConfigMapArgs{GeneratorArgs: types.GeneratorArgs{Name: m.name()}})
	} else if name := m.ConfigMapGenerator[i].Name; pick(m.t, false, false, true) {
		m.ConfigMapGenerator = slices.Delete(m.ConfigMapGenerator, i, i+1)
		return command{[]string{"remove", "configmap", name}, field, wholeEntry}
	}
	g := &m.ConfigMapGenerator[i]
	j := m.someIndex(len(g.LiteralSources))
	if j == len(g.LiteralSources) {
		g.LiteralSources = append(g.LiteralSources, m.name()+"="+m.text())
		return command{[]string{"add", "configmap", g.Name, "--from-literal", g.LiteralSources[j]}, field, 0}
	}
	key, _, _ := strings.Cut(g.LiteralSources[j], "=")
	g.LiteralSources[j] = key + "=" + m.text()
	return command{[]string{"set", "configmap", g.Name, "--from-literal", g.LiteralSources[j]}, field, 3}
}

func (m *model) data() (data map[string]any) {
	text, err := yaml.Marshal(m.Kustomization)
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(text, &data)).To(Succeed())
	data["exempt"] = []any{map[string]any{"from": []any{"namespace"}}} // no command concerns this
	return data
}

func linesOf(text []byte) []string {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), "\n")
}

// splitAround returns the lines before a top-level field, those up to the next field, and the rest.
func splitAround(text []byte, field string) (before, own, after []string, hasFlow bool) {
	var doc yamlv3.Node
	Expect(yamlv3.Unmarshal(text, &doc)).To(Succeed())
	lines, fields := linesOf(text), doc.Content[0].Content
	for i := 0; i < len(fields); i += 2 {
		if start, end := fields[i].Line-1, len(lines); fields[i].Value == field {
			if i+2 < len(fields) {
				end = fields[i+2].Line - 1
			}
			return lines[:start], lines[start:end], lines[end:], usesFlow(fields[i+1])
		}
	}
	return lines, nil, nil, false
}

func usesFlow(n *yamlv3.Node) bool {
	return n.Style&yamlv3.FlowStyle != 0 || slices.ContainsFunc(n.Content, usesFlow)
}

func expectOtherLinesKept(old, edited []byte, c command) {
	before, own, after, hasFlow := splitAround(old, c.field)
	lines := linesOf(edited)
	for own == nil && before[len(before)-1] == "" { // a new field goes before the blank lines at the end
		before, after = before[:len(before)-1], append(after, "")
	}
	Expect(strings.Join(lines, "\n") + "\n").To(And(HavePrefix(strings.Join(before, "\n")), HaveSuffix(strings.Join(after, "\n")+"\n")))

	var lost []string
	for _, line := range own {
		if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "#") {
			Expect(c.linesLost == wholeEntry || hasFlow || bytes.Contains(edited, []byte(comment))).To(BeTrue(), "%s is gone", comment)
		} else if !slices.Contains(lines, line) && line != "" {
			lost = append(lost, line)
		}
	}
	Expect(hasFlow || len(lost) <= c.linesLost).To(BeTrue(), "these lines changed: %q", lost)
	Expect(bytes.HasPrefix(edited, []byte("\uFEFF"))).To(Equal(bytes.HasPrefix(old, []byte("\uFEFF"))))
	if bytes.Contains(old, []byte("\r\n")) {
		Expect(bytes.Count(edited, []byte("\n"))).To(Equal(bytes.Count(edited, []byte("\r\n"))))
	}
}

var _ = It("random edits say what was meant, and leave the other lines alone", func(ctx context.Context) {
	GinkgoT().Chdir(GinkgoT().TempDir())
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		m := &model{t: t}
		m.CommonAnnotations = map[string]string{}
		for range rapid.IntRange(0, 25).Draw(t, "size") {
			m.edit()
		}
		old := []byte(printRandomly(t, m.data()))
		Expect(os.WriteFile("kustomization.yaml", old, 0o644)).To(Succeed())
		for range 8 {
			c := m.edit()
			var stderr strings.Builder
			cli.Run(ctx, cli.Process{Args: append([]string{"edit"}, c.args...), Stdout: &stderr, Stderr: &stderr})
			edited, err := os.ReadFile("kustomization.yaml")
			Expect(err).NotTo(HaveOccurred())
			if err := InterceptGomegaFailure(func() {
				var says map[string]any
				Expect(stderr.String()).To(BeEmpty())
				Expect(yaml.Unmarshal(edited, &says)).To(Succeed())
				Expect(says).To(BeComparableTo(m.data()))
				expectOtherLinesKept(old, edited, c)
			}); err != nil {
				t.Fatalf("edit %q: %v\nbefore:\n%s\nafter:\n%s", c.args, err, old, edited)
			}
			old = edited
		}
	})
})
