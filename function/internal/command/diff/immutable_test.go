package diff_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/command/diff"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// build returns the resources of a folder that lists one file.
func build(text string) []*resource.Resource {
	GinkgoHelper()
	var files source.Files
	files.Add("kustomization.yaml", []byte("resources: [all.yaml]"))
	files.Add("all.yaml", []byte(text))
	dir, err := source.NewLoader(memfs.Of(files), source.Options{}).Root(".")
	Expect(err).NotTo(HaveOccurred())
	output := engine.Build(engine.Input{Dir: dir}, engine.Options{})
	Expect(output.Results.Errors()).To(BeEmpty())
	return output.Resources
}

const (
	deployment  = "apiVersion: apps/v1, kind: Deployment"
	statefulSet = "apiVersion: apps/v1, kind: StatefulSet"
	job         = "apiVersion: batch/v1, kind: Job"
	binding     = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding"
	claim       = "apiVersion: v1, kind: PersistentVolumeClaim"
	configMap   = "apiVersion: v1, kind: ConfigMap"
	secret      = "apiVersion: v1, kind: Secret"
	service     = "apiVersion: v1, kind: Service"
)

var _ = DescribeTable("an update", func(kind, before, after string, refused ...string) {
	object := func(fields string) []*resource.Resource {
		return build(fmt.Sprintf("{%s, metadata: {name: a}, %s}", kind, fields))
	}
	changes := diff.Compare(object(before), object(after), 34)
	Expect(changes).To(HaveLen(1))
	var fields []string
	for _, result := range diff.RefusedUpdates(changes) {
		Expect(result.Place.Line).To(BeEquivalentTo(1))
		fields = append(fields, result.Field)
	}
	Expect(fields).To(ConsistOf(refused))
},
	Entry(nil, deployment, "spec: {selector: {matchLabels: {a: b}}}", "spec: {selector: {matchLabels: {a: b, protocol: TCP}}}", "spec.selector"),
	Entry(nil, deployment, "spec: {selector: {matchLabels: {a: b}}}", "spec: {replicas: 2, selector: {matchLabels: {a: b}, matchExpressions: []}}"),
	Entry(nil, "apiVersion: example.com/v1, kind: Deployment", "spec: {selector: a}", "spec: {selector: b}"),
	Entry(nil, statefulSet, "spec: {serviceName: a}", "spec: {serviceName: b, podManagementPolicy: OrderedReady}", "spec.serviceName"),
	Entry(nil, statefulSet, "spec: {volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1Gi}}}}]}",
		"spec: {volumeClaimTemplates: [{spec: {resources: {requests: {storage: 2Gi}}}}]}", "spec.volumeClaimTemplates"),
	Entry(nil, statefulSet, "spec: {volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1Gi}}}}]}",
		"spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}}]}"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: a}]}}}", "spec: {template: {spec: {containers: [{image: b}]}}}", "spec.template"),
	Entry(nil, job, "spec: {template: {spec: {}}}", "spec: {template: {spec: {nodeSelector: {a: b}}}}", "spec.template"),
	Entry(nil, job, "spec: {suspend: true, template: {spec: {}}}", "spec: {template: {spec: {nodeSelector: {a: b}, affinity: {nodeAffinity: {a: b}}}}}"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: 'a:1'}]}}}",
		"spec: {template: {spec: {containers: [{image: 'a:1', imagePullPolicy: IfNotPresent}]}}}"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: 'a:1'}]}}}",
		"spec: {template: {spec: {containers: [{image: 'a:1', imagePullPolicy: Always}]}}}", "spec.template"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: 'host:5000/a'}]}}}",
		"spec: {template: {spec: {containers: [{image: 'host:5000/a', imagePullPolicy: Always}]}}}"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: 'a:latest'}]}}}",
		"spec: {template: {spec: {containers: [{image: 'a:latest', imagePullPolicy: IfNotPresent}]}}}", "spec.template"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{image: 'a@sha256:0'}]}}}",
		"spec: {template: {spec: {containers: [{image: 'a@sha256:0', imagePullPolicy: IfNotPresent}]}}}"),
	Entry(nil, job, "spec: {template: {spec: {serviceAccount: a, volumes: [{secret: {secretName: a}}]}}}",
		"spec: {template: {spec: {serviceAccountName: a, hostNetwork: false, volumes: [{secret: {secretName: a, defaultMode: 0644}}]}}}"),
	Entry(nil, job, "spec: {template: {spec: {containers: [{env: [{name: A}], livenessProbe: {httpGet: {port: 80}}}]}}}",
		"spec: {template: {spec: {containers: [{env: [{name: A, value: ''}], livenessProbe: {periodSeconds: 10, httpGet: {port: 80, scheme: HTTP}}}]}}}"),
	Entry(nil, job, "spec: {suspend: true}", "spec: {template: {spec: {hostname: a}}}", "spec.template"),
	Entry(nil, job, "spec: {completions: 2}", "spec: {completions: 3, parallelism: 3}", "spec.completions"),
	Entry(nil, job, "spec: {completionMode: Indexed, completions: 2}", "spec: {completionMode: Indexed, completions: 3, parallelism: 3}"),
	Entry(nil, binding, "roleRef: {kind: Role, name: a}", "roleRef: {kind: ClusterRole, name: a}", "roleRef"),
	Entry(nil, binding, "roleRef: {kind: Role, name: a}", "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}"),
	Entry(nil, claim, "spec: {storageClassName: a}", "spec: {storageClassName: b}", "spec.storageClassName"),
	Entry(nil, claim, "spec: {storageClassName: a}", "spec: {}", "spec.storageClassName"),
	Entry(nil, claim, "spec: {}", "spec: {storageClassName: a, volumeName: b}"),
	Entry(nil, claim, "spec: {dataSource: {name: a}}", "spec: {}"),
	Entry(nil, claim, "spec: {dataSource: {name: a}}", "spec: {dataSource: {name: b}}", "spec.dataSource"),
	Entry(nil, claim, "spec: {resources: {requests: {storage: 900Mi}}}", "spec: {resources: {requests: {storage: 1Gi}}}"),
	Entry(nil, claim, "spec: {resources: {requests: {storage: 1Gi}}}",
		"spec: {resources: {requests: {storage: 1G}}}", "spec.resources.requests"),
	Entry(nil, claim, "spec: {dataSource: {name: a}}", "spec: {dataSourceRef: {name: a}}"),
	Entry(nil, configMap, "data: {a: b}", "immutable: true, data: {a: c}"),
	Entry(nil, configMap, "immutable: true, data: {a: b}", "data: {a: c}", "data", "immutable"),
	Entry(nil, secret, "immutable: true, stringData: {a: b}", "immutable: true, stringData: {a: c}", "stringData"),
	Entry(nil, secret, "immutable: true, data: {a: Yg==}", "immutable: true, type: Opaque, data: {a: Yg==}"),
	Entry(nil, secret, "immutable: true, stringData: {a: b}", "immutable: true, data: {a: Yg==}"),
	Entry(nil, secret, "immutable: true, data: {a: Yg==}", "immutable: true, data: {a: Yw==}, stringData: {a: b}"),
	Entry(nil, secret, "immutable: true, stringData: {a: b}", "immutable: true, data: {a: Yw==}", "data", "stringData"),
	Entry(nil, configMap, "immutable: true, binaryData: {a: YmJi}", `immutable: true, binaryData: {a: "Ym\nJi\n"}`),
	Entry(nil, configMap, "immutable: true, data: {a: b}", "immutable: true, binaryData: {a: Yg==}", "data", "binaryData"),
	Entry(nil, secret, "data: {}", "type: kubernetes.io/tls", "type"),
	Entry(nil, service, "spec: {}", "spec: {clusterIP: None}", "spec.clusterIP"),
	Entry(nil, service, "spec: {clusterIP: 10.0.0.1}", "spec: {}"),
)

var _ = DescribeTable("a new selector is accepted for an object that is made anew", func(metadata string) {
	const text = "{" + deployment + ", metadata: %s, spec: {selector: {matchLabels: {app: %s}}}}"
	changes := diff.Compare(build(fmt.Sprintf(text, "{name: a}", "old")), build(fmt.Sprintf(text, metadata, "new")), 34)
	Expect(changes).NotTo(BeEmpty())
	Expect(diff.RefusedUpdates(changes)).To(BeEmpty())
},
	Entry(nil, "{name: b}"),
	Entry(nil, "{name: a, namespace: other}"),
	Entry(nil, "{name: a, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}"),
	Entry(nil, "{name: a, annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}"),
	Entry(nil, "{name: a, annotations: {argocd.argoproj.io/hook: PreSync}}"),
)
