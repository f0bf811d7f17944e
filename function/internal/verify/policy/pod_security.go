package policy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	standards "k8s.io/pod-security-admission/policy"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const securityLabelPrefix = "pod-security.kubernetes.io/"

// templatePaths lead from each kind that runs Pods to their metadata and spec.
var templatePaths = map[groupKind][]string{
	podKind:                       {},
	{"", "ReplicationController"}: {"spec", "template"},
	{"apps", "Deployment"}:        {"spec", "template"},
	{"apps", "DaemonSet"}:         {"spec", "template"},
	{"apps", "ReplicaSet"}:        {"spec", "template"},
	{"apps", "StatefulSet"}:       {"spec", "template"},
	{"batch", "Job"}:              {"spec", "template"},
	{"batch", "CronJob"}:          {"spec", "jobTemplate", "spec", "template"},
}

var evaluator = sync.OnceValue(func() standards.Evaluator {
	checks, err := standards.NewEvaluator(standards.DefaultChecks(), nil)
	if err != nil {
		panic(err)
	}
	return checks
})

// podSecurity applies the labels of a resource's Namespace, or checks them if it is one.
func (c *Cluster) podSecurity(req *request) (violations []Violation) {
	if kindOf(req.id) == namespaceKind {
		return invalidLabels(req)
	}
	path, runsPods := templatePaths[kindOf(req.id)]
	if !runsPods {
		return nil
	}
	labels := req.namespaceObject().Get("metadata", "labels")
	levels, isValid := readLevels(labels)
	pods := &request{id: resource.ID{GVK: schema.ParseGVK("v1", "Pod")}, plural: "pods", scope: namespacedScope}
	if !isValid || c.mayMutate(pods) {
		return nil
	}
	var reported []string
	for _, label := range []string{api.EnforceLevelLabel, api.WarnLevelLabel} {
		level := levels.Enforce
		if label == api.WarnLevelLabel {
			level = levels.Warn
		}
		if labels.Get(label) == nil || level.Level == api.LevelPrivileged {
			continue
		}
		if release := api.MajorMinorVersion(1, c.release); release.Older(level.Version) {
			level.Version = release
		}
		template := inspect.New(inspect.Document{Root: req.object()}).Get(path...)
		if isUndecided(template.Node) {
			return nil
		}
		for i, result := range checkPod(level, template.Node) {
			if result.Allowed || slices.Contains(reported, result.ForbiddenReason) {
				continue
			}
			reported = append(reported, result.ForbiddenReason)
			violations = append(violations, Violation{
				Finding: req.finding(fmt.Sprint(label, i), podCause(level, template, i, result), nil),
				Message: fmt.Sprintf("the Pod Security level %s forbids %s (%s)",
					level.Level, result.ForbiddenReason, result.ForbiddenDetail),
				Rule:   "Namespace " + req.namespace,
				RuleAt: labels.Get(label).Origin(),
				Warns:  label == api.WarnLevelLabel,
				OfPods: len(path) > 0,
			})
		}
	}
	return violations
}

// readLevels reports false if the labels are not valid, or not known.
func readLevels(labels *node.Node) (api.Policy, bool) {
	texts := map[string]string{}
	for key, value := range labels.Fields() {
		texts[key.Text()] = value.Text()
	}
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	levels, faults := api.PolicyToEvaluate(texts, api.Policy{Enforce: open, Audit: open, Warn: open})
	return levels, len(faults) == 0
}

// invalidLabels returns the Pod Security labels for which the server refuses a Namespace.
func invalidLabels(req *request) (violations []Violation) {
	for label := range inspect.New(inspect.Document{Root: req.object()}).Get("metadata", "labels").Fields() {
		if _, isValid := readLevels(mapOf(label.Key, label.Text())); isValid || isUnknown(label.Node) {
			continue
		}
		allowed := "privileged, baseline or restricted"
		if strings.HasSuffix(label.Key, "-version") {
			allowed = "latest, or a version such as v1.31"
		}
		message := fmt.Sprintf("the label %s must be %s", label.Key, allowed)
		violations = append(violations, Violation{Finding: req.finding(message, label, nil), Message: message})
	}
	return violations
}

// checkPod returns the result of each check of a level, or nil if the template does not decode.
func checkPod(level api.LevelVersion, template *node.Node) []standards.CheckResult {
	var pod corev1.PodTemplateSpec
	if template == nil || json.Unmarshal(node.AppendJSON(nil, knownPart(nil, template)), &pod) != nil {
		return nil
	}
	return evaluator().EvaluatePod(level, &pod.ObjectMeta, &pod.Spec)
}

// knownPart leaves out what is unknown, but for names.
func knownPart(_, n *node.Node) *node.Node {
	if n.Kind() == node.List {
		n = n.WithChildren(slices.DeleteFunc(slices.Clone(n.Items()), isUnknown))
	}
	for key, value := range n.Fields() {
		if isUnknown(value) && key.Text() != "name" {
			n = n.Without(key.Text())
		}
	}
	return n.EditChildren(knownPart)
}

// isUndecided reports whether a Pod may meet a requirement by a setting that is unknown.
func isUndecided(template *node.Node) bool {
	return template.Contains(func(n *node.Node) bool {
		return holdsUnknown(n.Get("securityContext")) || holdsUnknown(n.Get("os")) || isUnknown(n.Get("hostUsers"))
	})
}

var requiredSetting = pattern.Lazy(`securityContext\.(\w+)`)

// podCause finds the field that fails a check, which names none. It is the innermost one without
// which the check has less to say.
func podCause(level api.LevelVersion, template *inspect.Value, check int, result standards.CheckResult) *inspect.Value {
	triesLeft := 200
	helps := func(v *inspect.Value) bool {
		if triesLeft--; triesLeft < 0 || v.Key == "name" {
			return false
		}
		after := checkPod(level, without(v, template))
		return after != nil && len(after[check].ForbiddenDetail) < len(result.ForbiddenDetail)
	}
	at := template
	for {
		parts := append(at.Items(), slices.Collect(at.Fields())...)
		index := slices.IndexFunc(parts, helps)
		if index < 0 {
			break
		}
		at = parts[index]
	}
	isContainer := at.IsItem() && at.Node.Get("image") != nil
	if setting := requiredSetting().FindStringSubmatch(result.ForbiddenDetail); setting != nil && isContainer {
		return at.Get("securityContext", setting[1])
	}
	return at
}

// without returns the tree of top without a value in it.
func without(v, top *inspect.Value) *node.Node {
	edited := v.Parent.Node
	if v.IsItem() {
		edited = edited.WithChildren(slices.Delete(slices.Clone(edited.Items()), v.Index, v.Index+1))
	} else {
		edited = edited.Without(v.Key)
	}
	for v = v.Parent; v != top; v = v.Parent {
		if v.IsItem() {
			items := slices.Clone(v.Parent.Node.Items())
			items[v.Index] = edited
			edited = v.Parent.Node.WithChildren(items)
		} else {
			edited = v.Parent.Node.With(v.Key, edited)
		}
	}
	return edited
}
