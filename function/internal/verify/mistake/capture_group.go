package mistake

import (
	"regexp"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
)

// InImage reports an entry of images that refers to a group of its pattern, as $1, ${1} or \1.
func InImage(entry spec.Image) (results []*report.Result) {
	for _, key := range [...]string{"newName", "newTag"} {
		value := entry.Node.Get(key)
		if !strings.ContainsAny(value.Text(), `$\`) {
			continue
		}
		if group := captureGroup().FindString(value.Text()); group != "" {
			results = append(results, report.Warnf(report.SpecInvalid, value.Origin(), "%s is plain text, so %s ends up in the image", key, group).
				Suggestf("write one entry for each image, with its whole %s", key))
		}
	}
	return results
}

var captureGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[$\\]\d+|\$\{\d+\}`) })
