package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Query is a search that found nothing, in a form that can say how near a resource comes.
type Query struct {
	// Among, if set, limits the resources that could have been meant.
	Among func(*resource.Resource) bool
	// Otherwise is the way out if no resource is near enough to suggest.
	Otherwise string

	want *resource.Matcher
	// anyName takes each name that a resource has had, and not only its first and its current one.
	anyName bool
	// wholeGVK makes an empty group mean the core group rather than any.
	wholeGVK bool
}

// ExactQuery asks for an id as a whole. written is the document or the map that gives the id.
func ExactQuery(id resource.ID, written *node.Node, otherwise string) Query {
	query := PartsQuery(id, written, otherwise)
	query.wholeGVK = true
	return query
}

// PartsQuery asks for the parts of an id that are given.
func PartsQuery(id resource.ID, written *node.Node, otherwise string) Query {
	selector := &resource.Selector{GVK: id.GVK, Name: id.Name, Namespace: id.Namespace, Node: written}
	return Query{want: selector.Literal(), anyName: true, Otherwise: otherwise}
}

// ReportUnmatched records that a target selects nothing. result gives the code, the place and the words.
func (c *Context) ReportUnmatched(result *report.Result, target *resource.Matcher, otherwise string) {
	result.Severity = c.UnmatchedSeverity()
	c.ReportMiss(result.About(target.ID().Ref(), ""), Query{want: target, Otherwise: otherwise})
}

// mostDiagnoses bounds the searches for a nearest resource, each of which reads the whole set.
const mostDiagnoses = 50

// ReportMiss records that a query found nothing, with the resource that came nearest and how it
// differs. It keeps quiet if an earlier error may have lost what was asked for.
func (c *Context) ReportMiss(result *report.Result, query Query) {
	var nearest miss
	isDiagnosed := c.diagnoses < mostDiagnoses && result.Severity > report.Info
	if isDiagnosed {
		c.diagnoses++
		nearest = c.nearest(query)
		switch {
		case result.Suggestion != "":
		case nearest.resource == nil || nearest.farOff:
			result.Suggestion = cmp.Or(nearest.advice, query.Otherwise)
		default:
			nearest.propose(result, query.want.Node)
		}
		if kind := query.want.Patterns.Kind.Literal(); nearest.resource == nil && kind != "" {
			result.Notef(report.Place{}, "there is no %s at this step", kind)
		}
	}
	if r := nearest.resource; r != nil {
		result.Nearest = r.Ref()
		result.Notef(r.At(), "nearest is %s: %s", r, strings.Join(nearest.differences, "; "))
		if names := r.Names(); len(names) > 1 {
			result.Notef(report.Place{}, "its names so far: %s", strings.Join(names, " > "))
		}
	}
	if c.Set.Layer.Component && c.Set.Layer.Parent == nil {
		result.Proposals = nil
		result.Suggestf("this folder is a Component, so build a kustomization that lists it under components")
	}
	if c.Skipped.explainsMiss(query.want.Name, nearest) {
		return
	}
	c.Report(result)
	if isDiagnosed {
		c.misses = append(c.misses, openMiss{result, query, c.Set.Layer})
	}
}

// miss is how one resource fails a query.
type miss struct {
	resource    *resource.Resource
	cost        int
	differences []string
	fixes       []report.Proposal
	// farOff is set if some difference is too great to be a typo.
	farOff bool
	// isMisnamed is set if the resource never had the name.
	isMisnamed bool
	// advice is the way out, if no value can be proposed.
	advice string
}

// What a difference costs.
const (
	minor     = 2 // the version, the namespace or a label
	typo      = 4 // a name or kind that is off by a letter or two costs up to this
	unrelated = 6
)

// differs adds a difference. Without a fix, the miss is too far off to propose anything.
func (m *miss) differs(cost int, difference string, fix ...report.Proposal) {
	m.cost += cost
	m.differences, m.fixes = append(m.differences, difference), append(m.fixes, fix...)
	m.farOff = m.farOff || cost >= unrelated || len(fix) == 0
}

func (m *miss) differsIn(part, has, asked string, cost int) {
	difference := fmt.Sprintf("its %s is %s, not %s", part, has, asked)
	if !resource.IsPlain(asked) { // it is meant for several, so one value is no correction
		m.differs(cost, difference)
		return
	}
	m.differs(cost, difference, report.Proposal{Key: part, Current: asked, Proposed: has})
}

// globToPattern turns a shell's wildcards, and a list with commas, into a regular expression.
var globToPattern = strings.NewReplacer(".*", ".*", "*", ".*", "?", ".", "{", "(", "}", ")", ", ", "|", ",", "|")

// missesAsGlob adds a difference if a part would match one of some values, were it read as a glob.
func (q Query) missesAsGlob(m *miss, part, asked string, values ...string) bool {
	meant := globToPattern.Replace(asked)
	if meant == asked && resource.IsPlain(asked) {
		return false
	}
	pattern, err := resource.CompilePattern(meant)
	switch {
	case err != nil || !slices.ContainsFunc(values, pattern.Matches):
		return false
	case q.anyName:
		m.differs(minor, fmt.Sprintf("here the %s %s is plain text, not a pattern", part, asked))
		m.advice = fmt.Sprintf("name one resource in each entry; only a target or a select takes %s: %s", part, meant)
	default:
		m.differs(minor, fmt.Sprintf("the %s %s is read as a regular expression, not as a glob or a list", part, asked),
			report.Proposal{Key: part, Current: asked, Proposed: meant})
	}
	return true
}

