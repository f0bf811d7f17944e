package rules

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func extensionRules() builtin.Rules {
	return builtin.Rules{
		"apiextensions/v1.CustomResourceDefinition": definition,
		"apiextensions/v1.CustomResourceDefinitionNames": func(v *value) {
			dnsLabelFromLetter.check(append(v.Get("shortNames").Items(), v.Get("plural"), v.Get("singular"))...)
			dnsLabelFromLetter.check(v.Get("categories").Items()...)
		},
		"apiextensions/v1.CustomResourceDefinitionVersion": func(v *value) {
			dnsLabelFromLetter.check(v.Get("name"))
			v.Get("schema", "openAPIV3Schema").Require("")
		},
		"apiextensions/v1.CustomResourceColumnDefinition": func(v *value) {
			v.Get("type").OneOf("boolean", "date", "integer", "number", "string")
			if path := v.Get("jsonPath"); !path.IsZero() && !strings.HasPrefix(path.Text(), ".") {
				path.Reject("must start with '.'")
			}
		},
		"apiextensions/v1.CustomResourceConversion": conversion,
		"apiextensions/v1.WebhookClientConfig":      webhookClient,
		"apiextensions/v1.ServiceReference":         webhookService,
		"apiregistration/v1.APIService":             apiService,
	}
}

func definition(v *value) {
	spec := v.Get("spec")
	group, versions := spec.Get("group"), spec.Get("versions")
	nameIsMadeOf(v, spec.Get("names", "plural"), group)
	if dnsName.check(group); !group.IsZero() && !strings.Contains(group.Text(), ".") {
		group.Reject("must be a DNS name with at least one dot")
	}
	spec.Get("scope").OneOf("Cluster", "Namespaced")
	if preserve := spec.Get("preserveUnknownFields"); preserve.Node.Bool() {
		preserve.Reject("must be false").Suggestion = "set x-kubernetes-preserve-unknown-fields in the schema instead"
	}
	inspect.Unique(versions.Each("name"))
	stored, flags := 0, versions.Each("storage")
	for _, flag := range flags {
		if flag.Node.Bool() {
			stored++
		}
	}
	if stored != 1 && !versions.IsZero() {
		versions.Reject("must have exactly one version with storage: true").Because(flags...)
	}
}

func conversion(v *value) {
	strategy, client := v.Get("strategy"), v.Get("webhook", "clientConfig")
	strategy.OneOf("None", "Webhook")
	if strategy.Is("Webhook") {
		client.Require("the strategy is Webhook").Because(strategy)
		v.Get("webhook", "conversionReviewVersions").Require("the strategy is Webhook").Because(strategy)
	} else if strategy.Is("None") {
		client.Forbid("with the strategy None").Because(strategy)
	}
}

func apiService(v *value) {
	spec := v.Get("spec")
	nameIsMadeOf(v, spec.Get("version"), spec.Get("group"))
	positive(spec.Get("groupPriorityMinimum"), 20000)
	positive(spec.Get("versionPriority"), 1000)
	spec.Get("service", "port").Between(1, highestPort)
	if insecure, bundle := spec.Get("insecureSkipTLSVerify"), spec.Get("caBundle"); insecure.Node.Bool() && !bundle.IsZero() {
		insecure.Forbid("beside caBundle").Because(bundle)
	}
}

func nameIsMadeOf(resource, first, second *value) {
	name, wanted := resource.Get("metadata", "name"), first.Text()+"."+second.Text()
	if !first.IsZero() && !second.IsZero() && !name.Is(wanted) {
		name.Reject("must be its %s, a dot and its %s", first.Key, second.Key).Because(first, second).Proposed = wanted
	}
}
