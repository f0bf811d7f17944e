package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func volumeRules() builtin.Rules {
	hasMode := func(v *value) { fileMode(v.Get("defaultMode")) }
	onHost := func(v *value) { noParentSteps(v.Get("path")) }
	return builtin.Rules{
		"core/v1.Volume": func(v *value) { // one without a source is an emptyDir
			dnsLabel.check(v.Get("name"))
			v.AtMostOne(keysOtherThan(v, "name", "image")...)
		},
		"core/v1.ConfigMapVolumeSource":   hasMode,
		"core/v1.SecretVolumeSource":      hasMode,
		"core/v1.DownwardAPIVolumeSource": hasMode,
		"core/v1.ProjectedVolumeSource":   projectedVolume,
		"core/v1.HostPathVolumeSource":    onHost,
		"core/v1.LocalVolumeSource":       onHost,
		"core/v1.KeyToPath":               projectedFile,
		"core/v1.EmptyDirVolumeSource":    func(v *value) { notNegativeQuantity(v.Get("sizeLimit")) },
		"core/v1.VolumeProjection":        func(v *value) { v.AtMostOne("secret", "configMap", "downwardAPI", "serviceAccountToken") },
		"core/v1.DownwardAPIVolumeFile": func(v *value) {
			projectedFile(v)
			v.ExactlyOne("fieldRef", "resourceFieldRef")
			podField(v.Get("fieldRef", "fieldPath"), "metadata.labels", "metadata.annotations")
			if resource := v.Get("resourceFieldRef"); resource.IsSet() {
				resource.Get("containerName").Require("")
			}
		},
		"core/v1.ServiceAccountTokenProjection": func(v *value) {
			projectedFile(v)
			v.Get("expirationSeconds").Between(600, 1<<32)
		},
		"core/v1.NFSVolumeSource": func(v *value) {
			if export := v.Get("path"); export.Text() != "" && !path.IsAbs(export.Text()) {
				export.Reject("must be an absolute path")
			}
		},
		"core/v1.CSIVolumeSource":           csiDriver,
		"core/v1.CSIPersistentVolumeSource": csiDriver,
	}
}

func keysOtherThan(v *value, excluded ...string) []string {
	var keys []string
	for key := range v.Node.Fields() {
		if !slices.Contains(excluded, key.Text()) {
			keys = append(keys, key.Text())
		}
	}
	return keys
}

func fileMode(v *value) {
	if finding := v.Between(0, 0o777); finding != nil && v.Int() > 0 {
		finding.Suggestion = "a mode in octal needs a leading 0, as in 0644"
	}
}

func projectedFile(v *value) {
	file := v.Get("path")
	if relativePath(file); strings.HasPrefix(file.Text(), "..") {
		file.Reject("must not start with '..'")
	}
	fileMode(v.Get("mode"))
}

func projectedVolume(v *value) {
	fileMode(v.Get("defaultMode"))
	var paths []*value
	for _, source := range v.Get("sources").Items() {
		for _, key := range []string{"secret", "configMap", "downwardAPI"} {
			paths = append(paths, source.Get(key, "items").Each("path")...)
		}
	}
	inspect.Unique(paths)
}

func csiDriver(v *value) {
	if driver := v.Get("driver"); driver.Text() != "" {
		dnsName.checkText(driver, strings.ToLower(driver.Text()))
		if len(driver.Text()) > dnsLabel.longest {
			driver.Reject("must have at most %d characters", dnsLabel.longest)
		}
	}
}
