package mistake

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkUnquoted reports the dates and numbers that read as text, and are printed as other text.
func (v *review) checkUnquoted(r *resource.Resource, fields []infer.Field) {
	for _, f := range fields {
		if result := misreadScalar(f); result != nil {
			v.report(result.About(r.Ref(), f.Path.Unescaped()))
		}
	}
}

// misreadScalar judges a field for which infer.MayBeRespelt holds.
func misreadScalar(f infer.Field) *report.Result {
	written := f.Value.AsWritten()
	at := written.Origin()
	if written.Kind() == node.Timestamp {
		if _, err := time.Parse(time.RFC3339, written.Text()); err == nil {
			return nil
		}
		return report.Warnf(report.ValueMisread, at,
			"this date has no quotes, so it is printed as a timestamp, with a time and a zone").
			Suggestf("put it in quotes")
	}
	if f.Value.Kind() == node.String || !readsAsText(lastKey(f.Path), written.Text()) {
		return nil
	}
	printed := string(node.AppendJSON(nil, f.Value))
	if printed == written.Text() {
		return nil
	}
	if f.Value.IsSecret() || at.File != nil && at.File.Conceals(int(at.Line)) {
		printed = "other text"
	}
	result := report.Warnf(report.ValueMisread, at,
		"this value has no quotes, so it is a number, and becomes %s", printed)
	if written.Style() == node.Inferred {
		return result.Suggestf(`give the field a placeholder in quotes, such as "", before the value is copied`)
	}
	return result.Suggestf("put it in quotes; if a number is meant, write it in plain decimal digits")
}

// readsAsText reports whether a number's spelling is likely to matter. That of 0.50, 1e6 or a
// file's mode does not.
func readsAsText(key, number string) bool {
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	endsIn := func(word string) bool { return strings.HasSuffix(key, word) }
	switch {
	case slices.ContainsFunc(octalKeys[:], endsIn):
		return false
	case slices.ContainsFunc(textKeys[:], endsIn) && !slices.ContainsFunc(amountKeys[:], endsIn):
		return true
	case usualMode().MatchString(number):
		return false
	case strings.Contains(number, "_"):
		return !groupedThousands().MatchString(number)
	}
	return identifier().MatchString(number)
}

// These are the ends of keys, in lower case.
var (
	octalKeys = [...]string{"mode", "perm", "permission", "mask", "chmod"}
	textKeys  = [...]string{"version", "tag", "release", "revision", "branch", "commit"}
	// amountKeys only end like one of textKeys.
	amountKeys = [...]string{"conversion", "diversion"}
)

var usualMode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^0[4-7][04-7][04-7]$`) })

var groupedThousands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?\d{1,3}(_\d{3})+(\.\d+)?$`)
})

var identifier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join([]string{
		`0[1-7][0-7]`,                 // octal, and so another number
		`0\d{3,}`,                     // an id with a leading zero; 05 and 007 are more likely counts
		`\d{16,}`,                     // an id with more digits than a float keeps
		`\d{4,}[eE]\d+|\d+[eE]\d{3,}`, // a commit's hash
		`\d{3}[eE]\d{2}`,              // a short one
		`\+\d{8,}`,                    // a telephone number
	}, "|") + `)$`)
})

// lastKey returns the key of a field, or of the list that it is in.
func lastKey(path fieldpath.Path) string {
	for _, segment := range slices.Backward(path) {
		if !segment.IsItem {
			return segment.Text
		}
	}
	return ""
}
