package rules

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func environmentRules() builtin.Rules {
	keyOfData := func(v *value) {
		dnsName.check(v.Get("name"))
		dataKey.check(v.Get("key"))
	}
	allOfData := func(v *value) { dnsName.checkPrefix(v.Get("name")) }
	return builtin.Rules{
		"core/v1.EnvVar": func(v *value) {
			variableName(v.Get("name"))
			if v.Node.Get("valueFrom") == nil {
				return
			}
			if text := v.Get("value"); !text.IsZero() {
				v.Get("valueFrom").Forbid("beside value").Because(text)
			}
		},
		"core/v1.EnvVarSource": func(v *value) {
			v.ExactlyOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
			podField(v.Get("fieldRef", "fieldPath"), "spec.nodeName", "spec.serviceAccountName",
				"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
		},
		"core/v1.EnvFromSource": func(v *value) {
			variableName(v.Get("prefix"))
			v.ExactlyOne("configMapRef", "secretRef")
		},
		"core/v1.ConfigMapKeySelector":  keyOfData,
		"core/v1.SecretKeySelector":     keyOfData,
		"core/v1.ConfigMapEnvSource":    allOfData,
		"core/v1.SecretEnvSource":       allOfData,
		"core/v1.ObjectFieldSelector":   func(v *value) { v.Get("apiVersion").OneOf("v1") },
		"core/v1.ResourceFieldSelector": resourceField,
	}
}

// podField checks a path of the downward API. Some are allowed everywhere, and others are given.
func podField(path *value, others ...string) {
	field, key, subscripted := strings.Cut(path.Text(), "['")
	key, closed := strings.CutSuffix(key, "']")
	switch {
	case subscripted && closed && field == "metadata.labels":
		qualifiedName.checkText(path, key)
	case subscripted && closed && field == "metadata.annotations":
		anyCaseQualifiedName.checkText(path, key)
	case !path.Is("spec.host"): // an old name of spec.nodeName
		path.OneOf(append([]string{"metadata.name", "metadata.namespace", "metadata.uid"}, others...)...)
	}
}

func resourceField(v *value) {
	resource := v.Get("resource")
	if !strings.HasPrefix(resource.Text(), "limits.hugepages-") && !strings.HasPrefix(resource.Text(), "requests.hugepages-") {
		resource.OneOf("limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	}
	divisor := v.Get("divisor")
	if amount, _ := divisor.Quantity(); strings.HasSuffix(resource.Text(), ".cpu") && amount != 0 && !near(amount, 1) && !near(amount, 0.001) {
		divisor.Reject("must be 1 or 1m for cpu").Because(resource)
	}
}
