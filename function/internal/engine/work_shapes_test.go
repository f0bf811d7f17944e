package engine_test

import (
	"fmt"
	"strings"
)

// unusualShapes are large in one way only. Each has n of something, and is built from "top".
var unusualShapes = []shape{
	{"subjects", oneBinding}, {"components", componentPerImage}, {"local-config", localConfigPerLayer}, {"embedded", pathsIntoOneFile},
	{"label-sets", targeting("labelSelector: 'app in (pod-#,other)'")}, {"patterns", targeting("name: 'pod-#-.*'")},
}

// numbered repeats a text for each number below n, which takes the place of #.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprintf("%05d", i)))
	}
	return all.String()
}

const numberedPod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: pod-#-web, labels: {app: pod-#}}, spec: {containers: [{name: main, image: example.com/pod-#}]}}\n"

func withResources(resources, steps string) files {
	return files{"top/all.yaml": resources, "top/kustomization.yaml": "resources: [all.yaml]\n" + steps}
}

func oneBinding(n int) files {
	return withResources(numbered(n, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: t#}}\n---\n")+
		"apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: view}\nsubjects:\n"+
		numbered(n, "- {kind: ServiceAccount, name: app, namespace: t#}\n"), "namePrefix: p-")
}

func componentPerImage(n int) files {
	f := withResources(numbered(n, numberedPod), "components:\n"+numbered(n, "- c#\n"))
	for i := range n {
		f[fmt.Sprintf("top/c%05d/kustomization.yaml", i)] = fmt.Sprintf("{kind: Component, images: [{name: example.com/pod-%05d, newTag: v2}]}", i)
	}
	return f
}

func localConfigPerLayer(n int) files {
	f := files{
		"site/kustomization.yaml": "{kind: Component, resources: [site.yaml]}",
		"site/site.yaml":          "{apiVersion: v1, kind: ConfigMap, metadata: {name: site, annotations: {config.kubernetes.io/local-config: 'true'}}, data: {a: b}}",
		"top/kustomization.yaml": "resources:\n" + numbered(n, "- l#\n") + "replacements:\n" +
			numbered(n, "- {source: {name: site, fieldPath: data.a}, targets: [{select: {name: pod-#-web}, fieldPaths: [metadata.labels.app]}]}\n"),
	}
	for i := range n {
		f[fmt.Sprintf("top/l%05d/pod.yaml", i)] = strings.ReplaceAll(numberedPod, "#", fmt.Sprintf("%05d", i))
		f[fmt.Sprintf("top/l%05d/kustomization.yaml", i)] = "{resources: [pod.yaml], components: [../../site]}"
	}
	return f
}

func pathsIntoOneFile(n int) files {
	return withResources("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata:\n  file: |\n"+numbered(n, "    k#: old\n"),
		"replacements:\n"+numbered(n, "- {sourceValue: new, targets: [{select: {name: app}, fieldPaths: [data.file.k#]}]}\n"))
}

func targeting(target string) func(int) files {
	return func(n int) files {
		return withResources(numbered(n, numberedPod), "patches:\n"+numbered(n, "- {target: {"+target+"}, patch: '- {op: add, path: /spec/hostname, value: h}'}\n"))
	}
}
