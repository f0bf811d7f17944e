package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/plugin"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// PluginRunner runs external plugins.
type PluginRunner = plugin.Runner

// IsHash reports whether a word is one that Hash may return.
func IsHash(word string) bool { return generate.IsHash(word) }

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
