package cli

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func runCommand(ctx context.Context, stdin string, args ...string) (stdout, stderr string) {
	var out, errors strings.Builder
	Run(ctx, Process{Args: args, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errors})
	return out.String(), errors.String()
}

var formatsOf = map[string][]string{}

// inEveryFormat runs a command once for each format that it offers, so that a new one is covered too.
func inEveryFormat(ctx context.Context, args ...string) (shown string) {
	if formatsOf[args[0]] == nil {
		offered, _ := runCommand(ctx, "", "__complete", args[0], "--format", "")
		offered, _, _ = strings.Cut(offered, ":")
		formatsOf[args[0]] = strings.Fields(offered)
		Expect(formatsOf[args[0]]).To(ContainElements("text", "json"))
	}
	for _, format := range formatsOf[args[0]] {
		stdout, stderr := runCommand(ctx, "", append(args, "--format", format)...)
		shown += stdout + stderr
	}
	return shown
}

// functionResults returns what build, pack and the function say of a folder, without the resources.
func functionResults(ctx context.Context, dir string) string {
	_, built := runCommand(ctx, "", "build", dir, "--validate")
	pack, packed := runCommand(ctx, "", "pack", dir, "--validate")
	reply, stderr := runCommand(ctx, pack)
	_, results, _ := strings.Cut(reply, "\nresults:")
	return built + packed + stderr + results
}

func leaksIn(shown string, secrets ...string) (leaks []string) {
	for line := range strings.Lines(shown) {
		for _, secret := range secrets {
			if strings.Contains(strings.ToLower(line), secret) ||
				strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(secret))) {
				leaks = append(leaks, line)
			}
		}
	}
	return leaks
}

// copyTree has a Secret, places to copy it to, and an outer layer that changes all of those again.
// The Service and the Widget are wrong, so that results speak of the resources.
func copyTree(secret, steps string) sourcetest.Tree {
	return sourcetest.Tree{
		"base/kustomization.yaml": "resources: [all.yaml]\n" +
			"configMapGenerator: [{name: made, literals: ['a.yaml=a: b', b=b]}]\n" +
			"secretGenerator: [{name: generated, literals: [pw=" + secret + "]}]\n" + steps,
		"base/all.yaml": fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: login, labels: {a: a}}
stringData: {pw: %[1]s, url: "db://me:%[1]s@host", image: "%[1]s/web:1", quoted: "\"%[1]s\t'", bad: %[1]s!}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {a: "x=y", b: b, c.json: '{"a": "a", "b": "b"}', c.yaml: "a: a\nb: b\n"}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 0}]}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: widget}
spec: {configMapName: settings}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: web
        args: [public, $(PW), --pw=$(PW)]
        env: [{name: A, value: a, valueFrom: {configMapKeyRef: {name: settings, key: absent}}}]
`, secret),
		"top/kustomization.yaml": `resources: [../base]
namePrefix: pre
nameSuffix: post
commonLabels: {outer: label}
images: [{name: .*/web, newTag: "2"}]
configMapGenerator: [{name: made, behavior: merge, mergeFiles: true, literals: ['a.yaml=c: d']}]
patches:
- target: {kind: Deployment}
  patch: '[{"op": "add", "path": "/spec/template/spec/containers/0/args/0", "value": "first"}]'
- target: {kind: Deployment}
  patch: |
    {kind: Deployment, metadata: {name: any},
      spec: {template: {spec: {containers: [{name: web, env: [{name: B, value: b}]}]}}}}
