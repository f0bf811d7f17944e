package rules

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func podRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.Pod": func(v *value) {
			mountsNameVolumes(v)
			podAnnotations(v)
			for _, container := range containersOf(v.Get("spec")) {
				if image := container.Get("image"); image.Text() != strings.TrimSpace(image.Text()) {
					image.Reject("must not start or end with a space")
				}
			}
		},
		"core/v1.PodTemplateSpec": func(v *value) {
			checkLabels(v.Get("metadata", "labels"))
			checkAnnotations(v.Get("metadata", "annotations"))
			podAnnotations(v)
			mountsNameVolumes(v)
		},
		"core/v1.PodSpec":      podSpec,
		"core/v1.PodDNSConfig": dnsConfig,
		"core/v1.HostAlias": func(v *value) {
			ipAddress(v.Get("ip"))
			dnsName.checkSet(v.Get("hostnames").Items()...)
		},
		"core/v1.PodOS":             func(v *value) { v.Get("name").OneOf("linux", "windows") },
		"core/v1.PodReadinessGate":  func(v *value) { qualifiedName.check(v.Get("conditionType")) },
		"core/v1.PodSchedulingGate": func(v *value) { qualifiedName.check(v.Get("name")) },
		"core/v1.PodResourceClaim": func(v *value) {
			dnsLabel.check(v.Get("name"))
			v.ExactlyOne("resourceClaimName", "resourceClaimTemplateName")
			dnsName.checkSet(v.Get("resourceClaimName"), v.Get("resourceClaimTemplateName"))
		},
	}
}

func containersOf(spec *value) []*value {
	return append(spec.Get("containers").Items(), spec.Get("initContainers").Items()...)
}

func podSpec(spec *value) {
	inspect.Unique(append(spec.Get("containers").Each("name"), spec.Get("initContainers").Each("name")...))
	inspect.Unique(spec.Get("volumes").Each("name"))
	inspect.Unique(spec.Get("resourceClaims").Each("name"))
	inspect.Unique(spec.Get("schedulingGates").Each("name"))
	inspect.UniqueBy(spec.Get("topologySpreadConstraints").Items(),
		"repeats the topologyKey and whenUnsatisfiable of an earlier item", joined("topologyKey", "whenUnsatisfiable"))

	checkLabels(spec.Get("nodeSelector"))
	account := spec.Get("serviceAccountName")
	if account.IsZero() {
		account = spec.Get("serviceAccount")
	}
	dnsName.check(account, spec.Get("nodeName"), spec.Get("priorityClassName"))
	dnsName.checkSet(spec.Get("runtimeClassName"))
	dnsLabel.check(spec.Get("hostname"), spec.Get("subdomain"))
	spec.Get("activeDeadlineSeconds").Between(1, math.MaxInt32)

	if policy := spec.Get("dnsPolicy"); policy.Is("None") {
		spec.Get("dnsConfig", "nameservers").Require("dnsPolicy is None").Because(policy)
	}
	if ephemeral := spec.Get("ephemeralContainers"); !ephemeral.IsZero() {
		ephemeral.Forbid("until a pod is running")
	}
	if share, host := spec.Get("shareProcessNamespace"), spec.Get("hostPID"); share.Node.Bool() && host.Node.Bool() {
		share.Forbid("beside hostPID").Because(host)
	}
	hostPorts(spec)
	sleepsWithinGracePeriod(spec)
	for _, container := range spec.Get("initContainers").Items() {
		if policy := container.Get("restartPolicy"); !policy.Is("Always") {
			for _, key := range []string{"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"} {
				container.Get(key).Forbid("in an init container without restartPolicy: Always").Because(policy)
			}
		}
	}
}

func hostPorts(spec *value) {
	hostNetwork := spec.Get("hostNetwork")
	var taken []*value
	for _, ports := range spec.Get("containers").Each("ports") {
		for _, port := range ports.Items() {
			host, inner := port.Get("hostPort"), port.Get("containerPort")
			if host.IsZero() {
				continue
			}
			taken = append(taken, host)
			if hostNetwork.Node.Bool() && host.Int() != inner.Int() {
				host.Reject("must equal containerPort, since hostNetwork is on").Because(inner, hostNetwork)
			}
		}
	}
	inspect.UniqueBy(taken, "must be unique in the pod", func(host *value) string {
		return host.Text() + " " + protocolOf(host.Parent) + " " + host.Parent.Get("hostIP").Text()
	})
}

func protocolOf(port *value) string { return cmp.Or(port.Get("protocol").Text(), "TCP") }

// mountsNameVolumes takes a pod or a template. The claims of a StatefulSet count as volumes too.
func mountsNameVolumes(pod *value) {
	lists := []*value{pod.Get("spec", "volumes"), cmp.Or(pod.Parent, pod).Get("volumeClaimTemplates")}
	volumes, claims := declaredNames(lists[0], "name"), declaredNames(lists[1], "metadata", "name")
	if volumes.known[""] || claims.known[""] { // one without a name is reported already
		return
	}
	const mostToCompare = 100 // keeps the search for a likely name linear
	for _, container := range containersOf(pod.Get("spec")) {
		for _, name := range append(container.Get("volumeMounts").Each("name"), container.Get("volumeDevices").Each("name")...) {
			if name.IsZero() || volumes.mayHave(name.Text()) || claims.mayHave(name.Text()) {
				continue
			}
			finding := name.Reject("must name one of the pod's volumes")
			if finding.Related = lists; len(volumes.known)+len(claims.known) <= mostToCompare {
				candidates := slices.AppendSeq(slices.Collect(maps.Keys(volumes.known)), maps.Keys(claims.known))
				slices.Sort(candidates)
				finding.Proposed = report.Nearest(name.Text(), candidates)
			}
		}
	}
}

func podAnnotations(pod *value) {
	containers := pod.Get("spec", "containers")
	regular, initial := declaredNames(containers, "name"), declaredNames(pod.Get("spec", "initContainers"), "name")
	for annotation := range pod.Get("metadata", "annotations").Fields() {
		name, ok := strings.CutPrefix(annotation.Key, "container.apparmor.security.beta.kubernetes.io/")
		if !ok {
			continue
		}
		if !regular.mayHave(name) && !initial.mayHave(name) {
			annotation.RejectField("has a key that must end in the name of a container").Because(containers)
		}
		if !annotation.Is("", "runtime/default", "unconfined") && !strings.HasPrefix(annotation.Text(), "localhost/") {
			annotation.Reject("must be runtime/default, unconfined or localhost/PROFILE")
		}
	}
}

func dnsConfig(v *value) {
	const mostServers, mostSearches = 3, 32
	servers, searches := v.Get("nameservers"), v.Get("searches")
	for _, server := range servers.Items() {
		ipAddress(server)
	}
	for _, search := range searches.Items() {
		domain := strings.TrimSuffix(search.Text(), ".")
		if !search.Is(".") {
			searchDomain.checkText(search, domain)
		}
		if !dnsName.allows(domain) {
			relaxedDNSSearchValidation.require(search)
		}
	}
	if servers.Node.Len() > mostServers {
		servers.Reject("must have at most %d items", mostServers)
	}
	if searches.Node.Len() > mostSearches {
		searches.Reject("must have at most %d items", mostSearches)
	}
	for _, name := range v.Get("options").Each("name") {
		name.Require("")
	}
}
