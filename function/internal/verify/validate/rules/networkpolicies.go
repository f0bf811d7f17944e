package rules

import (
	"net/netip"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func networkPolicyRules() builtin.Rules {
	return builtin.Rules{
		"networking/v1.NetworkPolicySpec": func(v *value) {
			if types := v.Get("policyTypes"); types.Node.Len() > 2 {
				types.Reject("must have at most 2 items")
			}
		},
		"networking/v1.NetworkPolicyPort": policyPort,
		"networking/v1.NetworkPolicyPeer": func(v *value) {
			if v.Get("podSelector").IsSet() && v.Get("namespaceSelector").IsSet() { // the only pair that may stand together
				v.Get("ipBlock").Forbid("beside a selector")
			} else {
				v.ExactlyOne("podSelector", "namespaceSelector", "ipBlock")
			}
		},
		"networking/v1.IPBlock": ipBlock,
	}
}

func policyPort(v *value) {
	port, end := v.Get("port"), v.Get("endPort")
	if port.IsSet() {
		portOrName(port)
	}
	switch {
	case !port.IsSet() || port.IsString():
		end.Forbid("unless port is a number").Because(port)
	case end.IsSet() && end.Int() < port.Int():
		end.Reject("must be at least port").Because(port)
	default:
		end.Between(1, highestPort)
	}
}

func ipBlock(v *value) {
	block := v.Get("cidr")
	if !block.IsZero() {
		cidr(block, block.Text())
	}
	outer, err := netip.ParsePrefix(block.Text())
	for _, except := range v.Get("except").Items() {
		cidr(except, except.Text())
		inner, innerErr := netip.ParsePrefix(except.Text())
		if err == nil && innerErr == nil && (!outer.Contains(inner.Addr()) || inner.Bits() <= outer.Bits()) {
			except.Reject("must be a smaller range within cidr").Because(block)
		}
	}
}
