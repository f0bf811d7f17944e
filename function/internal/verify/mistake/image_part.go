package mistake

import (
	"regexp"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
)

// checkImagePart reports a delimiter that picks the wrong part of an image, as when the image has no
// registry, or one with a port.
func (c *Checks) checkImagePart(copied Copy) {
	delimiter, index := copied.Options.Delimiter, copied.Options.Index
	if delimiter == "" || index < 0 || !infer.EndsWithWord(lastKey(copied.Keys), "Image") {
		return
	}
	old, value := copied.Old.Text(), copied.Value.Text()
	parts := strings.Split(old, delimiter)
	var problem, cure string
	switch {
	case old == "":
		return
	case delimiter == "/" && len(parts) == 1 && index == 0 && !isWholeImage(value, old):
		problem = "has no /, so the value takes the place of all of it"
		cure = "write the image with its registry, as in docker.io/library/NAME, " +
			"or put the value before it with index: -1"
		parts[0] = value
	case delimiter == "/" && index >= len(parts) && hasTag(old):
		problem = "has too few parts, so the value goes after its tag"
		cure = "write the image with its registry, or correct the index"
		parts = append(parts, value)
	case delimiter == ":" && index == 1 && len(parts) > 1 &&
		strings.Contains(parts[1], "/") && !strings.Contains(value, "/"):
		problem = "has a registry with a port, so the value takes the place of the port and the name"
		cure = "write index: 2 for the tag of this image, or set it with images"
		parts[1] = value
	case delimiter == ":" && index == 1 && len(parts) == 2 && strings.Contains(parts[0], "@") && isVersion(value):
		problem = "has a digest and no tag, so the value takes the place of the digest's digits"
		cure = "write the image with a tag, or set it with images"
		parts[1] = value
	case index == 0 && followsName(delimiter, value) && !strings.Contains(strings.Join(parts[1:], ""), "/"):
		problem = "loses its name to a tag or a digest, as index 0 is the part before " + delimiter
		cure = "write index: 1"
		parts[0] = value
	default:
		return
	}
	written := strings.Join(parts, delimiter)
	result := report.Warnf(report.ValueMisread, copied.At, "an image of %s %s", copied.Target, problem).
		Notef(copied.Old.Origin(), "the image is set here").Suggestf("%s", cure)
	c.holdWhileKept(copied, result, func(text string) bool { return text == written })
}

var versionTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(latest|v\d+|v?\d+(\.\d+)+(-[\w.-]+)?)$`)
})

func isVersion(value string) bool { return versionTag().MatchString(value) }

// followsName reports whether a value is what an image has after a delimiter.
func followsName(delimiter, value string) bool {
	return delimiter == ":" && isVersion(value) || delimiter == "@" && strings.HasPrefix(value, "sha256:")
}

// isWholeImage reports whether a value can stand for an image, and not only for its registry.
func isWholeImage(value, old string) bool {
	name, _, _ := schema.SplitImage(value)
	if isHost := !strings.Contains(name, "/") && (strings.Contains(name, ".") || name == "localhost"); isHost {
		return false
	}
	return hasTag(value) || !hasTag(old)
}

func hasTag(image string) bool {
	_, tag, digest := schema.SplitImage(image)
	return tag != "" || digest != ""
}
