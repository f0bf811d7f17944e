package mistake

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// bracketedKey returns the position of a key such as containers[0] in a path, or -1. It reads as a
// step into a list, and is only a key. In a map of the user's own keys it may well be meant.
func bracketedKey(path fieldpath.Path) int {
	for i, segment := range path {
		if slices.Contains(infer.DataFields[:], segment.Text) {
			break
		}
		if strings.Index(segment.Text, "[") > 0 && !strings.HasSuffix(segment.Text, "[]") {
			return i
		}
	}
	return -1
}

// InTargetPath checks a path at which a replacement may create fields.
func InTargetPath(written spec.Text, options spec.FieldOptions) []*report.Result {
	if !options.Create || !strings.Contains(written.Value, "[") {
		return nil
	}
	path := fieldpath.ParseDotted(written.Value)
	i := bracketedKey(path)
	if i < 0 {
		return nil
	}
	meant := bracketAfterKey().ReplaceAllStringFunc(written.Value, func(match string) string {
		if _, isIndex := (fieldpath.Segment{Text: match[2 : len(match)-1]}).Index(); isIndex || match[2:] == "*]" {
			return match[:1] + "." + match[2:len(match)-1]
		}
		return match[:1] + "." + match[1:]
	})
	result := report.Warnf(report.SpecInvalid, written.At(), "this path creates a key with brackets, %s, as no dot stands before them", path[i])
	return []*report.Result{result.Propose(written.Value, meant)}
}

var bracketAfterKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w\[[^\]]*\]`) })

func (c *Checks) checkAddedKey(r *resource.Resource, add Add) {
	if last := len(add.Path) - 1; bracketedKey(add.Path) == last {
		path := slices.Clone(add.Path)
		result := report.Warnf(report.SpecInvalid, add.Pointer.Origin(), "this path creates a key with brackets, %s", path[last]).
			About(r.Ref(), path.Unescaped()).Suggestf("put a slash before a position in a list, as in /args/0, or /args/- for its end")
		c.hold(r, result, func(root *node.Node) bool { return path.Get(root) != nil })
	}
}

// bracketedFieldSpec checks the path of a field spec.
func bracketedFieldSpec(entry *node.Node) *report.Result {
	written := entry.Get("path")
	path := fieldpath.ParseSlashed(written.Text())
	i := bracketedKey(path)
	if i < 0 {
		return nil
	}
	return report.Warnf(report.SpecInvalid, written.Origin(), "this path takes %s for a key, brackets and all", path[i]).
		Suggestf("leave out the brackets, as a field spec leads through every entry of a list; to pick one, use a replacement")
}
