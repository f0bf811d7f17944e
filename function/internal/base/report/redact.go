package report

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Masked is shown in place of a Secret's value.
const Masked = "(masked)"

// Secrets is a set of texts that must not be shown. The zero value is empty and ready to use.
type Secrets struct {
	// byStart lists each text under its first bytes, so that a search is one pass however many there are.
	byStart map[string][]string
}

// shortSecret is the length below which a text counts only as a whole word. Inside other words it
// is there by chance, and masking those would spell it out.
const shortSecret = 6

func startOf(text string) string { return text[:min(len(text), shortSecret)] }

// Add puts texts in the set, also as %q spells them.
func (s *Secrets) Add(texts ...string) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" || slices.Contains(s.byStart[startOf(text)], text) {
			continue
		}
		if s.byStart == nil {
			s.byStart = map[string][]string{}
		}
		quoted := strconv.Quote(text)
		for _, spelling := range slices.Compact([]string{text, quoted[1 : len(quoted)-1]}) {
			s.byStart[startOf(spelling)] = append(s.byStart[startOf(spelling)], spelling)
		}
	}
}

// AddGiven is Add for the texts that another program was given, which may encode or decode one, or
// quote only a part.
func (s *Secrets) AddGiven(texts ...string) {
	for _, text := range WithBase64(texts) {
		s.Add(text)
		const fewWords, commonWord = 3, 3
		words := Words(text)
		for _, word := range words {
			if len(words) <= fewWords || len(word) > commonWord {
				s.Add(word)
			}
		}
	}
}

// WithBase64 returns texts, each with its encoding, and with its decoding if that is text.
func WithBase64(texts []string) (spellings []string) {
	for _, text := range texts {
		spellings = append(spellings, text, base64.StdEncoding.EncodeToString([]byte(text)))
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
			spellings = append(spellings, string(decoded))
		}
	}
	return spellings
}

// Words returns the runs of letters and digits in a text.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isInWord(r) })
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isWithinWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return isInWord(before) && isInWord(after)
}

// Except takes a text and its words out of the set, because they are shown anyway.
func (s *Secrets) Except(public string) {
	for _, text := range append(Words(public), public) {
		if listed := s.byStart[startOf(text)]; listed != nil {
			s.byStart[startOf(text)] = slices.DeleteFunc(listed, func(secret string) bool { return secret == text })
		}
	}
}

// IsEmpty reports whether the set is nil, or nothing was ever added.
func (s *Secrets) IsEmpty() bool { return s == nil || len(s.byStart) == 0 }

// In returns the secrets that a text holds.
func (s *Secrets) In(text string) (found []string) {
	for i := 0; i < len(text) && !s.IsEmpty(); i++ {
		if n := s.lengthAt(text, i); n > 0 {
			found, i = append(found, text[i:i+n]), i+n-1
		}
	}
	return found
}

// Mask returns a text with Masked in place of each secret.
func (s *Secrets) Mask(text string) string {
	if s.IsEmpty() {
		return text
	}
	var out strings.Builder
	maskedUntil := 0
	for i := range len(text) {
		n := s.lengthAt(text, i)
		if i >= maskedUntil && n > 0 {
			out.WriteString(Masked)
		} else if i >= maskedUntil {
			out.WriteByte(text[i])
		}
		maskedUntil = max(maskedUntil, i+n)
	}
	return out.String()
}

// lengthAt measures the longest secret that starts at an offset of a text, with the short ones that
// are run together with it.
func (s *Secrets) lengthAt(text string, offset int) int {
	long := s.longAt(text[offset:])
	switch {
	case long > 0 && isWithinWord(text, offset+long):
		return long + s.shortRunAt(text[offset+long:])
	case long == 0 && !isWithinWord(text, offset):
		return s.shortRunAt(text[offset:])
	}
	return long
}

// longAt measures the longest secret at the start of a text that is not short.
func (s *Secrets) longAt(text string) (longest int) {
	for _, secret := range s.byStart[startOf(text)] {
		if len(secret) >= shortSecret && strings.HasPrefix(text, secret) {
			longest = max(longest, len(secret))
		}
	}
	return longest
}

// shortRunAt measures the short secrets that fill a text from its start to the end of a word, or to a long secret.
func (s *Secrets) shortRunAt(text string) (longest int) {
	const longestRun = 64
	reached := [longestRun + shortSecret]bool{0: true}
	for start, last := 0, 0; start <= last && start < longestRun; start++ {
		for end := start + 1; reached[start] && end < start+shortSecret && end <= len(text); end++ {
			switch {
			case len(s.byStart[text[start:end]]) == 0:
			case isWithinWord(text, end) && s.longAt(text[end:]) == 0:
				reached[end], last = true, max(last, end)
			default:
				longest = max(longest, end)
			}
		}
	}
	return longest
}

// Redact returns the results with each secret masked, and with no proposal that has one.
func (s *Secrets) Redact(results Results) Results {
	if s.IsEmpty() {
		return results
	}
	results = slices.Clone(results)
	for i := range results {
		r := &results[i]
		r.Message, r.Field, r.Suggestion = s.Mask(r.Message), s.Mask(r.Field), s.Mask(r.Suggestion)
		r.Resource, r.Nearest = s.maskRef(r.Resource), s.maskRef(r.Nearest)
		r.Related, r.Folded, r.Candidates = slices.Clone(r.Related), slices.Clone(r.Folded), slices.Clone(r.Candidates)
		for j := range r.Related {
			r.Related[j].Message = s.Mask(r.Related[j].Message)
		}
		for _, refs := range [][]ResourceRef{r.Folded, r.Candidates} {
			for j := range refs {
				refs[j] = s.maskRef(refs[j])
			}
		}
		if slices.ContainsFunc(r.Proposals, func(p Proposal) bool { return s.In(p.Current+"\n"+p.Proposed) != nil }) {
			r.Proposals = nil
		}
	}
	return results
}

func (s *Secrets) maskRef(ref ResourceRef) ResourceRef {
	ref.Namespace, ref.Name = s.Mask(ref.Namespace), s.Mask(ref.Name)
	return ref
}
