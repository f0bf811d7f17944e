package main

// The Go types say less, or more, than the server enforces. These lists come from the server's
// validation and defaulting code, and name fields by package.

// optional fields are declared as required, but the server gives them a default or does not look.
var optional = map[string][]string{
	"apiextensions/v1": {"WebhookConversion.conversionReviewVersions"},
	"batch/v1":         {"PodFailurePolicy.rules", "PodFailurePolicyOnPodConditionsPattern.status"},
	"core/v1": {"HTTPHeader.value", "LimitRangeSpec.limits", "Sysctl.value",
		"ScaleIOVolumeSource.secretRef", "ScaleIOPersistentVolumeSource.secretRef"},
	"discovery/v1": {"EndpointSlice.endpoints"},
	"meta/v1":      {"GroupResource.group"},
	"rbac/v1":      {"RoleRef.apiGroup"},
	"storage/v1":   {"CSINodeSpec.drivers", "TokenRequest.audience"},
}

// required fields are declared as optional, but the server refuses a resource without them.
var required = map[string][]string{
	"admissionregistration/v1": {
		"RuleWithOperations.operations", "RuleWithOperations.apiGroups", "RuleWithOperations.apiVersions", "RuleWithOperations.resources",
		"NamedRuleWithOperations.operations", "NamedRuleWithOperations.apiGroups",
		"NamedRuleWithOperations.apiVersions", "NamedRuleWithOperations.resources",
		"ValidatingAdmissionPolicySpec.matchConstraints", "ParamKind.apiVersion", "ParamKind.kind", "ParamRef.parameterNotFoundAction",
		"MutatingAdmissionPolicySpec.matchConstraints", "MutatingAdmissionPolicySpec.mutations",
		"MutatingAdmissionPolicyBindingSpec.policyName",
		"ValidatingAdmissionPolicyBindingSpec.policyName", "ValidatingAdmissionPolicyBindingSpec.validationActions",
	},
	"apiregistration/v1": {"APIServiceSpec.version", "ServiceReference.name", "ServiceReference.namespace"},
	"core/v1": {
		"Container.image", "ExecAction.command",
		"ConfigMapEnvSource.name", "ConfigMapKeySelector.name", "ConfigMapProjection.name", "ConfigMapVolumeSource.name",
		"SecretEnvSource.name", "SecretKeySelector.name", "SecretProjection.name", "SecretVolumeSource.secretName",
		"EphemeralVolumeSource.volumeClaimTemplate", "VolumeNodeAffinity.required",
		"PersistentVolumeClaimSpec.accessModes", "PersistentVolumeSpec.accessModes", "ReplicationControllerSpec.template",
	},
	"networking/v1": {"IngressClassSpec.controller"},
	"rbac/v1":       {"AggregationRule.clusterRoleSelectors"},
}

// onlyDecoded fields are dropped before the server applies its rules, as those behind a feature
// gate are, or have other rules than their type has elsewhere.
var onlyDecoded = map[string][]string{
	"apiextensions/v1": {"CustomResourceValidation.openAPIV3Schema"},
	"batch/v1":         {"JobSpec.scheduling"},
	"core/v1": {
		"Container.restartPolicyRules", "EnvVarSource.fileKeyRef", "Lifecycle.stopSignal", "NodeSpec.configSource",
		"PersistentVolumeClaimSpec.dataSource", "PersistentVolumeClaimSpec.dataSourceRef",
		"GRPCAction.mode", "HTTPGetAction.protocol",
		"PodSpec.ephemeralContainers", "PodSpec.evictionResponders", "PodSpec.resources",
		"Volume.image", "VolumeProjection.clusterTrustBundle", "VolumeProjection.podCertificate",
	},
	"storage/v1": {"VolumeAttachmentSource.inlineVolumeSpec"},
}

// deletedKinds are the rows of kinds whose Go types were gone before the oldest release.
var deletedKinds = []string{
	"kind batch/v2alpha1 CronJob namespaced 5 21 batch/v1 -",
	"kind extensions/v1beta1 PodSecurityPolicy cluster 3 16 policy/v1beta1 -",
	"kind policy/v1beta1 PodSecurityPolicy cluster 10 25 - -",
}

// unmarkedRemovals gives the release that removed each package whose types do not say so.
var unmarkedRemovals = map[string]string{"node/v1alpha1": "24", "rbac/v1alpha1": "23", "scheduling/v1alpha1": "23"}

// correction is the flag that a field gets in place of the one that its declaration implies.
type correction struct {
	flag string
	used bool
}

func corrections() map[string]*correction {
	all := map[string]*correction{}
	for flag, list := range map[string]map[string][]string{"": optional, "!": required, "~": onlyDecoded} {
		for pkg, fields := range list {
			for _, field := range fields {
				all[pkg+"."+field] = &correction{flag: flag}
			}
		}
	}
	return all
}
