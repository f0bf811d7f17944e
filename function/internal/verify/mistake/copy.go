package mistake

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Source is the field that a replacement reads. It is empty for a sourceValue.
type Source struct {
	Resource *resource.Resource
	Path     fieldpath.Path
}

// Copy is a value that a replacement is about to write in one field.
type Copy struct {
	Source Source
	Target *resource.Resource
	// Path is the target's path as it is written, and At is where.
	Path fieldpath.Path
	At   report.Place
	// Keys are those of the maps on the way to the field. In embedded text, the first is empty.
	Keys fieldpath.Path
	// Holder is the map that has the field, and Old is nil if the field is new.
	Holder, Old, Value *node.Node
	Options            spec.FieldOptions
}

// Copied looks for a value that does not mean in its new field what it meant in its old one.
func (c *Checks) Copied(copied Copy) {
	c.checkEncoding(copied)
	c.checkImagePart(copied)
}

// holdWhileKept reports a copy if a value of the finished target still passes a test.
func (c *Checks) holdWhileKept(copied Copy, result *report.Result, isKept func(text string) bool) {
	target, path := copied.Target, copied.Path
	if target.LocalConfig() {
		return
	}
	c.hold(target, result.About(target.Ref(), path.Dotted()), func(root *node.Node) bool {
		reached, _ := path.Find(root) // as far as a pattern, or embedded text
		for n := range reached.All() {
			if n.IsScalar() && isKept(n.Text()) {
				return true
			}
		}
		return false
	})
}

func containing(part string) func(string) bool {
	return func(text string) bool { return strings.Contains(text, part) }
}
