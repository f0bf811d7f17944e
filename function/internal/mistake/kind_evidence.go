package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// kindEvidence is what a field says about the kind that it names.
type kindEvidence struct {
	kind string
	// words stand in for the kind: they are a key less its ending, as secretStore is of secretStoreRef.
	words string
	// mayBeShort lets the words be only the end of the kind, as store is of ClusterStore.
	mayBeShort bool
	// plurals stand in for it too: they are the resources of an RBAC rule.
	plurals *node.Node
	// group is nil where any group will do.
	group *string
}

func (e kindEvidence) admits(r *resource.Resource) bool {
	id := r.ID()
	switch {
	case e.group != nil && *e.group != id.Group:
		return false
	case e.kind != "":
		return e.kind == id.Kind
	case e.plurals != nil:
		return slices.ContainsFunc(e.plurals.Items(), func(plural *node.Node) bool { return isPluralOf(plural.Text(), id.Kind) })
	}
	return id.Kind != "" && (endsWithWord(e.words, id.Kind) || e.mayBeShort && strings.HasSuffix(id.Kind, strings.ToUpper(e.words[:1])+e.words[1:]))
}

// isPluralOf also takes a subresource, such as deployments/scale.
func isPluralOf(plural, kind string) bool {
	plural, _, _ = strings.Cut(plural, "/")
	stem := strings.TrimSuffix(kind, "y")
	return len(plural) > len(stem) && strings.EqualFold(plural[:len(stem)], stem) && slices.Contains([]string{"s", "es", "ys", "ies"}, plural[len(stem):])
}

// commonKinds are named by a key that ends in their word, whatever the resource that has the key.
var commonKinds = [...]struct{ word, kind string }{
	{"Secret", "Secret"}, {"ConfigMap", "ConfigMap"}, {"Configmap", "ConfigMap"},
	{"ServiceAccount", "ServiceAccount"}, {"Service", "Service"}, {"VolumeClaim", "PersistentVolumeClaim"},
	{"StorageClass", "StorageClass"}, {"PriorityClass", "PriorityClass"}, {"IngressClass", "IngressClass"},
	{"RuntimeClass", "RuntimeClass"}, {"GatewayClass", "GatewayClass"},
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
	case "dependsOn":
		return from.Kind
	}
	return ""
}

// mayNameKind spares most keys a closer look. It knows how each key that kindByKey takes can end.
func mayNameKind(key string) bool {
	key = strings.TrimSuffix(key, "s")
	switch key[max(0, len(key)-3):] {
	case "ame", "Ref", "nce", "ret", "Map", "map", "unt", "ice", "aim", "las", "sOn", "way":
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
		if common := &commonKinds[i]; endsWithWord(words, common.word) {
			return kindEvidence{kind: common.kind}, true
		}
	}
	if isName && !isRef {
		// Keys such as roleName and jobName mostly name things outside the cluster, except within one API.
		return kindEvidence{words: words, group: new(from.Group)}, strings.Contains(from.Group, ".")
	}
	return kindEvidence{words: words, mayBeShort: true}, isRef
}
