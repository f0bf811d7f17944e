package crd

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

type rule = apiextensionsv1.ValidationRule

// ruleSet is rules of one level of a schema, which are compiled when a value first needs them.
// The server's validator for a whole schema would compile every rule in it at once.
type ruleSet struct {
	rules     []rule
	once      sync.Once
	validator *cel.Validator
	// stalled is set once the rules have run out of time, so that no further resource waits for them.
	stalled atomic.Bool
}

// loadRules reads x-kubernetes-validations. A rule about oldSelf judges a new object only if it
// sets optionalOldSelf. Any other rule says the same of an update as of a new object, unless the
// server forgives the value for being unchanged, and so it is left out of the transitions.
func (s *schema) loadRules() {
	for _, entry := range s.source.Get("x-kubernetes-validations").Items() {
		r := rule{
			Rule:              strings.TrimSpace(entry.Get("rule").TextOrEmpty()),
			Message:           strings.TrimSpace(entry.Get("message").TextOrEmpty()),
			MessageExpression: entry.Get("messageExpression").TextOrEmpty(),
			FieldPath:         entry.Get("fieldPath").TextOrEmpty(),
			OptionalOldSelf:   new(entry.Get("optionalOldSelf").Bool()),
		}
		isTransition := slices.Contains(wordsOf(r), cel.OldScopedVarName)
		if isTransition {
			s.transitions.rules = append(s.transitions.rules, r)
		}
		if !isTransition || *r.OptionalOldSelf {
			s.creation.rules = append(s.creation.rules, r)
		}
	}
}

// wordsOf returns the distinct words in some rules, among which are the keys of the fields that they read.
func wordsOf(rules ...rule) (words []string) {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, r := range rules {
		for word := range strings.FieldsFuncSeq(r.Rule, separates) {
			key, _ := apiservercel.Unescape(word) // as in max__dash__size
			words = append(words, cmp.Or(key, word))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// compile returns the validator of the set, which is one of the schema's. It may be nil.
func (s *schema) compile(set *ruleSet, isResource bool) *cel.Validator {
	set.once.Do(func() {
		withRules := *s.structural()
		withRules.XValidations = set.rules
		set.validator = cel.NewValidator(&withRules, isResource, celconfig.PerCallLimit)
	})
	return set.validator
}

// structural returns as much of the schema as gives values their types in CEL. It has no rules.
func (s *schema) structural() *structuralschema.Structural {
	if s == nil {
		return nil
	}
	s.typeOnce.Do(func() {
		s.load()
		s.celType = &structuralschema.Structural{
			Generic: structuralschema.Generic{Type: s.kind, Nullable: s.nullable},
			Extensions: structuralschema.Extensions{
				XPreserveUnknownFields: s.preservesUnknown,
				XEmbeddedResource:      s.embedded,
				XIntOrString:           s.intOrString,
				XListMapKeys:           s.listKeys,
			},
			ValueValidation: &structuralschema.ValueValidation{Format: s.format},
			Items:           s.items.structural(),
		}
		if s.listType != "" {
			s.celType.XListType = &s.listType
		}
		if s.additional != nil || s.source.Get("additionalProperties").Kind() == node.Bool {
			s.celType.AdditionalProperties = &structuralschema.StructuralOrBool{
				Structural: s.additional.structural(),
				Bool:       true,
			}
		}
		for key, property := range s.properties {
			// CEL reads a value as a map only while Properties is nil.
			collect.Put(&s.celType.Properties, key, *property.structural())
		}
	})
	return s.celType
}
