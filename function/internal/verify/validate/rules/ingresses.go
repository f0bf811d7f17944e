package rules

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func ingressRules() builtin.Rules {
	return builtin.Rules{
		"networking/v1.Ingress": ingress,
		"networking/v1.IngressRule": func(v *value) {
			host := v.Get("host")
			if _, err := netip.ParseAddr(host.Text()); err == nil {
				host.Reject("must be a DNS name, not an IP address")
			} else if !host.IsZero() {
				ingressHost(host)
			}
		},
		"networking/v1.IngressTLS": func(v *value) {
			for _, host := range v.Get("hosts").Items() {
				ingressHost(host)
			}
			dnsName.check(v.Get("secretName"))
		},
		"networking/v1.HTTPIngressPath":       ingressPath,
		"networking/v1.IngressBackend":        func(v *value) { v.ExactlyOne("service", "resource") },
		"networking/v1.IngressServiceBackend": serviceBackend,
		"networking/v1.IngressClassSpec":      func(v *value) { domainPrefixedPath(v.Get("controller")) },
	}
}

func ingress(v *value) {
	spec := v.Get("spec")
	if backend := spec.Get("defaultBackend"); !backend.IsSet() {
		spec.Get("rules").Require("there is no defaultBackend").Because(backend)
	}
	class, annotation := spec.Get("ingressClassName"), v.Get("metadata", "annotations", "kubernetes.io/ingress.class")
	dnsName.checkSet(class)
	if class.IsSet() && annotation.IsSet() && !annotation.Is(class.Text()) {
		annotation.Reject("must be the same as spec.ingressClassName").Because(class)
	}
}

func ingressHost(host *value) {
	if strings.Contains(host.Text(), "*") {
		wildcardName.check(host)
	} else {
		dnsName.checkText(host, host.Text())
	}
}

func ingressPath(v *value) {
	kind, path := v.Get("pathType"), v.Get("path")
	literal := kind.Is("Exact", "Prefix")
	holds := func(part string) bool { return strings.Contains(path.Text()+"/", part) }
	switch {
	case !strings.HasPrefix(path.Text(), "/") && (literal || !path.IsZero()):
		path.Reject("must start with '/'").Because(kind)
	case literal && (strings.Contains(path.Text(), "//") || slices.ContainsFunc([]string{"/./", "/../", "%2f", "%2F"}, holds)):
		path.Reject("must have no empty, '.' or '..' segment, and no %%2F").Because(kind)
	}
}

func serviceBackend(v *value) {
	serviceName(v.Get("name"))
	name, number := v.Get("port", "name"), v.Get("port", "number")
	portName.check(name)
	if name.IsZero() {
		positive(number, highestPort)
	} else if !number.IsZero() {
		number.Forbid("beside name").Because(name)
	}
}
