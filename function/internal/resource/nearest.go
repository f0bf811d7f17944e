package resource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// Query is a search that found nothing, in a form that can say how near a resource comes.
type Query struct {
	matcher *Matcher
	// wholeGVK makes an empty group mean the core group rather than any.
	wholeGVK bool
}

// ExactQuery asks for an id as a whole.
func ExactQuery(id ID) Query {
	query := PartsQuery(id)
	query.wholeGVK = true
	return query
}

// PartsQuery asks for the parts of an id that are given.
func PartsQuery(id ID) Query {
	m := &Matcher{Selector: &Selector{GVK: id.GVK, Name: id.Name, Namespace: id.Namespace}}
	for i := range m.id {
		m.id[i] = Pattern{text: m.parts()[i].text}
	}
	return Query{matcher: m}
}

// Query returns what the selector asks for.
func (m *Matcher) Query() Query { return Query{matcher: m} }

// mostDiagnoses bounds the searches for a nearest resource, each of which reads the whole set.
const mostDiagnoses = 50

// ReportMiss records that a query found nothing, with the resource that came nearest and how it
// differs. It keeps quiet if an earlier error may have lost what was asked for.
func (s *Set) ReportMiss(result *report.Result, query Query) {
	var nearest miss
	if s.diagnoses < mostDiagnoses && result.Severity > report.Info {
		s.diagnoses++
		nearest = s.nearest(query)
	}
	if s.mayHaveLost(query.matcher.id[namePart].text, nearest.resource != nil && nearest.cost <= typo) {
		return
	}
	if r := nearest.resource; r != nil {
		result.Notef(r.At(), "nearest is %s: %s", r, strings.Join(nearest.differences, "; "))
		if names := r.Names(); len(names) > 1 {
			result.Notef(report.Place{}, "its names so far: %s", strings.Join(names, " > "))
		}
		result.Suggestion = cmp.Or(result.Suggestion, "did you mean "+strings.Join(nearest.fixes, ", ")+"?")
	}
	s.Report(result)
}

// miss is how one resource fails a query.
type miss struct {
	resource           *Resource
	cost               int
	differences, fixes []string
}

// What a difference costs. A resource that costs more than farthest is no help to anyone.
const (
	slip      = 2 // the version, the namespace or a label
	typo      = 4 // a name or kind that is off by a letter or two costs up to this
	unrelated = 6
	farthest  = 10
)

func (s *Set) nearest(query Query) miss {
	best := miss{cost: farthest + 1}
	for _, r := range s.All() {
		if m := query.compare(r); m.cost > 0 && m.cost < best.cost {
			best = m
		}
	}
	return best
}

func (q Query) compare(r *Resource) miss {
	m, want := miss{resource: r}, q.matcher
	differs := func(cost int, part, has, asked string) {
		m.cost += cost
		m.differences = append(m.differences, fmt.Sprintf("its %s is %s, not %s", part, has, asked))
		m.fixes = append(m.fixes, part+" "+has)
	}
	if !want.id[kindPart].Matches(r.id.Kind) {
		// Of two strangers, the one of the right kind is the better guess.
		differs(spellingCost(want.Kind, r.id.Kind, unrelated+1), "kind", r.id.Kind, want.Kind)
	}
	if name := want.id[namePart]; !name.Matches(r.id.Name) && !name.Matches(r.Original().Name) &&
		(want.At.File != nil || !r.Had(func(key ID) bool { return name.Matches(key.Name) })) {
		closest := r.closestName(want.Name)
		differs(spellingCost(want.Name, closest, unrelated), "name", closest, want.Name)
	}
	if m.cost > farthest {
		return m
	}
	switch {
	case q.wholeGVK && want.APIVersion() != r.id.APIVersion():
		differs(slip, "apiVersion", r.id.APIVersion(), cmp.Or(want.APIVersion(), "empty"))
	case !want.id[groupPart].Matches(r.id.Group):
		differs(slip, "group", cmp.Or(r.id.Group, `""`), want.Group)
	case !want.id[versionPart].Matches(r.id.Version):
		differs(slip, "version", r.id.Version, want.Version)
	}
	if namespace := want.id[namespacePart]; !namespace.Matches(r.id.Namespace) && !namespace.Matches(r.Original().Namespace) {
		m.differsInNamespace(r, want.Namespace)
	}
	if !want.MatchesMetadata(r) {
		m.cost += slip
		m.differences = append(m.differences, "it lacks the labels or annotations asked for")
		m.fixes = append(m.fixes, "another selector")
	}
	return m
}

func (m *miss) differsInNamespace(r *Resource, asked string) {
	m.cost += slip
	if r.id.Namespace == "" {
		m.differences = append(m.differences, "it has no namespace at this step, so it is not in "+asked)
		m.fixes = append(m.fixes, "no namespace")
		return
	}
	m.differences = append(m.differences, fmt.Sprintf("its namespace is %s, not %s", r.id.Namespace, asked))
	m.fixes = append(m.fixes, "namespace "+r.id.Namespace)
}

// closestName returns whichever of the first and the current name is more like the one asked for.
func (r *Resource) closestName(asked string) string {
	return slices.MinFunc([]string{r.Original().Name, r.id.Name}, func(a, b string) int {
		return cmp.Compare(report.Distance(asked, a), report.Distance(asked, b))
	})
}

func spellingCost(asked, has string, most int) int {
	switch distance := report.Distance(asked, has); {
	case distance <= 2 && distance < len(asked):
		return slip + distance
	case strings.Contains(has, asked) || strings.Contains(asked, has):
		return typo + 1
	}
	return most
}
