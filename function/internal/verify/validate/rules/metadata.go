package rules

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

// BuiltinMetadata checks the metadata of a resource of a built-in kind.
func BuiltinMetadata(metadata *value, kind *builtin.Kind) {
	checkMetadata(metadata, nameFormat(kind.GVK), kind.Namespaced)
	if kind.Kind == "Service" {
		serviceName(metadata.Get("name"))
	}
	if slices.Contains([]string{"", "apps", "batch"}, kind.Group) {
		for _, finalizer := range metadata.Get("finalizers").Items() {
			if !strings.Contains(finalizer.Text(), "/") && !finalizer.Is("kubernetes", "orphan", "foregroundDeletion") {
				finalizer.Reject("must start with a DNS name and '/'")
			}
		}
	}
}

// CustomMetadata checks the metadata of a custom resource.
func CustomMetadata(metadata *value, namespaced bool) { checkMetadata(metadata, dnsName, namespaced) }

func nameFormat(kind schema.GVK) format {
	switch kind.Kind {
	case "Namespace", "Service", "StatefulSet":
		return dnsLabel
	case "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "PodDisruptionBudget", "APIService", "Event", "IPAddress",
		"CertificateSigningRequest", "ClusterTrustBundle", "LeaseCandidate", "StorageVersion":
		return pathSegment
	}
	return dnsName
}

func checkMetadata(metadata *value, name format, namespaced bool) {
	name.check(metadata.Get("name"))
	name.checkPrefix(metadata.Get("generateName"))
	if namespaced { // the server drops the namespace of any other resource
		dnsLabel.check(metadata.Get("namespace"))
	}
	checkLabels(metadata.Get("labels"))
	checkAnnotations(metadata.Get("annotations"))
	qualifiedName.checkSet(metadata.Get("finalizers").Items()...)
	for _, owner := range metadata.Get("ownerReferences").Items() {
		for _, key := range []string{"apiVersion", "kind", "name", "uid"} {
			owner.Get(key).Require("")
		}
	}
}

func checkLabels(labels *value) {
	for label := range labels.Fields() {
		qualifiedName.checkKey(label)
		labelValue.check(label)
	}
}

func checkAnnotations(annotations *value) {
	const mostKiB = 256
	size := 0
	for annotation := range annotations.Fields() {
		anyCaseQualifiedName.checkKey(annotation)
		size += len(annotation.Key) + len(annotation.Text())
	}
	if size > mostKiB<<10 {
		annotations.RejectField("must hold at most %d KiB", mostKiB)
	}
}
