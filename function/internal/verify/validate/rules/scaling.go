package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func scalingRules() builtin.Rules {
	return builtin.Rules{
		"autoscaling/v1.HorizontalPodAutoscalerSpec": func(v *value) {
			autoscaler(v)
			v.Get("targetCPUUtilizationPercentage").AtLeast(1)
		},
		"autoscaling/v2.HorizontalPodAutoscalerSpec":   autoscaler,
		"autoscaling/v2.MetricSpec":                    metric,
		"autoscaling/v2.MetricTarget":                  metricTarget,
		"autoscaling/v2.MetricIdentifier":              metricIdentifier,
		"autoscaling/v2.ResourceMetricSource":          targetWithOneOf("averageUtilization", "averageValue"),
		"autoscaling/v2.ContainerResourceMetricSource": targetWithOneOf("averageUtilization", "averageValue"),
		"autoscaling/v2.ExternalMetricSource":          targetWithOneOf("value", "averageValue"),
		"autoscaling/v2.PodsMetricSource":              targetWithOneOf("averageValue"),
		"autoscaling/v2.HPAScalingRules": func(v *value) {
			v.Get("stabilizationWindowSeconds").Between(0, 3600)
			v.Get("selectPolicy").OneOf("Max", "Min", "Disabled")
			if policies := v.Get("policies"); policies.IsSet() { // only an absent list gets the default
				policies.Require("")
			}
		},
		"autoscaling/v2.HPAScalingPolicy": func(v *value) {
			v.Get("type").OneOf("Pods", "Percent")
			positive(v.Get("value"), math.MaxInt64)
			positive(v.Get("periodSeconds"), 1800)
		},
		"policy/v1.PodDisruptionBudgetSpec": func(v *value) {
			v.AtMostOne("minAvailable", "maxUnavailable")
			countOrShare(v.Get("minAvailable"))
			countOrShare(v.Get("maxUnavailable"))
		},
	}
}

func autoscaler(spec *value) {
	least, most := spec.Get("minReplicas"), spec.Get("maxReplicas")
	needsNoPod := func(metric *value) bool { return metric.Get("type").Is("Object", "External") }
	if least.Is("0") && slices.ContainsFunc(spec.Get("metrics").Items(), needsNoPod) {
		hpaScaleToZero.require(least)
	} else {
		least.AtLeast(1)
	}
	positive(most, math.MaxInt64)
	if most.Int() < least.Int() {
		most.Reject("must be at least minReplicas").Because(least)
	}
	kind, version := spec.Get("scaleTargetRef", "kind"), spec.Get("scaleTargetRef", "apiVersion")
	pathSegment.check(kind, spec.Get("scaleTargetRef", "name"))
	if scaleTargetNeedsGroup.isOn(spec) && !kind.Is("ReplicationController") &&
		strings.Count(version.Text(), "/") != 1 {
		version.Reject("must be a group and a version, such as apps/v1").Because(kind)
	}
}

func metric(v *value) {
	kind := v.Get("type")
	v.AtMostOne("containerResource", "external", "object", "pods", "resource")
	if kind.OneOf("ContainerResource", "External", "Object", "Pods", "Resource") == nil && !kind.IsZero() {
		v.Get(strings.ToLower(kind.Text()[:1]) + kind.Text()[1:]).Require("the type is " + kind.Text()).Because(kind)
	}
}

func metricIdentifier(v *value) {
	v.Get("selector").Waive() // only the controller reads it
	pathSegment.check(v.Get("name"))
}

func metricTarget(v *value) {
	v.Get("type").OneOf("AverageValue", "Utilization", "Value")
	v.Get("averageUtilization").AtLeast(1)
	for _, target := range []*value{v.Get("value"), v.Get("averageValue")} {
		if amount, ok := target.Quantity(); ok && amount <= 0 {
			target.Reject("must be more than 0")
		}
	}
}

func targetWithOneOf(keys ...string) func(*value) {
	return func(source *value) { source.Get("target").ExactlyOne(keys...) }
}
