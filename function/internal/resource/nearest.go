package resource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// Query is a search that found nothing, in a form that can say how near a resource comes.
type Query struct {
	// Among, if set, limits the resources that could have been meant.
	Among func(*Resource) bool
	// Otherwise is the way out if no resource is near enough to suggest.
	Otherwise string

	want *Matcher
	// anyName takes each name that a resource has had, and not only its first and its current one.
	anyName bool
	// wholeGVK makes an empty group mean the core group rather than any.
	wholeGVK bool
}

// ExactQuery asks for an id as a whole.
func ExactQuery(id ID, otherwise string) Query {
	query := PartsQuery(id, otherwise)
	query.wholeGVK = true
	return query
}

// PartsQuery asks for the parts of an id that are given.
func PartsQuery(id ID, otherwise string) Query {
	m := &Matcher{Selector: &Selector{GVK: id.GVK, Name: id.Name, Namespace: id.Namespace}}
	for i := range m.id {
		m.id[i] = Pattern{text: m.parts()[i].text}
	}
	return Query{want: m, anyName: true, Otherwise: otherwise}
}

// Query returns what the selector asks for.
func (m *Matcher) Query(otherwise string) Query { return Query{want: m, Otherwise: otherwise} }

// mostDiagnoses bounds the searches for a nearest resource, each of which reads the whole set.
const mostDiagnoses = 50

// ReportMiss records that a query found nothing, with the resource that came nearest and how it
// differs. It keeps quiet if an earlier error may have lost what was asked for.
func (s *Set) ReportMiss(result *report.Result, query Query) {
	var nearest miss
	if s.diagnoses < mostDiagnoses && result.Severity > report.Info {
		s.diagnoses++
		nearest = s.nearest(query)
		result.Suggestion = cmp.Or(result.Suggestion, nearest.suggestion(), query.Otherwise)
		if kind := query.want.id[kindPart].Literal(); nearest.resource == nil && kind != "" {
			result.Notef(report.Place{}, "there is no %s at this step", kind)
		}
	}
	if r := nearest.resource; r != nil {
		result.Notef(r.At(), "nearest is %s: %s", r, strings.Join(nearest.differences, "; "))
		if names := r.Names(); len(names) > 1 {
			result.Notef(report.Place{}, "its names so far: %s", strings.Join(names, " > "))
		}
	}
	if s.Layer.Component && s.Layer.Parent == nil {
		result.Suggestf("this folder is a Component, so build a kustomization that lists it under components")
	}
	if !s.mayHaveLost(query.want.Kind, query.want.Name, nearest) {
		s.Report(result)
	}
}

// miss is how one resource fails a query.
type miss struct {
	resource           *Resource
	cost               int
	differences, fixes []string
	// guess is set if some difference is too great to be a slip of the pen.
	guess bool
}

// What a difference costs.
const (
	slip      = 2 // the version, the namespace or a label
	typo      = 4 // a name or kind that is off by a letter or two costs up to this
	unrelated = 6
)

func (m *miss) differs(cost int, difference, fix string) {
	m.cost += cost
	m.differences, m.fixes = append(m.differences, difference), append(m.fixes, fix)
	m.guess = m.guess || cost >= unrelated || fix == ""
}

func (m *miss) differsIn(part, has, asked string, cost int) {
	m.differs(cost, fmt.Sprintf("its %s is %s, not %s", part, has, asked), part+": "+has)
}

func (m *miss) suggestion() string {
	if m.resource == nil || m.guess {
		return ""
	}
	return "did you mean " + strings.Join(m.fixes, ", ") + "?"
}

func (s *Set) nearest(query Query) miss {
	var best miss
	for _, r := range s.All() {
		if query.Among != nil && !query.Among(r) {
			continue
		}
		if m, related := query.compare(r); related && (best.resource == nil || m.cost < best.cost) {
			best = m
		}
	}
	return best
}

// compare says how a resource differs from what was asked for, unless it has neither a like kind
// nor the name.
func (q Query) compare(r *Resource) (m miss, related bool) {
	m, want := miss{resource: r}, q.want
	hasName := q.had(r, func(id ID) bool { return want.id[namePart].Matches(id.Name) })
	if !want.id[kindPart].Matches(r.id.Kind) {
		cost := spellingCost(want.Kind, r.id.Kind)
		if cost > typo && (!hasName || want.Name == "") {
			return m, false
		}
		// Of two strangers, the one of the right kind is the better guess.
		m.differsIn("kind", r.id.Kind, want.Kind, cost+cost/unrelated)
	}
	if !hasName {
		closest := slices.MinFunc([]string{r.Original().Name, r.id.Name}, func(a, b string) int {
			return cmp.Compare(report.Distance(want.Name, a), report.Distance(want.Name, b))
		})
		m.differsIn("name", closest, want.Name, spellingCost(want.Name, closest))
	}
	q.compareVersion(&m)
	q.compareNamespace(&m)
	m.compareMetadata("label", want.labels)
	m.compareMetadata("annotation", want.annotations)
	if m.cost == 0 {
		m.differs(1, fmt.Sprintf("it was never called %s while it was in %s", want.Name, want.Namespace), "name: "+r.id.Name)
	}
	return m, true
}

func (q Query) had(r *Resource, test func(ID) bool) bool {
	return test(r.id) || test(r.Original()) || q.anyName && r.Had(test)
}

func (q Query) compareVersion(m *miss) {
	switch id, want := m.resource.id, q.want; {
	case q.wholeGVK && want.APIVersion() != id.APIVersion():
		m.differsIn("apiVersion", id.APIVersion(), cmp.Or(want.APIVersion(), "empty"), slip)
	case !want.id[groupPart].Matches(id.Group):
		m.differsIn("group", cmp.Or(id.Group, `""`), want.Group, slip)
	case !want.id[versionPart].Matches(id.Version):
		m.differsIn("version", id.Version, want.Version, slip)
	}
}

func (q Query) compareNamespace(m *miss) {
	switch r, asked := m.resource, q.want.Namespace; {
	case q.had(r, func(id ID) bool { return q.want.id[namespacePart].Matches(id.Namespace) }):
	case r.id.Namespace == "":
		m.differs(slip, "it has no namespace at this step, so it is not in "+asked, "to leave out the namespace")
	default:
		m.differsIn("namespace", r.id.Namespace, asked, slip)
	}
}

func (m *miss) compareMetadata(what string, requirements labels.Requirements) {
	values := labelMap{m.resource.root.Get("metadata", what+"s")}
	for _, requirement := range requirements {
		switch key := requirement.Key(); {
		case requirement.Matches(values):
		case !values.Has(key):
			m.differs(slip, fmt.Sprintf("it has no %s %s", what, key), "")
		case what == "label":
			m.differs(slip, fmt.Sprintf("its label %s is %s", key, values.Get(key)), "")
		default: // an annotation may hold anything, Secrets included
			m.differs(slip, fmt.Sprintf("its annotation %s does not fit", key), "")
		}
	}
}

func spellingCost(asked, has string) int {
	switch distance := report.Distance(asked, has); {
	case distance <= 2 && distance < len(asked):
		return slip + distance
	case strings.Contains(has, asked) || strings.Contains(asked, has):
		return typo + 1
	}
	return unrelated
}
