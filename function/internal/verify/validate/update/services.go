package update

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var serviceFields = []immutable{
	{"spec.type", staysHeadless},
	{"spec.clusterIP", keepsAddress},
	{"spec.clusterIPs", func(c change) bool { return keepsAddress(c) && (c.isEverExternal() || agree(c)) }},
	{"spec.ipFamilies", func(c change) bool { return c.isEverExternal() || addressOf(c.before) == "None" || agree(c) }},
	{"spec.loadBalancerClass", func(c change) bool { return !c.bothHave("type", "LoadBalancer") }},
	{"spec.healthCheckNodePort", func(c change) bool { return eitherIsUnset(c) || !c.needsHealthCheck() }},
}

func (c change) bothHave(key, text string) bool {
	return c.before.Get("spec", key).Text() == text && c.after.Get("spec", key).Text() == text
}

func (c change) isEverExternal() bool {
	return c.before.Get("spec", "type").Text() == "ExternalName" || c.after.Get("spec", "type").Text() == "ExternalName"
}

func (c change) needsHealthCheck() bool {
	return c.bothHave("type", "LoadBalancer") && c.bothHave("externalTrafficPolicy", "Local")
}

func addressOf(service *node.Node) string {
	var first *node.Node
	if addresses := service.Get("spec", "clusterIPs").Items(); len(addresses) > 0 {
		first = addresses[0]
	}
	return cmp.Or(service.Get("spec", "clusterIP"), first).Text()
}

// keepsAddress allows leaving the address to the server, and writing down the one that it chose.
func keepsAddress(c change) bool {
	old, now := addressOf(c.before), addressOf(c.after)
	return c.isEverExternal() || old == now || now == "" || old == "" && now != "None"
}

// staysHeadless is false if the server would keep clusterIP: None for a type that needs an address.
func staysHeadless(c change) bool {
	needsAddress := c.now.Text() == "NodePort" || c.now.Text() == "LoadBalancer"
	return !needsAddress || addressOf(c.before) != "None" || addressOf(c.after) != ""
}

// agree allows a second address or family to come or go.
func agree(c change) bool {
	shared := min(len(c.old.Items()), len(c.now.Items()))
	return slices.EqualFunc(c.old.Items()[:shared], c.now.Items()[:shared], node.Equal)
}
