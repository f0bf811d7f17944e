package rules

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// format is a kind of string. apimachinery decides what is valid, but its messages quote regular
// expressions, so the words are ours.
type format struct {
	problems    func(string) []string
	longest     int
	description string
}

var (
	dnsLabel = format{validation.IsDNS1123Label, 63,
		"lower-case letters, digits and '-', with a letter or digit at each end"}
	dnsLabelFromLetter = format{validation.IsDNS1035Label, 63,
		"lower-case letters, digits and '-', with a letter first and no '-' last"}
	dnsName = format{validation.IsDNS1123Subdomain, 253,
		"lower-case letters, digits, '-' and '.', with a letter or digit at each end"}
	wildcardName = format{validation.IsWildcardDNS1123Subdomain, 253,
		"a DNS name after \"*.\", with no other wildcard"}
	searchDomain = format{validation.IsDNS1123SubdomainWithUnderscore, 253,
		"lower-case letters, digits, '-', '_' and '.'"}
	labelValue = format{validation.IsValidLabelValue, 63,
		"letters, digits, '-', '_' and '.', with a letter or digit at each end"}
	qualifiedName = format{validation.IsQualifiedName, math.MaxInt,
		"up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS name and '/'"}
	anyCaseQualifiedName = format{isAnyCaseQualifiedName, math.MaxInt, qualifiedName.description}
	portName             = format{validation.IsValidPortName, 15,
		"a port's name: lower-case letters, digits and single inner '-', with at least one letter"}
	dataKey = format{validation.IsConfigMapKey, 253,
		"letters, digits, '-', '_' and '.', and neither '.' nor start with '..'"}
	envName      = format{validation.IsRelaxedEnvVarName, math.MaxInt, "printable ASCII characters other than '='"}
	plainEnvName = format{validation.IsEnvVarName, math.MaxInt,
		"letters, digits, '-', '_' and '.', with no digit first"}
	headerName  = format{validation.IsHTTPHeaderName, math.MaxInt, "letters, digits and '-'"}
	pathSegment = format{isPathSegment, math.MaxInt, "free of '/' and '%', and neither '.' nor '..'"}
)

func isAnyCaseQualifiedName(text string) []string {
	return validation.IsQualifiedName(strings.ToLower(text))
}

func isPathSegment(text string) []string {
	if text == "." || text == ".." || strings.ContainsAny(text, "/%") {
		return []string{"not a path segment"}
	}
	return nil
}

func (f format) allows(text string) bool { return len(f.problems(text)) == 0 }

// problem says what is wrong with a text, or is empty.
func (f format) problem(text string) string {
	switch {
	case f.allows(text):
		return ""
	case len(text) > f.longest:
		return "must have at most " + strconv.Itoa(f.longest) + " characters"
	}
	return "must be " + f.description
}

// check checks values that are not empty.
func (f format) check(values ...*value) {
	for _, v := range values {
		if v.Text() != "" {
			f.checkText(v, v.Text())
		}
	}
}

// checkSet checks values that the server checks even when they are empty, such as a list's items.
func (f format) checkSet(values ...*value) {
	for _, v := range values {
		if v.IsSet() || v.IsItem() {
			f.checkText(v, v.Text())
		}
	}
}

// checkText checks a text that the server derives from a value.
func (f format) checkText(v *value, text string) {
	if problem := f.problem(text); problem != "" {
		v.Reject("%s", problem)
	}
}

// checkPrefix checks a name that may end in '-', since more may be added to it.
func (f format) checkPrefix(v *value) {
	if name := v.Text(); len(name) > 1 && strings.HasSuffix(name, "-") {
		f.checkText(v, name[:len(name)-2]+"a")
	} else {
		f.check(v)
	}
}

// checkKey checks the key of a field.
func (f format) checkKey(field *value) {
	if problem := f.problem(field.Key); problem != "" {
		field.RejectField("has a key that %s", problem)
	}
}

const highestPort = 65535

// optionalPort checks a port for which 0 means none.
func optionalPort(v *value) {
	if !v.IsZero() {
		v.Between(1, highestPort)
	}
}

// portOrName checks a port that has no default, and may be given by name.
func portOrName(v *value) {
	if !v.IsString() {
		positive(v, highestPort)
	} else if _, err := strconv.ParseUint(v.Text(), 10, 16); err == nil {
		v.Reject("a port's name needs a letter").Suggestion = "write it without quotes"
	} else {
		portName.checkSet(v)
	}
}

func ipAddress(v *value) {
	isValid := func(strictly bool) bool {
		return len(validation.IsValidIPForLegacyField(nil, v.Text(), strictly, nil)) == 0
	}
	switch {
	case v.Text() == "" && !v.IsItem():
	case !isValid(false):
		v.Reject("must be an IP address")
	case strictIPCIDRValidation.isOn(v) && !isValid(true):
		v.Reject("must have no leading zeros, and not be an IPv4 address in IPv6 form")
	}
}

func cidr(v *value, text string) {
	isValid := func(strictly bool) bool {
		return len(validation.IsValidCIDRForLegacyField(nil, text, strictly, nil)) == 0
	}
	switch {
	case !isValid(false):
		v.Reject("must be a range of addresses such as 10.0.0.0/16")
	case strictIPCIDRValidation.isOn(v) && !isValid(true):
		v.Reject("must start at the first address of its range, with no leading zeros")
	}
}

func domainPrefixedPath(v *value) {
	if v.Text() != "" && len(validation.IsDomainPrefixedPath(nil, v.Text())) > 0 {
		v.Reject("must be a DNS name and a path, such as example.com/controller")
	}
}

func noParentSteps(v *value) {
	if slices.Contains(strings.Split(v.Text(), "/"), "..") {
		v.Reject("must not contain '..'")
	}
}

func relativePath(v *value) {
	if noParentSteps(v); path.IsAbs(v.Text()) {
		v.Reject("must be a relative path")
	}
}

// countOrPercent checks a value such as maxSurge, and returns its number.
func countOrPercent(v *value) int64 {
	if !v.IsString() {
		v.AtLeast(0)
		return v.Int()
	}
	if len(validation.IsValidPercent(v.Text())) > 0 {
		finding := v.Reject("must be a number or a percentage such as 25%%")
		if _, err := strconv.Atoi(v.Text()); err == nil {
			finding.Suggestion = "write it without quotes"
		}
		return -1
	}
	percent, _ := strconv.ParseInt(strings.TrimSuffix(v.Text(), "%"), 10, 64)
	return percent
}

// countOrShare is countOrPercent for a part of a whole.
func countOrShare(v *value) int64 {
	number := countOrPercent(v)
	if v.IsString() && number > 100 {
		v.Reject("must be at most 100%%")
	}
	return number
}

// joined is an identity for inspect.UniqueBy, made of some fields of a map.
func joined(keys ...string) func(*value) string {
	return func(v *value) string {
		var id strings.Builder
		for _, key := range keys {
			id.WriteString(v.Get(key).Text() + "\x00")
		}
		return id.String()
	}
}
