package diff

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/validate/inspect"
)

// asStored returns a field's value in a form in which two spellings that the API server takes
// for the same are equal. It leaves out what is null, empty or a default, and is nil if nothing is left.
func asStored(key string, value *node.Node) *node.Node {
	switch {
	case value.IsNull() || value.IsScalar() && value.Text() == defaultOf(key) && defaultOf(key) != "":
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
		for key, child := range value.Fields() {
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

// defaultOf gives the defaults that people and tools spell out in a pod template, a claim template or a roleRef.
func defaultOf(key string) string {
	switch key {
	case "apiVersion":
		return "v1"
	case "kind":
		return "PersistentVolumeClaim"
	case "apiGroup":
		return "rbac.authorization.k8s.io"
	case "volumeMode":
		return "Filesystem"
	case "protocol":
		return "TCP"
	case "dnsPolicy":
		return "ClusterFirst"
	case "schedulerName":
		return "default-scheduler"
	case "terminationGracePeriodSeconds":
		return "30"
	case "terminationMessagePath":
		return "/dev/termination-log"
	case "terminationMessagePolicy":
		return "File"
	case "defaultMode":
		return "420"
	}
	return ""
}

func sameValue(a, b *node.Node) bool { return (a == nil) == (b == nil) && node.Equal(a, b) }

func quantity(amount *node.Node) (float64, bool) { return (&inspect.Value{Node: amount}).Quantity() }

// canonicalQuantity makes 1Gi equal to 1024Mi.
func canonicalQuantity(amount *node.Node) *node.Node {
	if number, ok := quantity(amount); ok {
		return node.NewString(strconv.FormatFloat(number, 'g', 15, 64), amount.Origin())
	}
	return amount
}
