package spelling

// specs has the shape of each kind's spec.
var specs = map[string]string{
	"Kustomization.kustomize.toolkit.fluxcd.io": "kustomization",
	"HelmRelease.helm.toolkit.fluxcd.io":        "release",
	"GitRepository.source.toolkit.fluxcd.io":    "source",
	"OCIRepository.source.toolkit.fluxcd.io":    "source",
	"HelmRepository.source.toolkit.fluxcd.io":   "source",
	"Bucket.source.toolkit.fluxcd.io":           "source",
	"HelmChart.source.toolkit.fluxcd.io":        "chart",
	"Application.argoproj.io":                   "application",
	"ApplicationSet.argoproj.io":                "set",
}

// shapes lists the keys of each sort of map, over all versions of its API. KEY:SHAPE gives the shape
// of the key's value, or of its items. Sorts that are much alike share a shape.
var shapes = map[string]string{
	"object":   `apiVersion kind metadata:metadata spec status operation`,
	"metadata": `name namespace labels annotations finalizers generateName`,
	"ref":      `apiVersion kind name namespace key optional readyExpr`,
	"patch":    `patch path options target:target`,
	"target":   `group version kind name namespace labelSelector annotationSelector`,
	"image":    `name newName newTag digest`,

	"kustomization": `buildMetadata commonMetadata:metadata components decryption:access deletionPolicy dependsOn:ref
		force healthCheckExprs:health healthChecks:ref ignore ignoreMissingComponents images:image interval
		kubeConfig:access namePrefix nameSuffix patches:patch patchesJson6902 patchesStrategicMerge path
		postBuild:postBuild prune retryInterval serviceAccountName sourceRef:ref suspend targetNamespace timeout
		validation wait`,
	"postBuild": `substitute substituteFrom:ref substituteStrategy`,
	"health":    `apiVersion kind current failed inProgress`,
	"access": `provider secretRef:ref configMapRef:ref serviceAccountName mode matchOIDCIdentity
		trustedRootSecretRef:ref`,

	"source": `accessFrom bucketName certSecretRef:ref endpoint gitImplementation ignore include:include insecure
		interval layerSelector:layer passCredentials prefix provider proxySecretRef:ref recurseSubmodules
		ref:revision region secretRef:ref serviceAccountName sparseCheckout sts suspend timeout type url verify:access`,
	"revision": `branch commit digest name semver semverFilter tag`,
	"include":  `repository:ref fromPath toPath`,
	"layer":    `mediaType operation`,

	"release": `chart:chartTemplate chartRef:ref commonMetadata:metadata dependsOn:ref driftDetection:drift
		healthCheckExprs:health install:action interval kubeConfig:access maxHistory persistentClient
		postRenderStrategy postRenderers:renderer releaseName rollback:action serviceAccountName storageNamespace
		suspend targetNamespace test:action timeout uninstall:action upgrade:action values valuesFrom:values
		waitStrategy`,
	"chartTemplate": `metadata:metadata spec:chart`,
	"chart": `accessFrom chart ignoreMissingValuesFiles interval reconcileStrategy sourceRef:ref suspend valuesFile
		valuesFiles verify:access version`,
	"action": `chartNameChangeStrategy cleanupOnFail crds createNamespace deletionPropagation disableHooks
		disableOpenAPIValidation disableSchemaValidation disableTakeOwnership disableWait disableWaitForJobs enable
		filters force ignoreFailures keepHistory preserveValues recreate remediation:remediation replace
		serverSideApply skipCRDs strategy timeout`,
	"remediation": `ignoreTestFailures remediateLastFailure retries strategy`,
	"drift":       `mode ignore`,
	"values":      `kind name literal optional targetPath valuesKey`,
	"renderer":    `kustomize:edits`,
	"edits":       `images:image patches:patch patchesJson6902 patchesStrategicMerge`,

	"application": `destination:destination ignoreDifferences:difference info project revisionHistoryLimit
		source:appSource sourceHydrator sources:appSource syncPolicy:sync`,
	"destination": `name namespace server`,
	"difference":  `group kind name namespace jqPathExpressions jsonPointers managedFieldsManagers`,
	"appSource": `chart directory:directory helm:helm kustomize:kustomize name path plugin ref repoURL tagPrefix
		targetRevision`,
	"directory": `exclude include jsonnet recurse`,
	"helm": `apiVersions fileParameters:parameter ignoreMissingValueFiles kubeVersion namespace parameters:parameter
		passCredentials releaseName skipCrds skipSchemaValidation skipTests valueFiles values valuesObject version`,
	"parameter": `name value path forceString`,
	"kustomize": `apiVersions commonAnnotations commonAnnotationsEnvsubst commonLabels components
		forceCommonAnnotations forceCommonLabels ignoreMissingComponents images kubeVersion labelIncludeTemplates
		labelWithoutSelector namePrefix nameSuffix namespace patches:patch replicas version`,
	"sync":      `automated:automated managedNamespaceMetadata:metadata retry:retry syncOptions`,
	"automated": `allowEmpty enabled prune selfHeal`,
	"retry":     `backoff:backoff limit refresh`,
	"backoff":   `duration factor maxDuration`,

	"set": `applyNestedSelectors generators:generator goTemplate goTemplateOptions ignoreApplicationDifferences
		preservedFields strategy syncPolicy:setSync template:template templatePatch`,
	"setSync":  `applicationsSync preserveResourcesOnDeletion`,
	"template": `metadata:metadata spec:application`,
	"generator": `clusterDecisionResource clusters:generatorSpec git:generatorSpec list:generatorSpec
		matrix:generatorSpec merge:generatorSpec plugin pullRequest scmProvider selector`,
	"generatorSpec": `directories:gitPath elements elementsYaml files:gitPath flatList generators:nested mergeKeys
		pathParamPrefix repoURL requeueAfterSeconds revision selector template:template values`,
	// The server keeps any key in a matrix or a merge that is inside another.
	"nested": `clusterDecisionResource clusters:generatorSpec git:generatorSpec list:generatorSpec matrix merge
		plugin pullRequest scmProvider selector`,
	"gitPath": `path exclude`,
}
