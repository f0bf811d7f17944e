package validate

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// mostResults is how many findings of one resource are spelt out. Placing one may take a pass
// over the resource, so without a limit the work would be quadratic.
const mostResults = 50

func (v *Validator) results(r *resource.Resource, check inspector) report.Results {
	findings := check(v.document(r))
	if len(findings) == 0 {
		return nil
	}
	if findings[0].Subject == inspect.TooCostly {
		return tooCostly(r)
	}
	inspectEarlier := func(doc inspect.Document) []*inspect.Finding {
		doc.Release = int(v.Version)
		return check(doc)
	}
	history := newHistory(r, inspectEarlier, findings)
	results := make(report.Results, min(len(findings), mostResults))
	for i := range results {
		if f := findings[i]; f.Subject == inspect.BrokenRule {
			results[i] = *report.Errorf(report.ResourceRejected, f.At.Node.Origin(),
				"a cluster would reject the CRD of %s: a rule does not compile: %s", r.ID().Kind, f.Problem)
		} else {
			results[i] = *resultOf(r, f, history.blame(f))
		}
		results[i].Severity = v.Severity
		if findings[i].MayBeNewer {
			v.Version.doubt(&results[i])
		}
	}
	if more := len(findings) - len(results); more > 0 {
		results[len(results)-1].Notef(report.Place{}, "it has %s more", report.Count(more, "problem"))
	}
	return r.Secrets.Redact(results)
}

func (v *Validator) document(r *resource.Resource) inspect.Document {
	return inspect.Document{Root: r.Root(), Literal: r.Literal, Release: int(v.Version)}
}

func tooCostly(r *resource.Resource) report.Results {
	result := report.Errorf(report.LimitExceeded, r.At(), "checking %s against its CRD takes too much work", r).
		Suggestf("look in the CRD for defaults within defaults, a huge enum or pattern, or a slow CEL rule")
	return report.Results{*result.About(r.Ref(), "")}
}

func resultOf(r *resource.Resource, final *inspect.Finding, b blame) *report.Result {
	f, path := b.finding, pathOf(final.At)
	shown := mayShow(f.At.Node, path) && !final.At.Node.IsSecret()
	if shown || !final.At.Node.IsScalar() { // else the value itself might identify its item
		path = fieldpath.Identified(path, final.At.Root().Node)
	}
	subject := cmp.Or(path.String(), "it")
	if f.Subject == inspect.WrongValue && f.At.Node.IsScalar() && shown {
		subject += " is " + quoted(f.At) + ", but"
	}
	result := report.Errorf(report.ResourceRejected, b.place, "a cluster would reject this %s: %s %s", r.ID().Kind, subject, f.Problem).
		About(r.Ref(), path.Unescaped())
	result.Suggestion = f.Suggestion
	if r.Literal && strings.Contains(f.At.Text(), "${") {
		result.Suggestf("nothing fills in this ${...}: write the value, " +
			"or have a Flux Kustomization's postBuild set it")
	}
	if b.filledIn && f.Undecodable && f.Suggestion != "" && !f.At.IsString() {
		result.Suggestf("kustomize drops the quotes around a variable, " +
			`so put them in the variable's value, as in '"123"'`)
	}
	switch {
	case !b.direct:
	case f.Subject == inspect.UnknownField:
		result.Propose(f.At.Key, f.Proposed)
	case shown:
		result.Propose(f.At.Text(), f.Proposed)
	}
	if own := placeOf(f); !b.direct && f.At.Node != nil && own.String() != b.place.String() {
		result.Notef(own, "the field is written here")
	}
	if at := b.step.At; at.File != nil && at.File != b.place.File {
		result.Notef(at, "the change is made by this entry of %s", b.step.Step)
	}
	if f.Schema != nil {
		result.Notef(f.Schema.Place, "%s", f.Schema.Message)
	}
	return result.Notef(r.At(), "in %s", r)
}

// pathOf names the items of lists by their indexes.
func pathOf(v *inspect.Value) fieldpath.Path {
	var path fieldpath.Path
	for _, part := range v.Lineage() {
		if part.IsItem() {
			path = append(path, fieldpath.Item(part.Index))
		} else {
			path = append(path, fieldpath.Segment{Text: part.Key})
		}
	}
	return path
}

// mayShow also holds back a value from a line that no excerpt shows, as that may be meant for a Secret.
func mayShow(value *node.Node, path fieldpath.Path) bool {
	isID := path.Is("metadata", "name") || path.Is("metadata", "namespace") // every result shows these
	return !value.IsSecret() && (isID || !value.Origin().IsConcealed())
}

func quoted(v *inspect.Value) string {
	const longest = 100
	text := []rune(v.Text())
	switch {
	case !v.IsString():
		return v.Text()
	case len(text) > longest:
		return strconv.Quote(string(text[:longest]) + "...")
	}
	return strconv.Quote(v.Text())
}
