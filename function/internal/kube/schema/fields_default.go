package schema

import (
	"slices"
	"sync"
)

const (
	rbac      = "rbac.authorization.k8s.io"
	admission = "admissionregistration.k8s.io"
)

// DefaultFields returns the fields that every layer starts from. They are kustomize's, gaps and
// all, since a field more or less would change the output.
var DefaultFields = sync.OnceValue(func() *Fields {
	name := in(GVK{}, "metadata/name")
	fields := &Fields{References: defaultReferences(), Tables: [purposes]*Table{
		Prefixes: table(name),
		Suffixes: table(name),
		Namespaces: table(
			created(in(kind("Namespace"), "metadata/name")),
			created(in(grouped("apiregistration.k8s.io", "APIService"), "spec/service/namespace")),
			in(grouped("apiextensions.k8s.io", "CustomResourceDefinition"), "spec/conversion/webhook/clientConfig/service/namespace"),
		),
		SelectorLabels:      table(selectors(), metadata("labels", grouped("apps", "StatefulSet")), claimTemplateLabels()),
		TemplateLabels:      table(metadata("labels", grouped("apps", "StatefulSet"))),
		ClaimTemplateLabels: table(claimTemplateLabels()),
		Annotations:         table(metadata("annotations", kind("StatefulSet"))),
		Images: table(created(in(GVK{}, slices.Concat(
			below("spec", "containers[]/image", "initContainers[]/image", "volumes[]/image/reference"),
			below("spec/template/spec", "containers[]/image", "initContainers[]/image", "volumes[]/image/reference"),
			below("spec/jobTemplate/spec/template/spec", "volumes[]/image/reference"),
		)...))),
		Replicas: table(created(inEach(kinds("Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"), "spec/replicas"))),
		Vars:     table(varFields()),
	}}
	slices.SortStableFunc(fields.References, func(a, b References) int {
		return DefaultRanks().Compare(a.Target, b.Target)
	})
	return fields
})

// metadata lists the labels or annotations of every resource and of the templates in it.
func metadata(field string, statefulSet GVK) []FieldSpec {
	templated := append(kinds("Deployment", "ReplicaSet", "DaemonSet"), core("ReplicationController"), statefulSet, grouped("batch", "Job"))
	return created(slices.Concat(
		in(GVK{}, "metadata/"+field),
		inEach(templated, "spec/template/metadata/"+field),
		in(grouped("batch", "CronJob"), below("spec/jobTemplate", "metadata/"+field, "spec/template/metadata/"+field)...),
	))
}

func claimTemplateLabels() []FieldSpec {
	return created(in(grouped("apps", "StatefulSet"), "spec/volumeClaimTemplates[]/metadata/labels"))
}

func selectors() []FieldSpec {
	terms := []string{
		"preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
		"requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels",
	}
	placement := slices.Concat(
		below("affinity/podAffinity", terms...),
		below("affinity/podAntiAffinity", terms...),
		[]string{"topologySpreadConstraints/labelSelector/matchLabels"},
	)
	return slices.Concat(
		created(inEach([]GVK{core("Service"), core("ReplicationController")}, "spec/selector")),
		created(inEach(append(kinds("Deployment", "ReplicaSet", "DaemonSet"), grouped("apps", "StatefulSet")), "spec/selector/matchLabels")),
		inPods([]GVK{grouped("apps", "Deployment"), grouped("apps", "StatefulSet")}, placement...),
		inEach([]GVK{grouped("batch", "Job"), grouped("policy", "PodDisruptionBudget")}, "spec/selector/matchLabels"),
		in(grouped("batch", "CronJob"), "spec/jobTemplate/spec/selector/matchLabels"),
		in(grouped("networking.k8s.io", "NetworkPolicy"),
			below("spec", "podSelector/matchLabels", "ingress/from/podSelector/matchLabels", "egress/to/podSelector/matchLabels")...),
	)
}

