package rules

import (
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func storageRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.PersistentVolumeClaimSpec": func(v *value) {
			accessModes(v.Get("accessModes"))
			storageSize(v.Get("resources", "requests", "storage"))
			dnsName.check(v.Get("storageClassName"), v.Get("volumeAttributesClassName"))
		},
		"core/v1.PersistentVolumeSpec": persistentVolume,
		"storage/v1.StorageClass": func(v *value) {
			anyCaseQualifiedName.check(v.Get("provisioner"))
			v.Get("reclaimPolicy").OneOf("Delete", "Retain")
		},
		"core/v1.TopologySelectorLabelRequirement": func(v *value) {
			qualifiedName.check(v.Get("key"))
			inspect.Unique(v.Get("values").Items())
		},
		"storage/v1.CSIDriverSpec": func(v *value) {
			v.Get("fsGroupPolicy").OneOf("File", "None", "ReadWriteOnceWithFSType")
			for _, mode := range v.Get("volumeLifecycleModes").Items() {
				mode.OneOf("Ephemeral", "Persistent")
			}
			inspect.Unique(v.Get("tokenRequests").Each("audience"))
		},
		"storage/v1.TokenRequest": func(v *value) { v.Get("expirationSeconds").Between(600, 1<<32) },
	}
}

func accessModes(modes *value) {
	var exclusive, other *value
	for _, mode := range modes.Items() {
		if mode.Is("ReadWriteOncePod") {
			exclusive = mode
		} else {
			other = mode
		}
	}
	if exclusive != nil && other != nil {
		exclusive.Reject("must then be the only mode").Because(other)
	}
}

func storageSize(size *value) {
	if size.Node == nil {
		size.Missing("")
	} else if amount, _ := size.Quantity(); amount <= 0 {
		size.Reject("must be more than 0")
	}
}

func persistentVolume(v *value) {
	accessModes(v.Get("accessModes"))
	storageSize(v.Get("capacity", "storage"))
	for resource := range v.Get("capacity").Fields() {
		if resource.Key != "storage" {
			resource.RejectField("is not allowed, as only storage is")
		}
	}
	dnsName.check(v.Get("storageClassName"))
	sources := keysOtherThan(v, "accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity",
		"persistentVolumeReclaimPolicy", "storageClassName", "volumeAttributesClassName", "volumeMode")
	if v.AtMostOne(sources...) == nil {
		v.Reject("must have a source such as csi, nfs or hostPath")
	}
	if local := v.Get("local"); local.IsSet() {
		v.Get("nodeAffinity").Require("a local volume needs it").Because(local)
	}
}
