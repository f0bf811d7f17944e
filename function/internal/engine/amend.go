package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/plugin"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/reference"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// PluginRunner runs external plugins.
type PluginRunner = plugin.Runner

// Hash returns the suffix that a generated resource with this content gets.
func Hash(r *resource.Resource) string { return generate.Hash(r) }

// IsHash reports whether a word is one that Hash may return.
func IsHash(word string) bool { return generate.IsHash(word) }

// Relink updates the references among documents that carry their former ids, and runs no other step.
// It drops the results, since a build reports a malformed reference too.
func Relink(docs []*node.Node, fields *schema.Fields, inferReferences bool) []*node.Node {
	log := &step.Log{}
	c := step.NewContext(&resource.Build{Schema: schema.Builtin(), Warn: log.Report}, log, &resource.Layer{InfersReferences: inferReferences})
	for _, doc := range docs {
		c.Set.Add(doc, doc.Origin())
	}
	reference.Resolve(c, fields.References, reference.Options{})
	if inferReferences {
		reference.FollowInferred(c, infer.Search(c.Set, fields))
	}
	return (&Output{Resources: c.Set.All()}).Documents()
}

// Amend passes each finished resource through one more step, such as a controller's. It returns the
// step's results, and leaves the output's alone.
func (o *Output) Amend(by resource.Revision, edit func(*resource.Resource) *node.Node) report.Results {
	log := &step.Log{}
	build := &resource.Build{Schema: schema.Builtin(), Warn: log.Report, Step: by}
	for _, r := range o.Resources {
		build.KeepRevisions, build.Step.Layer = len(r.Revisions) > 0, r.Layer
		c := step.NewContext(build, log, r.Layer)
		c.Set.Update(r, edit(r))
		c.CheckIdentity(r)
	}
	return log.Results()
}
