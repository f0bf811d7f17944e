package object

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// asStored returns a field's value in a form in which two spellings that the API server takes
// for the same are equal. It leaves out what is null, empty or a default, and is nil if nothing is left.
func asStored(key string, value *node.Node) *node.Node {
	switch {
	case value.IsNull() || value.IsScalar() && isDefault(key, value):
		return nil
	case value.IsScalar():
		return value
	case slices.Contains([]string{"data", "binaryData", "stringData", "parameters", "labels", "matchLabels", "annotations", "nodeSelector"}, key):
		// These hold the user's own keys.
	case key == "requests" || key == "limits":
		value = value.EditChildren(func(_, amount *node.Node) *node.Node { return canonicalQuantity(amount) })
	case value.Kind() == node.List:
		value = value.EditChildren(func(_, item *node.Node) *node.Node { return cmp.Or(asStored("", item), item) })
	default:
		stored := node.NewMap(value.Origin())
		for key, child := range withImpliedFields(value).Fields() {
			if child = asStored(key.Text(), child); child != nil && key.Text() != "status" {
				stored = stored.With(key.Text(), child)
			}
		}
		value = stored
	}
	if value.Len() == 0 {
		return nil
	}
	return value
}

// withImpliedFields adds the fields whose default the server takes from another field.
func withImpliedFields(fields *node.Node) *node.Node {
	if image := fields.Get("image"); image.IsScalar() && fields.Get("imagePullPolicy").Text() == "" {
		return fields.With("imagePullPolicy", node.NewString(pullPolicyOf(image.Text()), image.Origin()))
	}
	if account := cmp.Or(fields.Get("serviceAccountName"), fields.Get("serviceAccount")); account != nil {
		return fields.Without("serviceAccount").With("serviceAccountName", account)
	}
	return fields
}

func pullPolicyOf(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	if _, tag, hasTag := strings.Cut(path.Base(name), ":"); tag == "latest" || !hasTag && !hasDigest {
		return "Always"
	}
	return "IfNotPresent"
}

func isDefault(key string, value *node.Node) bool {
	text := value.Text()
	if number, isInt := value.Int(); isInt && value.Kind() == node.Int { // a mode is often octal
		text = strconv.FormatInt(number, 10)
	}
	if text == "" {
		return slices.Contains([]string{"value", "subPath", "workingDir", "medium", "serviceAccountName"}, key)
	}
	return text == defaults[key]
}

// defaults are those that people and tools spell out in a pod template, a claim template or a roleRef.
var defaults = map[string]string{
	"apiVersion":                    "v1",
	"kind":                          "PersistentVolumeClaim",
	"apiGroup":                      "rbac.authorization.k8s.io",
	"volumeMode":                    "Filesystem",
	"protocol":                      "TCP",
	"dnsPolicy":                     "ClusterFirst",
	"schedulerName":                 "default-scheduler",
	"terminationGracePeriodSeconds": "30",
	"terminationMessagePath":        "/dev/termination-log",
	"terminationMessagePolicy":      "File",
	"defaultMode":                   "420",
	"hostNetwork":                   "false",
	"hostPID":                       "false",
	"hostIPC":                       "false",
	"readOnly":                      "false",
	"stdin":                         "false",
	"stdinOnce":                     "false",
	"tty":                           "false",
	"initialDelaySeconds":           "0",
	"hostPort":                      "0",
	"timeoutSeconds":                "1",
	"successThreshold":              "1",
	"failureThreshold":              "3",
	"periodSeconds":                 "10",
	"scheme":                        "HTTP",
}

// storedBytes returns a Secret's data with its stringData merged in, or a ConfigMap's binaryData, decoded.
func storedBytes(root *node.Node) map[string]string {
	encoded, stored := root.Get("binaryData"), map[string]string{}
	if IsSecret(root) {
		encoded = root.Get("data")
	}
	for key, value := range encoded.Fields() {
		stored[key.Text()] = value.Text() // such as what SOPS has encrypted
		if decoded, err := base64.StdEncoding.DecodeString(value.Text()); err == nil {
			stored[key.Text()] = string(decoded)
		}
	}
	for key, value := range root.Get("stringData").Fields() {
		stored[key.Text()] = value.Text()
	}
	return stored
}

// canonicalQuantity makes 1Gi equal to 1024Mi.
func canonicalQuantity(amount *node.Node) *node.Node {
	if number, ok := Quantity(amount); ok {
		return node.NewString(strconv.FormatFloat(number, 'g', 15, 64), amount.Origin())
	}
	return amount
}
