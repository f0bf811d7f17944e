package report

import (
	"cmp"
	"slices"
	"strings"
)

// Masked is shown in place of a Secret's value.
const Masked = "(masked)"

// Redacted returns the results with each of some secret texts masked, and with no proposal that has one.
func (rs Results) Redacted(secrets []string) Results {
	if len(secrets) == 0 {
		return rs
	}
	var pairs []string
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, secret, Masked)
	}
	mask, redacted := strings.NewReplacer(pairs...).Replace, slices.Clone(rs)
	for i := range redacted {
		r := &redacted[i]
		r.Message, r.Field, r.Suggestion, r.Related = mask(r.Message), mask(r.Field), mask(r.Suggestion), slices.Clone(r.Related)
		for j := range r.Related {
			r.Related[j].Message = mask(r.Related[j].Message)
		}
		if slices.ContainsFunc(r.Proposals, func(p Proposal) bool { return mask(p.Current) != p.Current || mask(p.Proposed) != p.Proposed }) {
			r.Proposals = nil
		}
	}
	return redacted
}