func varFields() []FieldSpec {
	return slices.Concat(
		inPods(kinds("Pod", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob"),
			inContainers("args", "command", "env/value", "volumeMounts/mountPath")...),
		inPods(kinds("Pod", "Deployment", "ReplicaSet", "DaemonSet", "Job"), "volumes/nfs/server"),
		in(kind("CronJob"), "spec/jobTemplate/spec/template/volumes/nfs/server"),
		in(kind("StatefulSet"), "spec/volumeClaimTemplates/spec/nfs/server"),
		in(kind("PersistentVolume"), "spec/nfs/server"),
		in(kind("Deployment"), "spec/template/metadata/annotations"),
		in(kind("Ingress"), "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"),
		in(kind("Service"), "spec/ports/port", "spec/ports/targetPort"),
		in(GVK{}, "metadata/labels", "metadata/annotations"),
	)
}

func defaultReferences() []References {
	scaled := table(in(kind("HorizontalPodAutoscaler"), "spec/scaleTargetRef/name"))
	runners := kinds("Pod", "Deployment", "ReplicationController", "DaemonSet", "StatefulSet", "Job", "CronJob")
	bindings := []GVK{grouped(rbac, "RoleBinding"), grouped(rbac, "ClusterRoleBinding")}
	return []References{
		{kind("Deployment"), scaled},
		{kind("ReplicationController"), scaled},
		{kind("ReplicaSet"), scaled},
		{kind("StatefulSet"), scaled},
		{core("ConfigMap"), configMapReferences()},
		{core("Secret"), secretReferences()},
		{core("Service"), serviceReferences()},
		{grouped(rbac, "Role"), table(in(bindings[0], "roleRef/name"))},
		{grouped(rbac, "ClusterRole"), table(inEach(bindings, "roleRef/name"))},
		{core("ServiceAccount"), table(inEach(bindings, "subjects"), inPods(runners, "serviceAccountName"))},
		{core("PersistentVolumeClaim"), table(inPods(runners, "volumes/persistentVolumeClaim/claimName"))},
		{core("PersistentVolume"), table(
			in(kind("PersistentVolumeClaim"), "spec/volumeName"),
			in(kind("ClusterRole"), "rules/resourceNames"),
		)},
		{GVK{"storage.k8s.io", "v1", "StorageClass"}, table(
			inEach(kinds("PersistentVolume", "PersistentVolumeClaim"), "spec/storageClassName"),
			in(kind("StatefulSet"), "spec/volumeClaimTemplates/spec/storageClassName"),
		)},
		{GVK{"scheduling.k8s.io", "v1", "PriorityClass"}, table(inPods(runners, "priorityClassName"))},
		// No IngressClass: kustomize's entry for it has a group that no resource can have.
		{grouped(admission, "ValidatingAdmissionPolicy"), table(in(grouped(admission, "ValidatingAdmissionPolicyBinding"), "spec/policyName"))},
	}
}

// mounters are the kinds whose pods' ConfigMaps and Secrets are followed.
func mounters() []GVK {
	return append(kinds("PodTemplate", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob"), core("Pod"))
}

func configMapReferences() *Table {
	return table(
		inPods(mounters(), "volumes/configMap/name", "volumes/projected/sources/configMap/name"),
		inPods(mounters(), inContainers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name")...),
		in(kind("Node"), "spec/configSource/configMap"),
		inEach(kinds("Role", "ClusterRole"), "rules/resourceNames"),
		in(kind("Ingress"), `metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap`),
	)
}

func secretReferences() *Table {
	return table(
		inPods(mounters(), "volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name"),
		inPods(mounters(), inContainers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name")...),
		in(kind("Ingress"), "spec/tls/secretName"),
		in(kind("Ingress"), below("metadata/annotations", `ingress.kubernetes.io\/auth-secret`,
			`nginx.ingress.kubernetes.io\/auth-secret`, `nginx.ingress.kubernetes.io\/auth-tls-secret`)...),
		in(kind("ServiceAccount"), "imagePullSecrets/name"),
		in(kind("StorageClass"), below("parameters", "secretName", "adminSecretName", "userSecretName", "secretRef")...),
		inEach(kinds("Role", "ClusterRole"), "rules/resourceNames"),
		in(GVK{"serving.knative.dev", "v1", "Service"}, "spec/template/spec/containers/env/valueFrom/secretKeyRef/name"),
		in(kind("PersistentVolume"), "spec/azureFile/secretName"),
	)
}

func serviceReferences() *Table {
	webhooks := []GVK{grouped(admission, "ValidatingWebhookConfiguration"), grouped(admission, "MutatingWebhookConfiguration")}
	return table(
		in(grouped("apps", "StatefulSet"), "spec/serviceName"),
		in(kind("Ingress"), below("spec", "backend/serviceName", "defaultBackend/service/name",
			"rules/http/paths/backend/serviceName", "rules/http/paths/backend/service/name")...),
		in(grouped("apiregistration.k8s.io", "APIService"), "spec/service/name"),
		inEach(webhooks, "webhooks/clientConfig/service"),
	)
}
