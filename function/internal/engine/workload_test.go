package engine_test

import (
	"fmt"
	"strings"
)

type shape struct {
	name string
	make func(n int) files
}

// The shapes that large trees come in. Each makes about n resources, and is built from "top".
var shapes = []shape{
	{"fleet", fleet}, {"flat", flat}, {"patches", patches}, {"replacements", replacements}, {"deep", deep}, {"tenants", tenants},
}

const appSize = 8

// app is a service of eight resources that refer to each other.
func app(name string) string {
	return strings.ReplaceAll(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  labels:
    app: NAME
spec:
  selector:
    matchLabels:
      app: NAME
  template:
    metadata:
      labels:
        app: NAME
    spec:
      serviceAccountName: NAME
      containers:
      - name: main
        image: example.com/server:1.0
        env:
        - name: HOST
          value: unset
        envFrom:
        - configMapRef:
            name: NAME
        resources:
          limits:
            memory: 256Mi
---
apiVersion: v1
kind: Service
metadata:
  name: NAME
  labels:
    app: NAME
spec:
  selector:
    app: NAME
  ports:
  - name: http
    port: 80
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: NAME
data:
  host: NAME.example.com
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: NAME
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: NAME
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [NAME]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: NAME
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: NAME
subjects:
- kind: ServiceAccount
  name: NAME
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: NAME
spec:
  defaultBackend:
    service:
      name: NAME
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: NAME
spec:
  scaleTargetRef:
    kind: Deployment
    name: NAME
`, "NAME", name)
}

func envPatch(name, value string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: " + name +
		"\nspec:\n  template:\n    spec:\n      containers:\n      - name: main\n        env:\n        - name: EXTRA\n          value: " + value + "\n"
}

// each gives a key with one list entry for each app.
func each(key string, n int, entry func(name string) string) string {
	var text strings.Builder
	text.WriteString(key + ":\n")
	for i := range n / appSize {
		text.WriteString("- " + entry(fmt.Sprintf("app-%05d", i)) + "\n")
	}
	return text.String()
}

func (f files) addApps(dir string, n int) string {
	return each("resources", n, func(name string) string {
		f[dir+"/"+name+".yaml"] = app(name)
		return name + ".yaml"
	})
}

func flat(n int) files {
	f := files{}
	f["top/kustomization.yaml"] = f.addApps("top", n) + "namespace: prod\nnamePrefix: prod-\nlabels:\n- pairs: {env: prod}\n  includeSelectors: true\n"
	return f
}

// fleet uses one base and one component for each tenant.
func fleet(n int) files {
	f := files{
		"base/app.yaml": app("shop"), "base/kustomization.yaml": "resources: [app.yaml]\n",
		"extra/patch.yaml": envPatch("shop", "shared"), "extra/kustomization.yaml": "kind: Component\npatches: [{path: patch.yaml}]\n",
	}
	f["top/kustomization.yaml"] = each("resources", n, func(name string) string {
		f[name+"/kustomization.yaml"] = "resources: [../base]\ncomponents: [../extra]\nnamespace: " + name + "\nnamePrefix: " + name +
			"-\nimages: [{name: example.com/server, newTag: " + name + "}]\n"
		return "../" + name
	})
	return f
}

// tenants is a fleet whose top layer addresses each tenant's copy among all their namesakes.
func tenants(n int) files {
	f := fleet(n)
	f["top/kustomization.yaml"] += each("patches", n, func(name string) string {
		return "{target: {kind: Service, name: shop, namespace: " + name + "}, patch: '- {op: add, path: /spec/type, value: NodePort}'}"
	})
	return f
}

func patches(n int) files {
	f := files{}
	f["top/kustomization.yaml"] = f.addApps("top", n) + each("patches", n, func(name string) string {
		f["top/"+name+".patch.yaml"] = envPatch(name, name)
		return "path: " + name + ".patch.yaml\n- {target: {kind: Service, labelSelector: app=" + name + "}, patch: '- {op: add, path: /spec/type, value: NodePort}'}"
	})
	return f
}

func replacements(n int) files {
	f := files{}
	f["top/kustomization.yaml"] = f.addApps("top", n) + each("replacements", n, func(name string) string {
		return "{source: {kind: ConfigMap, name: " + name + ", fieldPath: data.host}, targets: [{select: {kind: Deployment, name: " + name +
			"}, fieldPaths: ['spec.template.spec.containers.[name=main].env.[name=HOST].value']}]}"
	})
	return f
}

// deep stacks twenty overlays.
func deep(n int) files {
	f := files{}
	f["layer-0/kustomization.yaml"] = f.addApps("layer-0", n)
	for i := 1; i <= 20; i++ {
		step := [...]string{"namePrefix: l%d-", "namespace: stage-%d", "commonAnnotations: {layer-%d: applied}", "images: [{name: example.com/server, newTag: v%d}]"}[i%4]
		f[fmt.Sprintf("layer-%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../layer-%d]\nlabels: [{pairs: {layer-%d: applied}}]\n"+step+"\n", i-1, i, i)
	}
	f["top/kustomization.yaml"] = "resources: [../layer-20]\n"
	return f
}
