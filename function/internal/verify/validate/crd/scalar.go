package crd

import (
	"math"
	"strings"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
)

// The releases from which the server checks these formats.
const (
	nameFormats = 35 // k8s-short-name and k8s-long-name
	int32Format = 36
)

// checkCount applies a pair of keywords such as minItems and maxItems.
func (s *schema) checkCount(v *inspect.Value, count int, keyword, noun string) {
	if least, ok := s.source.Get("min" + keyword).Int(); ok && int64(count) < least {
		v.Reject("must have at least %s", report.Count(int(least), noun))
	}
	if most, ok := s.source.Get("max" + keyword).Int(); ok && int64(count) > most {
		v.Reject("must have at most %s", report.Count(int(most), noun))
	}
}

func (s *schema) checkNumber(v *inspect.Value) {
	number, _ := v.Node.Float()
	minimum, maximum := s.source.Get("minimum"), s.source.Get("maximum")
	switch least, ok := minimum.Float(); {
	case ok && number <= least && s.source.Get("exclusiveMinimum").Bool():
		v.Reject("must be more than %s", minimum.Text())
	case ok && number < least:
		v.Reject("must be at least %s", minimum.Text())
	}
	switch most, ok := maximum.Float(); {
	case ok && number >= most && s.source.Get("exclusiveMaximum").Bool():
		v.Reject("must be less than %s", maximum.Text())
	case ok && number > most:
		v.Reject("must be at most %s", maximum.Text())
	}
	if s.format == "int32" && s.kind == "integer" && builtin.Target(v) >= int32Format {
		v.Between(math.MinInt32, math.MaxInt32)
	}
	if factor, _ := s.source.Get("multipleOf").Int(); factor > 0 && v.Int()%factor != 0 {
		v.Reject("must be a multiple of %d", factor)
	}
}

func (s *schema) checkString(v *inspect.Value, b *budget) {
	s.checkCount(v, utf8.RuneCountInString(v.Text()), "Length", "character")
	if b.spend(s.patternSize*len(v.Text())/bytesPerStep) && s.pattern != nil && !s.pattern.MatchString(v.Text()) {
		v.Reject("must match %s", s.pattern)
	}
	if s.checksFormat(v) && !strfmt.Default.Validates(s.format, v.Text()) {
		v.Reject("must have the format %s", s.format)
	}
}

// checksFormat reports whether the server knows the format of a string. It ignores any other.
func (s *schema) checksFormat(v *inspect.Value) bool {
	return s.format != "" && strfmt.Default.ContainsName(s.format) &&
		(!strings.HasPrefix(s.format, "k8s") || builtin.Target(v) >= nameFormats)
}
