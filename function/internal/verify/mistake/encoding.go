package mistake

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkEncoding reports base64 that is copied to where text belongs, and the reverse. No message
// quotes the value.
func (c *Checks) checkEncoding(copied Copy) {
	fromBase64 := holdsBase64(copied.Source.Resource, copied.Source.Path)
	if fromBase64 == holdsBase64(copied.Target, copied.Path) {
		return
	}
	text := firstText(copied.Value)
	decoded, err := base64.StdEncoding.DecodeString(text)
	switch {
	case !fromBase64 && err != nil && copied.Options.Delimiter == "" && !strings.Contains(text, "${"):
		result := report.Warnf(report.ValueMisread, copied.At,
			"this copies plain text into %s of %s, which takes base64",
			copied.Path[0], copied.Target).Suggestf("copy it into a Secret's stringData, or a ConfigMap's data")
		c.holdWhileKept(copied, result, containing(text))
	case fromBase64 && err == nil && isText(decoded) && !mayTakeBase64(copied, decoded):
		c.holdWhileKept(copied, stillEncoded(copied.Source, copied.At), containing(text))
	}
}

// InVar checks a var that is used. Only its name can tell whether base64 is meant.
func InVar(v spec.Var, source Source, value *node.Node) []*report.Result {
	if !holdsBase64(source.Resource, source.Path) || base64Name().MatchString(v.Name) {
		return nil
	}
	if decoded, err := base64.StdEncoding.DecodeString(value.Text()); err != nil || !isText(decoded) || isPEM(decoded) {
		return nil
	}
	return []*report.Result{stillEncoded(source, v.At)}
}

func stillEncoded(source Source, at report.Place) *report.Result {
	return report.Warnf(report.ValueMisread, at, "this copies %s of %s while it is still encoded as base64",
		source.Path.Dotted(), source.Resource).
		Suggestf("refer to the Secret, as with secretKeyRef, or copy from stringData or a ConfigMap's data")
}

// holdsBase64 reports whether a path leads into the encoded data of a Secret or a ConfigMap.
func holdsBase64(r *resource.Resource, path fieldpath.Path) bool {
	if r == nil || len(path) == 0 {
		return false
	}
	switch id := r.ID(); path[0].Text {
	case "data":
		return id.Kind == "Secret" && id.Group == ""
	case "binaryData":
		return id.Kind == "ConfigMap" && id.Group == ""
	}
	return false
}

// firstText returns a scalar's text, or that of a map's first value that has any.
func firstText(n *node.Node) string {
	for _, value := range n.Fields() {
		if value.Text() != "" {
			return value.Text()
		}
	}
	return n.Text()
}

func isText(data []byte) bool {
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return len(data) > 0 && utf8.Valid(data) && !bytes.ContainsFunc(data, isBinary)
}

func isPEM(data []byte) bool { return bytes.Contains(data, []byte("-----BEGIN ")) }

// mayTakeBase64 goes by the names of the field and of its entry, and by what is around the value.
func mayTakeBase64(copied Copy, decoded []byte) bool {
	kind := copied.Target.ID().Kind
	isData := len(copied.Keys) > 0 && copied.Keys[0].Text != "" && (kind == "ConfigMap" || kind == "Secret")
	name := copied.Holder.Get("name").Text()
	isVariable := copied.Keys.HasSuffix("env", "value")
	if isPEM(decoded) && !isData && !isVariable { // most APIs take PEM as bytes
		return true
	}
	if strings.HasPrefix(copied.Old.Text(), "Basic ") || lastKey(copied.Keys) == "auth" {
		return true
	}
	return base64Name().MatchString(lastKey(copied.Keys)) || isVariable && base64Name().MatchString(name)
}

// base64Name matches the names that ask for base64, and those of values that only have to change.
var base64Name = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:base64|b64|encoded|bundle|checksum|hash)|[a-z]Data$|-data$`)
})
