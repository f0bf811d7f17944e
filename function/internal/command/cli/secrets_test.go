package cli

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const marker = "HUNTER2"

// secretTree has the marker wherever a Secret's value can be written. What goes into the
// generated Secret is base64, since validation comes to its keys only if it can decode it.
func secretTree() map[string]string {
	return map[string]string{
		"kustomization.yaml": `resources:
- secret.yaml
- list.yaml
- pod.yaml
secretGenerator:
- name: made
  literals:
  - user=HUNTER2
  envs:
  - made.env
  files:
  - token.yaml
patches:
- path: merge.yaml
  target:
    kind: Secret
- path: json.yaml
  target:
    name: written
- target:
    kind: Secret
  patch: |
    - op: add
      path: /data/inline
      value: HUNTER2a
replacements:
- source:
    name: written
    fieldPath: stringData.password
  targets:
  - {select: {name: made}, fieldPaths: [data.user]}
- {sourceValue: HUNTER2, targets: [{select: {kind: Secret}, fieldPaths: [stringData.absent], options: {optional: true}}]}
- {sourceValue: HUNTER2, targets: [{select: {name: written}, fieldPaths: [data.token]}, {select: {name: absent}}]}
- sourceValue: HUNTER2
  targets:
  - select:
      name: written
    fieldPaths:
    - stringData.password
`,
		"secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata:\n  name: written\ndata:\n  token: HUNTER2\nstringData:\n  password: HUNTER2a\n  file: |\n    HUNTER2\n",
		"list.yaml":   "apiVersion: v1\nkind: SecretList\nitems:\n- kind: Secret\n  metadata:\n    name: listed\n  data:\n    token: HUNTER2\n",
		"merge.yaml":  "kind: Secret\nmetadata:\n  name: any\ndata:\n  merged: HUNTER2a\n",
		"json.yaml":   "- op: add\n  path: /data/added\n  value: HUNTER2\n",
		"made.env":    "PLAIN=HUNTER2\nPEM=\"-----BEGIN KEY-----\nMIIaHUNTER2abc\nMIIa+HUNTER2/a.c\n+HUNTER2\nabcHUNTER2a==\n-----END KEY-----\"\nLAST=a: HUNTER2\n",
		"token.yaml":  "token: HUNTER2\n",
		"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n    image: web\n    env:\n    - name: A\n" +
			"      valueFrom:\n        secretKeyRef:\n          name: made\n          key: MIIaHUNTER\n",
	}
}

// breakLine makes one of the slips that people make. It leaves the words that mark a value as secret.
func breakLine(random *rand.Rand, tree map[string]string) {
	names := slices.Sorted(maps.Keys(tree))
	name := append(names, "kustomization.yaml", "kustomization.yaml")[random.IntN(len(names)+2)]
	lines := strings.SplitAfter(tree[name], "\n")
	i := random.IntN(len(lines))
	line, at := lines[i], random.IntN(len(lines[i])+1)
	switch slip := random.IntN(7); {
	case slip == 0:
		lines[i] = ""
	case slip == 1:
		lines[i] = line + line
	case slip == 2:
		lines[i] = []string{" ", "  ", "\t", "- "}[random.IntN(4)] + line
	case slip == 3:
		lines[i] = strings.TrimPrefix(line, "  ")
	case slip == 4 && name == "kustomization.yaml":
		lines[0] += "- " + names[random.IntN(len(names))] + "\n"
	case strings.Contains(strings.ToLower(line), "secret"):
	case slip == 5 && at < len(line) && !strings.Contains(marker, line[at:at+1]):
		lines[i] = line[:at] + line[at+1:]
	default:
		lines[i] = strings.Replace(line, ": ", []string{": [", ": \"", ": *", ": !!int ", ": {a: "}[random.IntN(5)], 1)
	}
	tree[name] = strings.Join(lines, "")
}

var _ = It("shows no Secret's value in any rendering, however the tree is broken", func(ctx context.Context) {
	write := func(tree map[string]string) string {
		dir := GinkgoT().TempDir()
		for name, text := range tree {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
		}
		return dir
	}
	random, whole, failed := rand.New(rand.NewPCG(1, 2)), write(secretTree()), 0
	const trees = 300
	var leaks []string
	for i := range trees {
		tree := secretTree()
		for range min(i, 1+random.IntN(2)) { // the first tree stays whole
			breakLine(random, tree)
		}
		dir := write(tree)
		shown := functionResults(ctx, dir)
		for _, args := range [][]string{
			{"check", dir}, {"explain", dir, "Secret/made"},
			{"explain", dir, "Secret/written", "data"}, {"diff", whole, dir},
		} {
			shown += inEveryFormat(ctx, args...)
		}
		if built, _ := runCommand(ctx, "", "build", dir); built == "" {
			failed++
		}
		Expect(shown).To(ContainSubstring("overlay checked"))
		maps.DeleteFunc(tree, func(name, text string) bool { return text == secretTree()[name] })
		for line := range strings.Lines(shown) {
			if strings.Contains(line, marker) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(marker))[:8]) {
				leaks = append(leaks, fmt.Sprintf("%sis shown for %v", line, tree))
				break
			}
		}
	}
	Expect(strings.Join(leaks, "\n")).To(BeEmpty())
	Expect(failed).To(And(BeNumerically(">", trees/4), BeNumerically("<", trees)))
})
