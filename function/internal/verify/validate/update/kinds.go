package update

import (
	"encoding/base64"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// immutableFields follows the Validate...Update functions in pkg/apis of Kubernetes.
var immutableFields = map[string][]immutable{
	"Pod":       podFields,
	"batch/Job": jobFields,

	"apps/ControllerRevision": fixed("data"),
	"apps/DaemonSet":          fixed("spec.selector"),
	"apps/Deployment":         fixed("spec.selector"),
	"apps/ReplicaSet":         fixed("spec.selector"),
	"apps/StatefulSet": fixed(
		"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"),

	"ConfigMap":     {{"data", wasMutable}, {"binaryData", keepsBytes}, {"immutable", wasMutable}},
	"Secret":        {{"type", nil}, {"data", keepsBytes}, {"stringData", keepsBytes}, {"immutable", wasMutable}},
	"ResourceQuota": {{"spec.scopes", onlyReorders}},
	"Node": {
		{"spec.providerID", wasUnset}, {"spec.externalID", nil},
		{"spec.podCIDR", eitherIsUnset}, {"spec.podCIDRs", eitherIsUnset}, // each is filled in from the other
	},

	"Service":                        serviceFields,
	"discovery.k8s.io/EndpointSlice": fixed("addressType"),
	"networking.k8s.io/IngressClass": fixed("spec.controller"),
	"networking.k8s.io/IPAddress":    fixed("spec.parentRef"),
	"networking.k8s.io/ServiceCIDR":  {{"spec.cidrs", onlyAppends}},

	"PersistentVolume":                     volumeFields,
	"PersistentVolumeClaim":                claimFields,
	"storage.k8s.io/CSIDriver":             fixed("spec.attachRequired", "spec.volumeLifecycleModes"),
	"storage.k8s.io/CSINode":               {{"spec.drivers", keepsDrivers}},
	"storage.k8s.io/CSIStorageCapacity":    fixed("nodeTopology", "storageClassName"),
	"storage.k8s.io/StorageClass":          fixed("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
	"storage.k8s.io/VolumeAttachment":      fixed("spec.*"),
	"storage.k8s.io/VolumeAttributesClass": fixed("driverName", "parameters"),

	"resource.k8s.io/ResourceClaim":         fixed("spec.*"),
	"resource.k8s.io/ResourceClaimTemplate": fixed("spec.*"),
	"resource.k8s.io/ResourceSlice":         fixed("spec.driver", "spec.nodeName", "spec.pool.name"),

	"rbac.authorization.k8s.io/ClusterRoleBinding": fixed("roleRef"),
	"rbac.authorization.k8s.io/RoleBinding":        fixed("roleRef"),

	"certificates.k8s.io/ClusterTrustBundle":          fixed("spec.signerName"),
	"certificates.k8s.io/PodCertificateRequest":       fixed("spec.*"),
	"coordination.k8s.io/LeaseCandidate":              fixed("spec.leaseName"),
	"node.k8s.io/RuntimeClass":                        fixed("handler"),
	"scheduling.k8s.io/PriorityClass":                 fixed("value", "preemptionPolicy"),
	"storagemigration.k8s.io/StorageVersionMigration": fixed("spec.resource"),
	"events.k8s.io/Event": fixed("action", "eventTime", "note", "reason", "regarding", "related",
		"reportingController", "reportingInstance", "type"),

	"apiextensions.k8s.io/CustomResourceDefinition": {
		{"spec.scope", nil}, {"spec.names.kind", nil}, {"spec.versions", keepsStoredVersion},
	},
}

// fixed returns the rows of fields that have no exceptions.
func fixed(paths ...string) []immutable {
	fields := make([]immutable, len(paths))
	for i, path := range paths {
		fields[i].path = path
	}
	return fields
}

func keepsStoredVersion(c change) bool {
	stored := slices.IndexFunc(c.old.Items(), func(version *node.Node) bool { return version.Get("storage").Bool() })
	return stored < 0 || named(c.now, c.old.Items()[stored].Get("name")) != nil
}

// named returns the item of a list that has a name, or nil.
func named(list, name *node.Node) *node.Node {
	return collect.Find(list.Items(), func(item *node.Node) bool { return node.Equal(item.Get("name"), name) })
}

func wasMutable(c change) bool { return !c.before.Get("immutable").Bool() }

func keepsBytes(c change) bool {
	return wasMutable(c) || maps.Equal(storedBytes(c.before), storedBytes(c.after))
}

// storedBytes returns a Secret's data with its stringData merged in, or a ConfigMap's binaryData, decoded.
func storedBytes(root *node.Node) map[string]string {
	encoded, stored := root.Get("binaryData"), map[string]string{}
	if object.IsSecret(root) {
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
