package rules

import (
	"net/url"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

func webhookRules() builtin.Rules {
	configuration := func(v *value) { inspect.Unique(v.Get("webhooks").Each("name")) }
	return builtin.Rules{
		"admissionregistration/v1.MutatingWebhookConfiguration":   configuration,
		"admissionregistration/v1.ValidatingWebhookConfiguration": configuration,
		"admissionregistration/v1.MutatingWebhook":                webhook,
		"admissionregistration/v1.ValidatingWebhook":              webhook,
		"admissionregistration/v1.WebhookClientConfig":            webhookClient,
		"admissionregistration/v1.ServiceReference":               webhookService,
		"admissionregistration/v1.RuleWithOperations":             admissionRule,
		"admissionregistration/v1.NamedRuleWithOperations":        admissionRule,
		"admissionregistration/v1.MatchCondition":                 func(v *value) { qualifiedName.check(v.Get("name")) },
		"admissionregistration/v1.ValidatingAdmissionPolicySpec": func(v *value) {
			v.Get("matchConstraints", "resourceRules").Require("")
			if annotations := v.Get("auditAnnotations"); annotations.IsZero() {
				v.Get("validations").Require("there are no auditAnnotations").Because(annotations)
			}
		},
		"admissionregistration/v1.MutatingAdmissionPolicySpec": func(v *value) {
			v.Get("matchConstraints", "resourceRules").Require("")
			v.Get("reinvocationPolicy").Require("")
		},
		"admissionregistration/v1.Mutation": func(v *value) {
			v.AtMostOne("applyConfiguration", "jsonPatch")
			switch kind := v.Get("patchType"); kind.Text() {
			case "JSONPatch":
				v.Get("jsonPatch", "expression").Require("").Because(kind)
			case "ApplyConfiguration":
				v.Get("applyConfiguration", "expression").Require("").Because(kind)
			}
		},
		"admissionregistration/v1.ParamRef": func(v *value) {
			v.Get("parameterNotFoundAction").OneOf("Allow", "Deny")
			if selector := v.Get("selector"); !selector.IsSet() {
				v.Get("name").Require("there is no selector").Because(selector)
			}
		},
		"admissionregistration/v1.ValidatingAdmissionPolicyBindingSpec": func(v *value) {
			dnsName.check(v.Get("policyName"))
			inspect.Unique(v.Get("validationActions").Items())
		},
	}
}

func webhook(v *value) {
	name := v.Get("name")
	if dnsName.check(name); !name.IsZero() && strings.Count(name.Text(), ".") < 2 {
		name.Reject("must be a DNS name of at least three parts, such as check.example.com")
	}
	v.Get("sideEffects").OneOf("None", "NoneOnDryRun")
	v.Get("timeoutSeconds").Between(1, 30)
	inspect.Unique(v.Get("matchConditions").Each("name"))

	list := v.Get("admissionReviewVersions")
	versions := list.Items()
	dnsLabelFromLetter.checkSet(versions...)
	inspect.Unique(versions)
	if len(versions) > 0 && !slices.ContainsFunc(versions, func(version *value) bool { return version.Is("v1", "v1beta1") }) {
		versions[0].Reject("must be v1 or v1beta1, unless another item is").Because(list)
	}
}

func webhookClient(v *value) {
	v.ExactlyOne("service", "url")
	address := v.Get("url")
	if !address.IsSet() {
		return
	}
	// The URL may hold a password, so the message does not quote it.
	u, err := url.Parse(address.Text())
	if err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		address.RejectField("must be an https URL with no user, query or fragment")
	}
}

func webhookService(v *value) {
	v.Get("port").Between(1, highestPort)
	path := v.Get("path")
	if path.Is("", "/") {
		return
	}
	rest, absolute := strings.CutPrefix(path.Text(), "/")
	if !absolute {
		path.Reject("must start with '/'")
	}
	for segment := range strings.SplitSeq(strings.TrimSuffix(rest, "/"), "/") {
		if problem := dnsName.problem(segment); problem != "" {
			path.Reject("each segment %s", problem)
		}
	}
}

func admissionRule(v *value) {
	for _, key := range []string{"operations", "apiGroups", "apiVersions"} {
		standsAlone(v.Get(key), "*")
	}
	resources := v.Get("resources")
	standsAlone(resources, "*/*")
	for _, item := range append(resources.Items(), v.Get("apiVersions").Items()...) {
		item.Require("")
	}
	// Beside "*" there may be subresources. The server looks only at the last item that is none.
	var wildcard, last *value
	for _, item := range resources.Items() {
		if item.Is("*") {
			wildcard = item
		}
		if !strings.Contains(item.Text(), "/") {
			last = item
		}
	}
	if wildcard != nil && last != wildcard {
		last.Reject("is covered by '*' already").Because(wildcard)
	}
}

func standsAlone(list *value, wildcard string) {
	for _, item := range list.Items() {
		if item.Is(wildcard) && list.Node.Len() > 1 {
			item.Reject("must then be the only item").Because(list)
		}
	}
}