// propose puts the corrections into a result, each at the value that the query has for its key.
func (m *miss) propose(result *report.Result, written *node.Node) {
	for _, fix := range m.fixes {
		fix.At = cmp.Or(written.Get(fix.Key), written.Get("metadata", fix.Key)).Origin()
		result.Proposals = append(result.Proposals, fix)
	}
}

func (c *Context) nearest(query Query) miss {
	var best miss
	for _, r := range c.Set.All() {
		m, related := query.compare(r)
		if related && m.cost == 0 {
			m.differs(1,
				fmt.Sprintf("it was never called %s while it was in %s", query.want.Name, query.want.Namespace),
				report.Proposal{Key: "name", Current: query.want.Name, Proposed: r.ID().Name})
		}
		if related && (best.resource == nil || m.cost < best.cost) {
			best = m
		}
	}
	return best
}

func (q Query) fits(r *resource.Resource) bool {
	m, related := q.compare(r)
	return related && m.cost == 0
}

// compare says how a resource differs from what was asked for, unless it has neither a like kind
// nor the name.
func (q Query) compare(r *resource.Resource) (m miss, related bool) {
	m, want := miss{resource: r}, q.want
	if q.Among != nil && !q.Among(r) {
		return m, false
	}
	hasName := q.had(r, func(id resource.ID) bool { return want.Patterns.Name.Matches(id.Name) })
	if !want.Patterns.Kind.Matches(r.ID().Kind) && !q.missesAsGlob(&m, "kind", want.Kind, r.ID().Kind) {
		cost := spellingCost(want.Kind, r.ID().Kind)
		if cost > typo && (!hasName || want.Name == "") {
			return m, false
		}
		// Of two unrelated resources, the one of the right kind is the better guess.
		m.differsIn("kind", r.ID().Kind, want.Kind, cost+cost/unrelated)
	}
	m.isMisnamed = !hasName && !q.missesAsGlob(&m, "name", want.Name, r.Original().Name, r.ID().Name)
	if m.isMisnamed {
		closest := slices.MinFunc([]string{r.Original().Name, r.ID().Name}, func(a, b string) int {
			return cmp.Compare(report.Distance(want.Name, a), report.Distance(want.Name, b))
		})
		m.differsIn("name", closest, want.Name, spellingCost(want.Name, closest))
	}
	q.compareVersion(&m)
	q.compareNamespace(&m)
	m.compareMetadata("label", want.Labels)
	m.compareMetadata("annotation", want.Annotations)
	return m, true
}

func (q Query) had(r *resource.Resource, test func(resource.ID) bool) bool {
	return test(r.ID()) || test(r.Original()) || q.anyName && r.Had(test)
}

func (q Query) compareVersion(m *miss) {
	switch id, want := m.resource.ID(), q.want; {
	case q.wholeGVK && want.APIVersion() != id.APIVersion():
		m.differsIn("apiVersion", id.APIVersion(), cmp.Or(want.APIVersion(), "empty"), minor)
	case !want.Patterns.Group.Matches(id.Group):
		m.differsIn("group", cmp.Or(id.Group, `""`), want.Group, minor)
	case !want.Patterns.Version.Matches(id.Version):
		m.differsIn("version", id.Version, want.Version, minor)
	}
}

func (q Query) compareNamespace(m *miss) {
	switch r, asked := m.resource, q.want.Namespace; {
	case q.had(r, func(id resource.ID) bool { return q.want.Patterns.Namespace.Matches(id.Namespace) }):
	case q.missesAsGlob(m, "namespace", asked, r.ID().Namespace):
	case r.ID().Namespace == "":
		m.differs(minor, "it has no namespace at this step, so it is not in "+asked, report.Proposal{Key: "namespace", Current: asked})
	default:
		m.differsIn("namespace", r.ID().Namespace, asked, minor)
	}
}

func (m *miss) compareMetadata(what string, requirements labels.Requirements) {
	values := resource.LabelMap{Node: m.resource.Root().Get("metadata", what+"s")}
	for _, requirement := range requirements {
		switch key := requirement.Key(); {
		case requirement.Matches(values):
		case !values.Has(key):
			m.differs(minor, fmt.Sprintf("it has no %s %s", what, key))
		case what == "label":
			m.differs(minor, fmt.Sprintf("its label %s is %s", key, values.Get(key)))
		default: // an annotation may hold anything, Secrets included
			m.differs(minor, fmt.Sprintf("its annotation %s does not fit", key))
		}
	}
}

func spellingCost(asked, has string) int {
	switch distance := report.Distance(asked, has); {
	case distance <= 2 && distance < len(asked):
		return minor + distance
	case strings.Contains(has, asked) || strings.Contains(asked, has):
		return typo + 1
	}
	return unrelated
}
