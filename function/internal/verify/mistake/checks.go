// Package mistake finds what builds without an error, and yet is not what its author meant. Each
// rule has a file. The steps tell Checks what they did, and most rules judge only the finished
// resources, since an outer layer may mend what an inner one broke.
package mistake

import (
	"cmp"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Checks is what one build remembers for its rules. The zero value is ready to use.
type Checks struct {
	// layers has the kustomizations that worked on each layer's resources: its own, and its components'.
	layers map[*resource.Layer][]*spec.Kustomization
	// openAPIAt is the first openapi field that names a document.
	openAPIAt report.Place

	images   map[*resource.Layer][]ImageRewriter
	exempt   map[*resource.Resource][]*spec.Exemption
	labels   labelHistory
	envLines map[report.Place]*report.Result
	held     []heldResult
	dropped  []droppedUse
	copies   []Reading
}

// heldResult is about a step, and counts only if the finished resource still shows the mistake.
type heldResult struct {
	about     *resource.Resource
	result    *report.Result
	stillTrue func(root *node.Node) bool
}

func (c *Checks) hold(r *resource.Resource, result *report.Result, stillTrue func(root *node.Node) bool) {
	c.held = append(c.held, heldResult{r, result, stillTrue})
}

// EnterLayer notes the kustomization of a layer that is about to run.
func (c *Checks) EnterLayer(layer *resource.Layer, k *spec.Kustomization) {
	collect.Append(&c.layers, layer.Owner(), k)
	if k.OpenAPI != nil {
		c.openAPIAt = cmp.Or(c.openAPIAt, k.OpenAPI.Path.At())
	}
}

// kustomizationsOver returns the kustomizations that worked on a resource, innermost first.
func (c *Checks) kustomizationsOver(r *resource.Resource) (over []*spec.Kustomization) {
	for layer := range r.Layers() {
		over = append(over, c.layers[layer]...)
	}
	return over
}

// mostCandidates bounds the work for one finding. Past it, a rule says nothing.
const mostCandidates = infer.MostCandidates

// listed joins the first few words for a message.
func listed(words []string) string {
	const most = 4
	if len(words) > most {
		return report.FirstFew(words, most-1)
	}
	return strings.Join(words, ", ")
}

// replacementPath spells a path as a replacement does. It picks an entry by its name where it
// can, since patches shift the positions.
func replacementPath(f infer.Field, root *node.Node) string {
	var path fieldpath.Path
	for _, step := range f.Path {
		root = step.Child(root)
		if name := root.Get("name"); step.IsItem && name != f.Value && infer.StringOf(name) != "" {
			path = path.Select("name", "^"+name.Text()+"$")
		} else {
			path = append(path, step)
		}
	}
	return path.Dotted()
}
