package resource

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/schema"
)

// Selector picks resources: a patch's target, or a replacement's select or reject.
type Selector struct {
	schema.GVK         `yaml:",inline"`
	Name               string       `yaml:"name"`
	Namespace          string       `yaml:"namespace"`
	LabelSelector      string       `yaml:"labelSelector"`
	AnnotationSelector string       `yaml:"annotationSelector"`
	At                 report.Place `yaml:"-"`
}

// The parts of a selector, in the order in which they are named.
const (
	groupPart = iota
	versionPart
	kindPart
	namePart
	namespacePart
	labelsPart
	annotationsPart
)

type part struct{ name, text string }

func (s *Selector) parts() [annotationsPart + 1]part {
	return [...]part{
		{"group", s.Group}, {"version", s.Version}, {"kind", s.Kind}, {"name", s.Name}, {"namespace", s.Namespace},
		{"labelSelector", s.LabelSelector}, {"annotationSelector", s.AnnotationSelector},
	}
}

// ID returns the parts of an id that the selector gives.
func (s *Selector) ID() ID { return ID{GVK: s.GVK, Namespace: s.Namespace, Name: s.Name} }

// String gives the selector as it could be written, such as "{kind: Service, name: web}".
func (s *Selector) String() string {
	var given []string
	for _, p := range s.parts() {
		if p.text != "" {
			given = append(given, p.name+": "+p.text)
		}
	}
	return "{" + strings.Join(given, ", ") + "}"
}

// Matcher is a compiled selector.
type Matcher struct {
	*Selector
	id                  [namespacePart + 1]Pattern
	labels, annotations labels.Requirements
}

// Compile checks the selector's patterns.
func (s *Selector) Compile() (*Matcher, error) {
	m := &Matcher{Selector: s}
	for i, p := range s.parts() {
		var err error
		switch {
		case p.text == "":
		case i == labelsPart:
			m.labels, err = labels.ParseToRequirements(p.text)
		case i == annotationsPart:
			m.annotations, err = labels.ParseToRequirements(p.text)
		default:
			m.id[i], err = CompilePattern(p.text)
		}
		if invalid, ok := errors.AsType[*syntax.Error](err); ok {
			return nil, report.Errorf(report.SpecInvalid, s.At, "%s %q is not a regular expression: %s", p.name, p.text, invalid.Code).
				Suggestf(`to match any text write .* rather than *`)
		}
		if err != nil {
			return nil, report.Errorf(report.SpecInvalid, s.At, "%s %q is not a Kubernetes selector", p.name, p.text).
				Suggestf("write it as for kubectl -l, such as app=web,tier in (front,back)")
		}
	}
	return m, nil
}

// HasID reports whether the selector gives any part of an id.
func (m *Matcher) HasID() bool { return m.GVK != schema.GVK{} || m.Name != "" || m.Namespace != "" }

// HasMetadata reports whether the selector asks for labels or annotations.
func (m *Matcher) HasMetadata() bool { return m.LabelSelector != "" || m.AnnotationSelector != "" }

func (m *Matcher) matchesGVK(gvk schema.GVK) bool {
	return m.id[kindPart].Matches(gvk.Kind) && m.id[groupPart].Matches(gvk.Group) && m.id[versionPart].Matches(gvk.Version)
}

// MatchesMetadata checks the labels and annotations.
func (m *Matcher) MatchesMetadata(r *Resource) bool {
	return satisfies(r, "labels", m.labels) && satisfies(r, "annotations", m.annotations)
}

// MatchesAnyID reports whether one of the ids that a resource has had matches as a whole.
func (m *Matcher) MatchesAnyID(r *Resource) bool {
	matches := func(id ID) bool {
		return m.id[namePart].Matches(id.Name) && m.id[namespacePart].Matches(id.Namespace) && m.matchesGVK(id.GVK)
	}
	for key := range r.Recorded() {
		if matches(key) {
			return true
		}
	}
	return matches(r.id)
}

// Targets returns what a patch's target selects. Its name and its namespace may each be the
// resource's first or its current one.
func (s *Set) Targets(m *Matcher) []*Resource {
	name, namespace := m.id[namePart], m.id[namespacePart]
	clues := slices.Concat(idClues(name.Literal(), ""), idClues("", namespace.Literal()), m.otherClues())
	return s.search(clues, func(r *Resource) bool {
		first := r.Original()
		return (name.Matches(r.key.Name) || name.Matches(first.Name)) && m.matchesGVK(r.key.GVK) &&
			(namespace.Matches(r.key.Namespace) || namespace.Matches(first.Namespace)) && m.MatchesMetadata(r)
	})
}

// Selection returns what a replacement's select picks.
func (s *Set) Selection(m *Matcher) []*Resource {
	clues := append(idClues(m.id[namePart].Literal(), m.id[namespacePart].Literal()), m.otherClues()...)
	return s.search(clues, func(r *Resource) bool { return m.MatchesAnyID(r) && m.MatchesMetadata(r) })
}

func (m *Matcher) otherClues() []clue {
	clues := append(equalities(byLabel, m.labels), equalities(byAnnotation, m.annotations)...)
	if kind := m.id[kindPart].Literal(); kind != "" {
		clues = append(clues, kindClue(kind))
	}
	return clues
}

func equalities(by aspect, requirements labels.Requirements) []clue {
	var clues []clue
	for _, requirement := range requirements {
		if value, exact := labels.NewSelector().Add(requirement).RequiresExactMatch(requirement.Key()); exact {
			clues = append(clues, clue{facet{by, requirement.Key()}, term{value}})
		}
	}
	return clues
}

func satisfies(r *Resource, field string, requirements labels.Requirements) bool {
	for i := range requirements {
		if !requirements[i].Matches(labelMap{r.root.Get("metadata", field)}) {
			return false
		}
	}
	return true
}

// labelMap shows a map node to the Kubernetes selector library.
type labelMap struct{ *node.Node }

func (l labelMap) Has(key string) bool   { return l.Node.Get(key) != nil }
func (l labelMap) Get(key string) string { return l.Node.Get(key).Text() }
func (l labelMap) Lookup(key string) (string, bool) {
	return l.Get(key), l.Has(key)
}
