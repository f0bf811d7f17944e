package rules

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func serviceRules() builtin.Rules {
	return builtin.Rules{
		"core/v1.ServiceSpec": service,
		"core/v1.ServicePort": func(v *value) { // the range of node ports is each cluster's own setting
			namedPort(v)
			if target := v.Get("targetPort"); !target.IsZero() {
				portOrName(target)
			}
		},
		"core/v1.EndpointPort": namedPort,
		"core/v1.EndpointSubset": func(v *value) {
			if v.Get("notReadyAddresses").IsZero() {
				v.Get("addresses").Require("")
			}
		},
		"core/v1.EndpointAddress": func(v *value) {
			ipAddress(v.Get("ip"))
			dnsLabel.check(v.Get("hostname"))
		},
		"discovery/v1.EndpointSlice": endpointSlice,
	}
}

func endpointSlice(v *value) {
	kind, names := v.Get("addressType"), v.Get("ports").Each("name")
	kind.OneOf("IPv4", "IPv6", "FQDN")
	dnsLabel.check(names...)
	inspect.Unique(names)
	for _, addresses := range v.Get("endpoints").Each("addresses") {
		for _, address := range addresses.Items() {
			if kind.Is("IPv4", "IPv6") {
				ipAddress(address)
			}
		}
	}
}

func namedPort(port *value) {
	name := port.Get("name")
	dnsLabel.check(name)
	if port.Parent.Node.Len() > 1 && name.IsZero() {
		name.Missing("each of several ports needs one").Related = []*value{port.Parent}
	}
	positive(port.Get("port"), highestPort)
	qualifiedName.checkSet(port.Get("appProtocol"))
}

func service(spec *value) {
	checkLabels(spec.Get("selector"))
	servicePorts(spec)
	serviceAddresses(spec)
	serviceExposure(spec)
	distribution := spec.Get("trafficDistribution")
	distribution.OneOf("PreferClose", "PreferSameZone", "PreferSameNode")
	if distribution.Is("PreferSameZone", "PreferSameNode") {
		preferSameTrafficDistribution.require(distribution)
	}
	if spec.Get("sessionAffinity").Is("ClientIP") {
		spec.Get("sessionAffinityConfig", "clientIP", "timeoutSeconds").Between(1, 86400)
	}
}

func servicePorts(spec *value) {
	kind, address, ports := spec.Get("type"), spec.Get("clusterIP"), spec.Get("ports")
	if !address.Is("None") && !kind.Is("ExternalName") {
		ports.Require("").Because(kind, address)
	}
	inspect.Unique(ports.Each("name"))
	for _, key := range []string{"port", "nodePort"} {
		inspect.UniqueBy(ports.Each(key), "must be unique for its protocol", func(number *value) string {
			if number.IsZero() {
				return ""
			}
			return number.Text() + " " + protocolOf(number.Parent)
		})
	}
	for _, nodePort := range ports.Each("nodePort") {
		if kind.Is("", "ClusterIP") && !nodePort.IsZero() {
			nodePort.Forbid("for the type ClusterIP").Because(kind)
		}
	}
}

func serviceAddresses(spec *value) {
	kind, address := spec.Get("type"), spec.Get("clusterIP")
	switch {
	case kind.Is("ExternalName"):
		for _, key := range []string{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"} {
			if field := spec.Get(key); !field.IsZero() {
				field.Forbid("for the type ExternalName").Because(kind)
			}
		}
		if name := spec.Get("externalName"); name.Require("the type is ExternalName").Because(kind) == nil {
			dnsName.checkText(name, strings.TrimSuffix(name.Text(), "."))
		}
	case !address.Is("None"):
		ipAddress(address)
	case kind.Is("NodePort", "LoadBalancer"):
		address.Reject("must be an address for the type %s", kind.Text()).Because(kind)
	}
	if addresses := spec.Get("clusterIPs").Items(); len(addresses) > 0 && !addresses[0].Is(address.Text()) {
		addresses[0].Reject("must be the same as clusterIP").Because(address)
	}
	inspect.Unique(spec.Get("ipFamilies").Items())
	for _, external := range spec.Get("externalIPs").Items() {
		ipAddress(external)
	}
}

func serviceExposure(spec *value) {
	kind, ranges := spec.Get("type"), spec.Get("loadBalancerSourceRanges")
	for _, source := range ranges.Items() {
		cidr(source, strings.TrimSpace(source.Text()))
	}
	qualifiedName.checkSet(spec.Get("loadBalancerClass"))
	if !kind.Is("LoadBalancer") {
		const reason = "unless the type is LoadBalancer"
		spec.Get("loadBalancerClass").Forbid(reason).Because(kind)
		spec.Get("allocateLoadBalancerNodePorts").Forbid(reason).Because(kind)
		if !ranges.IsZero() {
			ranges.Forbid(reason).Because(kind)
		}
	}
	policy, external := spec.Get("externalTrafficPolicy"), spec.Get("externalIPs")
	if !policy.IsZero() && (kind.Is("ExternalName") || kind.Is("", "ClusterIP") && external.IsZero()) {
		policy.Forbid("for a Service that is not reachable from outside").Because(kind, external)
	}
	if port := spec.Get("healthCheckNodePort"); !port.IsZero() && (!kind.Is("LoadBalancer") || !policy.Is("Local")) {
		port.Forbid("unless the type is LoadBalancer and externalTrafficPolicy is Local").Because(kind, policy)
	}
}
