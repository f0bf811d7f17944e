package rules

import (
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func containerRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.Container": container,
		"core/v1.ContainerPort": func(v *value) {
			portName.check(v.Get("name"))
			positive(v.Get("containerPort"), highestPort)
			optionalPort(v.Get("hostPort"))
		},
		"core/v1.ContainerResizePolicy": func(v *value) {
			v.Get("resourceName").OneOf("cpu", "memory")
			v.Get("restartPolicy").OneOf("NotRequired", "RestartContainer")
		},
		"core/v1.VolumeMount": volumeMount,
	}
}

func container(v *value) {
	dnsLabel.check(v.Get("name"))
	restart := v.Get("restartPolicy")
	restart.OneOf("Always", "OnFailure", "Never")
	if isSidecar := v.Parent.Key == "initContainers" && restart.Is("Always"); restart.IsSet() && !isSidecar {
		containerRestartPolicy.require(restart)
	}
	inspect.Unique(v.Get("ports").Each("name"))
	inspect.Unique(v.Get("resizePolicy").Each("resourceName"))

	mounts := v.Get("volumeMounts")
	inspect.Unique(append(mounts.Each("mountPath"), v.Get("volumeDevices").Each("devicePath")...))
	privileged := v.Get("securityContext", "privileged")
	for _, propagation := range mounts.Each("mountPropagation") {
		if propagation.Is("Bidirectional") && !privileged.Node.Bool() {
			propagation.Reject("is only for privileged containers").Because(privileged)
		}
	}

	for _, key := range []string{"livenessProbe", "startupProbe"} {
		if threshold := v.Get(key, "successThreshold"); threshold.Int() > 1 {
			threshold.Reject("must be 1")
		}
	}
	v.Get("readinessProbe", "terminationGracePeriodSeconds").Forbid("in a readiness probe")
}

func volumeMount(v *value) {
	subPath, expression := v.Get("subPath"), v.Get("subPathExpr")
	relativePath(subPath)
	relativePath(expression)
	if !subPath.IsZero() && !expression.IsZero() {
		expression.Forbid("beside subPath").Because(subPath)
	}
	recursive, readOnly := v.Get("recursiveReadOnly"), v.Get("readOnly")
	recursive.OneOf("Disabled", "IfPossible", "Enabled")
	if recursive.Is("IfPossible", "Enabled") && !readOnly.Node.Bool() {
		recursive.Forbid("without readOnly: true").Because(readOnly)
	}
}
