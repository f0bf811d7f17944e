package resource

import (
	"cmp"
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Selector picks resources: a patch's target, or a replacement's select or reject.
type Selector struct {
	schema.GVK         `yaml:",inline"`
	Name               string       `yaml:"name"`
	Namespace          string       `yaml:"namespace"`
	LabelSelector      string       `yaml:"labelSelector"`
	AnnotationSelector string       `yaml:"annotationSelector"`
	At                 report.Place `yaml:"-"`
	// Node is the map that the selector was read from.
	Node *node.Node
}

// The parts of a selector, in the order in which they are named.
const (
	namespacePart = iota + 4 // after group, version, kind and name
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
	Patterns            struct{ Group, Version, Kind, Name, Namespace Pattern }
	Labels, Annotations labels.Requirements
}

func (m *Matcher) patterns() [namespacePart + 1]*Pattern {
	p := &m.Patterns
	return [...]*Pattern{&p.Group, &p.Version, &p.Kind, &p.Name, &p.Namespace}
}

// Literal returns a matcher that takes the selector's id as plain text, not as patterns.
func (s *Selector) Literal() *Matcher {
	m := &Matcher{Selector: s}
	for i, pattern := range m.patterns() {
		*pattern = Pattern{text: s.parts()[i].text}
	}
	return m
}

// Compile checks the selector's patterns.
func (s *Selector) Compile() (*Matcher, error) {
	m := &Matcher{Selector: s}
	for i, p := range s.parts() {
		var err error
		switch {
		case p.text == "":
		case i == labelsPart:
			m.Labels, err = labels.ParseToRequirements(p.text)
		case i == annotationsPart:
			m.Annotations, err = labels.ParseToRequirements(p.text)
		default:
			*m.patterns()[i], err = CompilePattern(p.text)
		}
		if invalid, ok := errors.AsType[*syntax.Error](err); ok {
			return nil, report.Errorf(report.SpecInvalid, s.At, "%s %q is not a regular expression: %s", p.name, p.text, invalid.Code).
				Suggestf(`to match any text write .* rather than *`)
		}
		if errors.Is(err, pattern.ErrTooLarge) {
			return nil, report.From(err, report.LimitExceeded, s.Node.Get(p.name).Origin())
		}
		if err != nil {
			return nil, s.invalidLabelSelector(p)
		}
	}
	return m, nil
}

func (s *Selector) invalidLabelSelector(p part) *report.Result {
	at := cmp.Or(s.Node.Get(p.name).Origin(), s.At)
	for term := range strings.SplitSeq(p.text, ",") {
		key, value, _ := strings.Cut(term, "=")
		key, value = strings.Trim(key, " !"), strings.Trim(value, " =")
		if len(validation.IsQualifiedName(key)) == 0 && len(validation.IsValidLabelValue(value)) > 0 {
			return report.Errorf(report.SpecInvalid, at, "%s cannot match %q, which is not a valid label value", p.name, value).
				Notef(report.Place{}, "a selector's value has at most 63 letters and digits, with only - _ and . between them").
				Suggestf("select by the key alone, as in %s: %s, or by another label", p.name, key)
		}
	}
	return report.Errorf(report.SpecInvalid, at, "%s %q is not a Kubernetes selector", p.name, p.text).
		Suggestf("write it as for kubectl -l, such as app=web,tier in (front,back)")
}

// HasID reports whether the selector gives any part of an id.
func (m *Matcher) HasID() bool { return m.GVK != schema.GVK{} || m.Name != "" || m.Namespace != "" }

// HasMetadata reports whether the selector asks for labels or annotations.
func (m *Matcher) HasMetadata() bool { return m.LabelSelector != "" || m.AnnotationSelector != "" }

func (m *Matcher) matchesGVK(gvk schema.GVK) bool {
	return m.Patterns.Kind.Matches(gvk.Kind) && m.Patterns.Group.Matches(gvk.Group) && m.Patterns.Version.Matches(gvk.Version)
}

// MatchesMetadata checks the labels and annotations.
func (m *Matcher) MatchesMetadata(r *Resource) bool {
	return satisfies(r, "labels", m.Labels) && satisfies(r, "annotations", m.Annotations)
}

// MatchesAnyID reports whether one of the ids that a resource has had matches as a whole.
func (m *Matcher) MatchesAnyID(r *Resource) bool {
	matches := func(id ID) bool {
		return m.Patterns.Name.Matches(id.Name) && m.Patterns.Namespace.Matches(id.Namespace) && m.matchesGVK(id.GVK)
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
	name, namespace := m.Patterns.Name, m.Patterns.Namespace
	lookups := slices.Concat(idLookups(name.Literal(), ""), idLookups("", namespace.Literal()), m.otherLookups())
	return s.search(lookups, func(r *Resource) bool {
		first := r.Original()
		return (name.Matches(r.key.Name) || name.Matches(first.Name)) && m.matchesGVK(r.key.GVK) &&
			(namespace.Matches(r.key.Namespace) || namespace.Matches(first.Namespace)) && m.MatchesMetadata(r)
	})
}

// Selection returns what a replacement's select picks.
func (s *Set) Selection(m *Matcher) []*Resource {
	lookups := append(idLookups(m.Patterns.Name.Literal(), m.Patterns.Namespace.Literal()), m.otherLookups()...)
	return s.search(lookups, func(r *Resource) bool { return m.MatchesAnyID(r) && m.MatchesMetadata(r) })
}

// otherLookups gives those for all but a literal name and namespace.
func (m *Matcher) otherLookups() []lookup {
	lookups := slices.Concat(prefixLookups(byName, m.Patterns.Name), prefixLookups(byNamespace, m.Patterns.Namespace),
		metadataLookups(byLabel, m.Labels), metadataLookups(byAnnotation, m.Annotations))
	if kind := m.Patterns.Kind.Literal(); kind != "" {
		lookups = append(lookups, kindLookup(kind))
	}
	return lookups
}

func metadataLookups(by indexedField, requirements labels.Requirements) []lookup {
	var lookups []lookup
	for _, requirement := range requirements {
		l := lookup{index: indexID{by, requirement.Key()}}
		switch requirement.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			for _, value := range requirement.ValuesUnsorted() {
				l.keys = append(l.keys, indexKey{value})
			}
		case selection.Exists:
			l.prefixes = []string{""}
		default:
			continue
		}
		lookups = append(lookups, l)
	}
	return lookups
}

func satisfies(r *Resource, field string, requirements labels.Requirements) bool {
	for i := range requirements {
		if !requirements[i].Matches(LabelMap{r.root.Get("metadata", field)}) {
			return false
		}
	}
	return true
}

// LabelMap shows a map node to the Kubernetes selector library.
type LabelMap struct{ *node.Node }

// Has reports whether the map has a key.
func (l LabelMap) Has(key string) bool { return l.Node.Get(key) != nil }

// Get returns a key's value, or "".
func (l LabelMap) Get(key string) string { return l.Node.Get(key).Text() }

// Lookup is Get and Has in one.
func (l LabelMap) Lookup(key string) (string, bool) {
	return l.Get(key), l.Has(key)
}
