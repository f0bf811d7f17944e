package explain

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// shortNames are those of Kubernetes, and of the custom kinds whose CRDs a build seldom holds.
var shortNames = map[string]string{
	"cj":     "CronJob",
	"cm":     "ConfigMap",
	"crd":    "CustomResourceDefinition",
	"crds":   "CustomResourceDefinition",
	"csr":    "CertificateSigningRequest",
	"deploy": "Deployment",
	"ds":     "DaemonSet",
	"ep":     "Endpoints",
	"hpa":    "HorizontalPodAutoscaler",
	"ing":    "Ingress",
	"limits": "LimitRange",
	"netpol": "NetworkPolicy",
	"no":     "Node",
	"ns":     "Namespace",
	"pc":     "PriorityClass",
	"pdb":    "PodDisruptionBudget",
	"po":     "Pod",
	"pv":     "PersistentVolume",
	"pvc":    "PersistentVolumeClaim",
	"quota":  "ResourceQuota",
	"rc":     "ReplicationController",
	"rs":     "ReplicaSet",
	"sa":     "ServiceAccount",
	"sc":     "StorageClass",
	"sts":    "StatefulSet",
	"svc":    "Service",

	"app":    "Application",
	"appset": "ApplicationSet",
	"cert":   "Certificate",
	"hr":     "HelmRelease",
	"ks":     "Kustomization",
}

// kindCalled returns the kind that kubectl would take a word for: a kind, its plural or a short name.
func kindCalled(word string, resources []*resource.Resource) string {
	isWord := func(name *node.Node) bool { return strings.EqualFold(name.Text(), word) }
	kind, known := shortNames[strings.ToLower(word)]
	if !known {
		kind = word
	}
	for _, r := range resources {
		switch id, names := r.ID(), r.Root().Get("spec", "names"); {
		case strings.EqualFold(id.Kind, word):
			return word
		case strings.EqualFold(id.Plural(), word):
			kind = id.Kind
		case id.Kind != "CustomResourceDefinition":
		case isWord(names.Get("plural")) || slices.ContainsFunc(names.Get("shortNames").Items(), isWord):
			kind = names.Get("kind").Text()
		}
	}
	return kind
}
