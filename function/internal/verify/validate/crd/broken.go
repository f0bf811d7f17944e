package crd

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// certainFault matches the compiler's errors that no newer library can mend, with the line that they quote.
var certainFault = regexp.MustCompile(
	`(?:<input>:\d+:\d+|^rule compile error): ` +
		`(Syntax error: .*|undefined field .*|cel expression must evaluate to a bool)(?:\n \| (.*))?`)

// noteBroken keeps the failure to compile one of the schema's rules, if every server would fail too.
func (r *ruleRun) noteBroken(s *schema, v *inspect.Value, failure string) {
	match := certainFault.FindStringSubmatch(failure)
	mayBeNewer := strings.Contains(failure, "undeclared reference")
	isUnfilled := strings.Contains(failure, "${") || strings.Contains(failure, "$(")
	if match == nil || mayBeNewer || isUnfilled || v.Key == "metadata" { // the server adds fields to metadata
		return
	}
	entries := s.source.Get("x-kubernetes-validations")
	quoted := collect.Find(entries.Items(), func(entry *node.Node) bool {
		return slices.Contains(strings.Split(strings.TrimSpace(entry.Get("rule").Text()), "\n"), match[2])
	})
	at := cmp.Or(quoted.Get("rule"), entries)
	if !slices.ContainsFunc(r.broken, func(f *inspect.Finding) bool { return f.At.Node == at }) {
		rule := inspect.New(inspect.Document{Root: at})
		r.broken = append(r.broken, &inspect.Finding{At: rule, Subject: inspect.BrokenRule, Problem: match[1]})
	}
}
