package update

import (
	"cmp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const classAnnotation = "volume.beta.kubernetes.io/storage-class"

var claimFields = []immutable{
	{"spec.*", nil},
	{"spec.storageClassName", namesClass},
	{"metadata.annotations." + classAnnotation, movesClassToSpec},
	{"spec.volumeName", wasUnset},
	{"spec.volumeAttributesClassName", isStillSet},
	{"spec.dataSource", keepsDataSource},
	{"spec.dataSourceRef", keepsDataSource},
	{"spec.resources", always},
	{"spec.resources.limits", nil},
	{"spec.resources.requests", grows},
}

// volumeFields leave only the volume's source and mode to "spec.*".
var volumeFields = []immutable{
	{"spec.*", nil},
	{"spec.csi", addsExpandSecret},
	{"spec.nodeAffinity", renamesBetaLabels},
	{"spec.volumeAttributesClassName", isStillSet},
	{"spec.accessModes", always},
	{"spec.capacity", always},
	{"spec.claimRef", always},
	{"spec.mountOptions", always},
	{"spec.persistentVolumeReclaimPolicy", always},
	{"spec.storageClassName", always},
}

// namesClass allows a class to be set once. It must be that of the old annotation, if there is one.
func namesClass(c change) bool {
	annotated := c.before.Get("metadata", "annotations", classAnnotation)
	return c.old == nil && (annotated == nil || node.Equal(annotated, c.now))
}

func movesClassToSpec(c change) bool {
	return c.now == nil && c.before.Get("spec", "storageClassName") == nil &&
		node.Equal(c.old, c.after.Get("spec", "storageClassName"))
}

// keepsDataSource is for dataSource and dataSourceRef, each of which the server fills in from the other.
// So the only one that was written can be left out.
func keepsDataSource(c change) bool {
	wroteBoth := c.before.Get("spec", "dataSource") != nil && c.before.Get("spec", "dataSourceRef") != nil
	source := func(claim *node.Node) *node.Node {
		return cmp.Or(claim.Get("spec", "dataSourceRef"), claim.Get("spec", "dataSource"))
	}
	return node.Equal(source(c.before), source(c.after)) || source(c.after) == nil && !wroteBoth
}

func grows(c change) bool {
	old, oldOK := object.Quantity(c.old.Get("storage"))
	now, nowOK := object.Quantity(c.now.Get("storage"))
	return !oldOK || !nowOK || now >= old
}

func addsExpandSecret(c change) bool {
	return node.Equal(c.old, c.now.Without("controllerExpandSecretRef"))
}

// renamesBetaLabels allows a first affinity, and one that only has the present names of labels.
func renamesBetaLabels(c change) bool {
	renamer := strings.NewReplacer("failure-domain.beta.kubernetes.io/", "topology.kubernetes.io/",
		"beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type", "beta.kubernetes.io/", "kubernetes.io/")
	var renamed func(_, n *node.Node) *node.Node
	renamed = func(_, n *node.Node) *node.Node {
		if n.IsScalar() {
			return n.WithText(renamer.Replace(n.Text()))
		}
		return n.EditChildren(renamed)
	}
	return c.old == nil || node.Equal(renamed(nil, c.old), c.now)
}

// keepsDrivers allows a node's drivers to come and go, and their counts of volumes to change.
func keepsDrivers(c change) bool {
	const mutableCSINodeAllocatableCount = 35
	return !slices.ContainsFunc(c.old.Items(), func(old *node.Node) bool {
		now := named(c.now, old.Get("name"))
		if c.release >= mutableCSINodeAllocatableCount {
			old, now = old.Without("allocatable"), now.Without("allocatable")
		}
		return now != nil && !node.Equal(old, now)
	})
}
