package object

import (
	"cmp"
	"maps"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// immutableField is a field that the API server does not let an update change.
type immutableField struct {
	path string
	// byDefault is the value that the server gives the field if it is left out.
	byDefault string
	// unless, if set, tells the updates in which the field may change after all.
	unless func(u update) bool
}

// update is two versions of an object, and of the field in question.
type update struct {
	before, after *node.Node
	old, now      *node.Node
}

// immutableFields follows the Validate...Update functions in pkg/apis of Kubernetes 1.34.
func immutableFields(id schema.GVK) []immutableField {
	switch strings.TrimPrefix(id.Group+"/"+id.Kind, "/") {
	case "apps/Deployment", "apps/DaemonSet", "apps/ReplicaSet":
		return []immutableField{{path: "spec.selector"}}
	case "apps/StatefulSet":
		return []immutableField{
			{path: "spec.selector"}, {path: "spec.serviceName"}, {path: "spec.volumeClaimTemplates"},
			{path: "spec.podManagementPolicy", byDefault: "OrderedReady"},
		}
	case "batch/Job":
		return []immutableField{
			{path: "spec.selector"}, {path: "spec.template", unless: reschedulesSuspendedJob},
			{path: "spec.completions", byDefault: "1", unless: scalesIndexedJob}, {path: "spec.completionMode", byDefault: "NonIndexed"},
			{path: "spec.podFailurePolicy"}, {path: "spec.successPolicy"}, {path: "spec.backoffLimitPerIndex"}, {path: "spec.managedBy"},
		}
	case "rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding":
		return []immutableField{{path: "roleRef"}}
	case "PersistentVolumeClaim":
		return []immutableField{
			{path: "spec.storageClassName", unless: wasUnset}, {path: "spec.volumeName", unless: wasUnset},
			{path: "spec.accessModes"}, {path: "spec.volumeMode", byDefault: "Filesystem"}, {path: "spec.selector"},
			{path: "spec.dataSource", unless: keepsDataSource}, {path: "spec.dataSourceRef", unless: keepsDataSource},
			{path: "spec.resources.requests.storage", unless: grows},
		}
	case "ConfigMap":
		return []immutableField{{path: "data", unless: wasMutable}, {path: "binaryData", unless: keepsBytes}, {path: "immutable", unless: wasMutable}}
	case "Secret":
		return []immutableField{
			{path: "type", byDefault: "Opaque"},
			{path: "data", unless: keepsBytes}, {path: "stringData", unless: keepsBytes}, {path: "immutable", unless: wasMutable},
		}
	case "Service":
		return []immutableField{{path: "spec.clusterIP", unless: keepsAllocatedIP}}
	case "storage.k8s.io/StorageClass":
		return []immutableField{
			{path: "provisioner"}, {path: "parameters"},
			{path: "reclaimPolicy", byDefault: "Delete"}, {path: "volumeBindingMode", byDefault: "Immediate"},
		}
	case "scheduling.k8s.io/PriorityClass":
		return []immutableField{{path: "value", byDefault: "0"}, {path: "preemptionPolicy", byDefault: "PreemptLowerPriority"}}
	case "networking.k8s.io/IngressClass":
		return []immutableField{{path: "spec.controller"}}
	case "node.k8s.io/RuntimeClass":
		return []immutableField{{path: "handler"}}
	case "apiextensions.k8s.io/CustomResourceDefinition":
		return []immutableField{{path: "spec.scope"}, {path: "spec.names.kind"}}
	}
	return nil
}

func wasUnset(u update) bool { return u.old == nil }

// keepsDataSource is for dataSource and dataSourceRef, each of which the server fills in from the other.
func keepsDataSource(u update) bool {
	source := func(claim *node.Node) *node.Node {
		return cmp.Or(claim.Get("spec", "dataSourceRef"), claim.Get("spec", "dataSource"))
	}
	return source(u.before) != nil && source(u.after) != nil && node.Equal(source(u.before), source(u.after))
}

func wasMutable(u update) bool { return !u.before.Get("immutable").Bool() }

func keepsBytes(u update) bool {
	return wasMutable(u) || maps.Equal(storedBytes(u.before), storedBytes(u.after))
}

func grows(u update) bool {
	old, oldOK := Quantity(u.old)
	now, nowOK := Quantity(u.now)
	return !oldOK || !nowOK || now >= old
}

func scalesIndexedJob(u update) bool {
	spec := u.after.Get("spec")
	return spec.Get("completionMode").Text() == "Indexed" && spec.Get("completions").Text() == spec.Get("parallelism").Text()
}

// reschedulesSuspendedJob allows what may change in a Job that has not started.
func reschedulesSuspendedJob(u update) bool {
	rest := func(template *node.Node) *node.Node {
		pod := template.Get("spec").Without("nodeSelector").Without("tolerations").Without("schedulingGates")
		if affinity := pod.Get("affinity"); affinity != nil {
			pod = pod.With("affinity", affinity.Without("nodeAffinity"))
		}
		return asStored("spec", pod)
	}
	return u.before.Get("spec", "suspend").Bool() && node.Equal(rest(u.old), rest(u.now))
}

// keepsAllocatedIP allows leaving the address to the server, and writing down the one that it chose.
func keepsAllocatedIP(u update) bool {
	isExternal := func(service *node.Node) bool { return service.Get("spec", "type").Text() == "ExternalName" }
	return isExternal(u.before) || isExternal(u.after) || u.now.Text() == "" || u.old.Text() == "" && u.now.Text() != "None"
}

// RefusedFields returns the paths of the fields for which the API server refuses an update.
func RefusedFields(kind schema.GVK, before, after *node.Node) (paths []string) {
	for _, f := range immutableFields(kind) {
		u := update{before: before, after: after, old: f.valueIn(before), now: f.valueIn(after)}
		if !node.Equal(u.old, u.now) && (f.unless == nil || !f.unless(u)) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (f immutableField) valueIn(object *node.Node) *node.Node {
	keys := strings.Split(f.path, ".")
	value := asStored(keys[len(keys)-1], object.Get(keys...))
	if value.IsScalar() && f.byDefault != "" && value.Text() == f.byDefault {
		return nil
	}
	return value
}
