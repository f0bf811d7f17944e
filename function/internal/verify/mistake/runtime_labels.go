package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// asksForRuntimeLabel reports whether a selector needs a label that no template shows.
func asksForRuntimeLabel(selector *node.Node) bool {
	return slices.ContainsFunc(object.RequiredLabels(selector).Keys(), isRuntimeLabel) ||
		slices.ContainsFunc(selector.Get("matchExpressions").Items(), func(e *node.Node) bool { return isRuntimeLabel(e.Get("key").Text()) })
}

// isRuntimeLabel reports whether a key is one that a controller gives to pods. Kubernetes keeps its
// domain for those, except for app.kubernetes.io.
func isRuntimeLabel(key string) bool {
	if domain, _, ok := strings.Cut(key, "/"); ok && strings.HasSuffix("."+domain, ".kubernetes.io") {
		return domain != "app.kubernetes.io"
	}
	switch key {
	case "job-name", "controller-uid", "controller-revision-hash", "pod-template-hash", "rollouts-pod-template-hash":
		return true
	}
	// Cilium adds its own, and takes a source before a key, as in k8s:app.
	return strings.HasPrefix(key, "io.kubernetes.") || strings.HasPrefix(key, "io.cilium.") || strings.Contains(key, ":")
}
