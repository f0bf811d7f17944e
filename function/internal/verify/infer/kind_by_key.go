package infer

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// commonKinds are named by a key that ends in their word, whatever the resource that has the key.
var commonKinds = [...]struct{ word, group, kind string }{
	{"Secret", "", "Secret"}, {"ConfigMap", "", "ConfigMap"}, {"Configmap", "", "ConfigMap"},
	{"VirtualService", istioGroup, "VirtualService"}, {"DestinationRule", istioGroup, "DestinationRule"},
	{"ServiceAccount", "", "ServiceAccount"}, {"Service", "", "Service"}, {"VolumeClaim", "", "PersistentVolumeClaim"},
	{"StorageClass", "storage.k8s.io", "StorageClass"}, {"PriorityClass", "scheduling.k8s.io", "PriorityClass"},
	{"IngressClass", "networking.k8s.io", "IngressClass"}, {"RuntimeClass", "node.k8s.io", "RuntimeClass"},
	{"GatewayClass", "gateway.networking.k8s.io", "GatewayClass"},
}

const istioGroup = "networking.istio.io"

// cloudDomain returns the end of a group whose API manages a cloud, or "". There a service or a
// service account is the cloud's own.
func cloudDomain(group string) string {
	domains := []string{".cnrm.cloud.google.com", ".services.k8s.aws", ".azure.com", ".upbound.io"}
	return collect.Find(domains, func(domain string) bool { return strings.HasSuffix(group, domain) })
}

// defaultKind returns the kind for a key that does not spell it, as its API defines.
func defaultKind(key string, from resource.ID) string {
	switch key {
	case "claimName", "existingClaim":
		return "PersistentVolumeClaim"
	case "backendRef", "backendRefs":
		return "Service"
	case "parentRefs", "gateways":
		return "Gateway"
	case "certificateRefs", "credentialName":
		return "Secret"
	case "scaleTargetRef":
		return "Deployment"
	case "matchNames":
		return "Namespace"
	case "middlewares":
		return "Middleware"
	case "stableIngress", "stableIngresses":
		return "Ingress"
	case "dependsOn":
		return from.Kind
	case "templateName":
		if from.Kind == "Rollout" || from.Kind == "Experiment" {
			return "AnalysisTemplate"
		}
	}
	return ""
}

// mayNameKind spares most keys a closer look. It knows how each key that kindByKey takes can end.
func mayNameKind(key string) bool {
	key = strings.TrimSuffix(key, "s")
	switch key[max(0, len(key)-3):] {
	case "ame", "Ref", "nce", "ret", "Map", "map", "unt", "ice", "aim", "las", "sOn", "way", "ule", "are", "res", "sse":
		return true
	}
	return false
}

// kindByKey reads a key such as secretName, configMapKeyRef, imagePullSecrets or issuerRef.
func kindByKey(key string, from resource.ID) (evidence kindEvidence, ok bool) {
	if kind := defaultKind(key, from); kind != "" {
		return kindEvidence{kind: kind}, true
	}
	if !strings.HasSuffix(key, "ss") {
		key = strings.TrimSuffix(key, "s")
	}
	words, isName := strings.CutSuffix(key, "Name")
	words, isRef := strings.CutSuffix(strings.TrimSuffix(words, "erence"), "Ref")
	if isRef {
		words = strings.TrimSuffix(words, "Key")
	}
	if words == "" {
		return evidence, false
	}
	for i := range commonKinds {
		common := &commonKinds[i]
		if !EndsWithWord(words, common.word) {
			continue
		}
		if domain := cloudDomain(from.Group); domain != "" && strings.HasPrefix(common.kind, "Service") {
			return kindEvidence{words: words, mayBeShort: true, domain: domain}, isRef
		}
		return kindEvidence{kind: common.kind, group: &common.group}, true
	}
	if isName && !isRef {
		// Keys such as roleName and jobName mostly name things outside the cluster, except within one API.
		return kindEvidence{words: words, group: new(from.Group)}, strings.Contains(from.Group, ".")
	}
	return kindEvidence{words: words, mayBeShort: true}, isRef
}

// mayBeTitle reports whether a key's text may be what a program calls itself, as in traces, alerts
// and gRPC, rather than a Service. Beside a Service's name stands its port, its namespace or its pods.
func mayBeTitle(holder *node.Node, key string) bool {
	if key = strings.TrimSuffix(key, "s"); key == "service" { // a gRPC probe has a port too
		return true
	}
	return EndsWithWord(key, "ServiceName") && !slices.ContainsFunc(holder.Keys(), func(other string) bool {
		return EndsWithWord(other, "Port") || EndsWithWord(other, "Namespace") || other == "template"
	})
}