`,
	}
}

// copies spells replacements, each as "NAME PATH[,OPTIONS] KIND/NAME PATH[,OPTIONS]".
func copies(entries ...string) string {
	text := "replacements:\n"
	for _, entry := range entries {
		parts := strings.Fields(entry)
		from, fromOptions, _ := strings.Cut(parts[1], ",")
		to, toOptions, _ := strings.Cut(parts[3], ",")
		kind, name, _ := strings.Cut(parts[2], "/")
		options := strings.NewReplacer("=", ": ", "COLON", "':'", "AT", "'@'", "EQUALS", "'='").Replace
		text += fmt.Sprintf("- source: {name: %s, fieldPath: '%s', options: {%s}}\n",
			parts[0], from, options(fromOptions)) +
			fmt.Sprintf("  targets: [{select: {kind: %s, name: %s}, fieldPaths: ['%s'], "+
				"options: {create: true, %s}}]\n",
				kind, name, to, options(toOptions))
	}
	return text
}

var _ = Describe("a Secret's value", func() {
	DescribeTable("stays masked in every command and format once copied", func(ctx context.Context, steps string) {
		for _, secrets := range [][2]string{{"hunter2hunter2", "swordfish"}, {"q7z", "z9q"}} {
			repository := sourcetest.NewRepository(copyTree(secrets[1], steps))
			copyTree(secrets[0], steps).WriteTo(repository.Dir)
			plain := copyTree("public", "").Write()
			GinkgoT().Chdir(repository.Dir)

			built, problems := runCommand(ctx, "", "build", "top")
			Expect(leaksIn(built, secrets[0])).NotTo(BeEmpty(), problems)
			changes := inEveryFormat(ctx, "diff", "--ref", "HEAD")
			Expect(changes).To(ContainSubstring("(masked, changed)"))
			explained := inEveryFormat(ctx, "explain", "top", "Deployment/web")
			Expect(explained).To(ContainSubstring("- public"))
			shown := changes + explained + inEveryFormat(ctx, "check") + functionResults(ctx, "top") +
				inEveryFormat(ctx, "diff", filepath.Join(plain, "top"), "top")
			for _, target := range []string{
				"ConfigMap/settings", "ConfigMap/made", "ConfigMap/login", "Secret/login", "ConfigMap/pre",
			} {
				for _, field := range [][]string{nil, {"data"}, {"metadata"}} {
					shown += inEveryFormat(ctx, append([]string{"explain", "top", target}, field...)...)
				}
			}
			Expect(shown).To(ContainSubstring("resource-rejected"))
			Expect(leaksIn(shown, secrets[:]...)).To(BeEmpty())
		}
	},
		Entry("whole",
			copies("login stringData.pw ConfigMap/settings data.a", "generated data.pw ConfigMap/made data.b")),
		Entry("with its map", copies("login stringData ConfigMap/settings data")),
		Entry("in part", copies("login stringData.url,delimiter=AT ConfigMap/settings data.a")),
		Entry("into a part", copies("login stringData.pw ConfigMap/settings data.a,delimiter=EQUALS,index=1")),
		Entry("into embedded files", copies(
			"login stringData.quoted ConfigMap/settings data.[c.json].a",
			"login stringData.quoted ConfigMap/made data.[a.yaml].a",
			"widget kind ConfigMap/settings data.[c.yaml].a",
			"login stringData.quoted ConfigMap/settings data.[c.yaml].b",
		)),
		Entry("through a chain", copies(
			"login stringData.url ConfigMap/settings data.b", "settings data.b,delimiter=AT ConfigMap/made data.b",
			"made data.b,delimiter=COLON,index=2 Deployment/web spec.template.spec.containers.0.env.0.value",
		)),
		Entry("into a name", copies("login stringData.pw ConfigMap/settings metadata.name")),
		Entry("into a namespace", copies("login stringData.pw Service/web metadata.namespace")),
		Entry("into a label", copies("login stringData.bad Deployment/web spec.template.metadata.labels.app")),
		Entry("into a selector", copies("login stringData.pw Service/web spec.selector.app")),
		Entry("into an image", copies("login stringData.image Deployment/web spec.template.spec.containers.0.image")),
		Entry("into a variable's name",
			copies("login stringData.pw Deployment/web spec.template.spec.containers.0.env.0.name")),
		Entry("by a var", "vars: [{name: PW, objref: {apiVersion: v1, kind: Secret, name: login}, "+
			"fieldref: {fieldPath: stringData.pw}}]"),
		Entry("by a JSON patch", `patches: [{target: {name: login}, `+
			`patch: '[{"op": "copy", "from": "/stringData/bad", "path": "/metadata/labels/a"}]'}]`),
		Entry("by a change of kind", `patches: [{target: {name: login}, `+
			`patch: '[{"op": "replace", "path": "/kind", "value": "ConfigMap"}]'}]`),
	)

	It("leaves what is beside it, or has taken its place, to be seen", func(ctx context.Context) {
		dir := copyTree("web", copies(
			"login stringData.pw ConfigMap/settings data.a,delimiter=EQUALS,index=1",
			"settings data.a,delimiter=EQUALS ConfigMap/made data.b",
			"login stringData.pw ConfigMap/settings data.b", "widget kind ConfigMap/settings data.b",
		)).Write()
		Expect(inEveryFormat(ctx, "explain", dir+"/top", "ConfigMap/settings")).To(ContainSubstring("b: Widget"))
		Expect(inEveryFormat(ctx, "explain", dir+"/top", "ConfigMap/made")).To(ContainSubstring("b: x"))
		Expect(inEveryFormat(ctx, "check", dir+"/base")).To(ContainSubstring("in Service web"))
	})

	It("stays masked in a controller's patches, and through Flux's variables", func(ctx context.Context) {
		flux := func(name, rest string) string {
			return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name +
				", namespace: flux-system}\nspec:\n  path: ./" + name +
				"\n  sourceRef: {kind: GitRepository, name: flux-system}\n" + rest
		}
		tree := func(secret string) sourcetest.Tree {
			patches := fmt.Sprintf(`[{target: {name: login},
      patch: '[{"op": "add", "path": "/stringData/a", "value": "%[1]s"}]'},
    {patch: '{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {b: %[1]s}}'},
    {target: {kind: ConfigMap}, patch: '[{"op": "add", "path": "/data/shown", "value": "visible-%[2]d"}]'},
    {target: {name: plain},
      patch: '[{"op": "add", "path": "/metadata/labels", "value": {"b": "${PW^^}?"}}]'}]`, secret, len(secret))
			return sourcetest.Tree{
				"cluster/kustomization.yaml": "resources: [all.yaml]\n" +
					copies("private stringData.pw ConfigMap/vars data.PW"),
				"cluster/all.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: private}, " +
					"stringData: {pw: " + secret + "}}\n" +
					"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: vars, namespace: flux-system}, " +
					"data: {}}\n" +
					"---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: argo}\n" +
					"spec: {source: {kustomize: {patches: " + patches + "}}}\n" +
					flux("outer", "  postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}\n"),
				"outer/all.yaml": "apiVersion: v1\nkind: Service\nmetadata:\n  name: ${PW}!\n" +
					"  labels:\n    a: ${PW^^}!\n    ${PW}: b\n" +
					flux("inner", "  commonMetadata:\n    labels:\n      a: ${PW}!\n"+
						"  namePrefix: ${PW}-\n  patches: "+patches+"\n"),
				"inner/all.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {}}\n" +
					"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, data: {}}\n",
			}
		}
		repository := sourcetest.NewRepository(tree("hunter2hunter2"))
		tree("q7z").WriteTo(repository.Dir)
		GinkgoT().Chdir(repository.Dir)
		built, problems := runCommand(ctx, "", "build", "--app", "inner")
		Expect(built).To(ContainSubstring("name: q7z-plain"), problems)
		changes, checked := inEveryFormat(ctx, "diff", "--ref", "HEAD"), inEveryFormat(ctx, "check")
		Expect(changes).To(ContainSubstring("visible-3"))
		Expect(checked).To(ContainSubstring("resource-rejected"))
		shown := changes + checked + inEveryFormat(ctx, "explain", "cluster", "Application/argo")
		Expect(leaksIn(shown, "hunter2", "q7z")).To(BeEmpty())
	})

	DescribeTable("is masked in what a plugin says or copies", func(ctx context.Context, script, want string) {
		sourcetest.Need("sh")
		tree := copyTree("hunter2", "transformers: [plugin.yaml]")
		tree["base/plugin.yaml"] = "apiVersion: example.com/v1\nkind: Plugin\n" +
			"metadata:\n  name: plugin\n  annotations:\n" +
			"    config.kubernetes.io/function: 'exec: {path: ./plugin.sh}'\npassword: q7z\n"
		dir := tree.Write()
		program := []byte("#!/bin/sh\n" + script)
		plugin := filepath.Join(dir, "base/plugin.sh")
		Expect(os.WriteFile(plugin, program, 0o700)).To(Succeed()) //nolint:gosec // a program
		flags := []string{"--enable-alpha-plugins", "--enable-exec"}
		shown := inEveryFormat(ctx, append([]string{"check", dir + "/base"}, flags...)...) +
			inEveryFormat(ctx, append([]string{"explain", dir + "/base", "ConfigMap/settings"}, flags...)...)
		Expect(shown).To(ContainSubstring(want))
		Expect(leaksIn(strings.ReplaceAll(shown, "password: q7z\n", ""), "hunter2", "q7z")).To(BeEmpty())
	},
		Entry("on stderr", "grep -E 'pw:|url:|password:' >&2; exit 1", "pw: (masked)"),
		Entry("into another kind", "sed 's/x=y/x=hunter2/'", "a: (masked)"),
	)

	DescribeTable("is masked in what helm says", func(ctx context.Context, entry, own, template string) {
		sourcetest.Need("helm")
		dir := sourcetest.Tree{
			"kustomization.yaml":              "helmCharts: [{name: db, releaseName: db, " + entry + "}]",
			"private.yaml":                    `{login: "*hunter2", pin: 7391}`,
			"charts/db/Chart.yaml":            "{apiVersion: v2, name: db, version: 1.0.0}",
			"charts/db/values.yaml":           own,
			"charts/db/templates/secret.yaml": template,
		}.Write()
		shown := inEveryFormat(ctx, "check", dir, "--enable-helm")
		Expect(shown).To(And(ContainSubstring("db/templates/secret.yaml"), ContainSubstring("(masked)")))
		Expect(leaksIn(shown, "hunter2", "7391", "q7z")).To(BeEmpty())
	},
		Entry("a part of a value", "valuesFile: private.yaml", "{}", "a: {{ .Values.login }}"),
		Entry("a number", "additionalValuesFiles: [private.yaml]", "{}", "{{ fail (toString .Values.pin) }}"),
		Entry("an encoded value", "valuesInline: {login: q7z}", "{}", "{{ fail (b64enc .Values.login) }}"),
		Entry("the chart's own password", "", "password: q7z", "{{ fail .Values.password }}"),
	)
})
