// Package host runs the engine as a KRM function. It reads and writes ResourceLists, makes a file
// system of the items, and answers each host in the way that loses none of the user's files.
package host

import (
	"cmp"
	"context"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Options are what the function's operator allows. No functionConfig can widen them.
type Options struct {
	// Root is the one folder on disk that may be read, or "" for none.
	// Under `kpt fn render` a relative one starts at the package.
	Root string
	// AsBuild leaves out what only the output for kpt gets, so that it can be compared with that of a build.
	// Such a reply is not saved, so it can expose no Secret.
	AsBuild bool
}

// Reply is the function's answer. On failure it has the input's items.
type Reply struct {
	Results report.Results
	// Shown says that the host shows results itself, and commits what is on stderr.
	Shown bool

	content
	earlier []*yaml.Node
	sources sources
}

// content is a reply's items, in one of two forms.
type content struct {
	// styled items keep their comments and order.
	styled []*yaml.Node
	// bare items are written in kustomize's format, which is several times faster.
	bare []*node.Node
}

// Echo returns the reply that changes nothing.
func Echo(list *List) *Reply {
	return &Reply{content: content{styled: list.Items}, earlier: list.Results, sources: list.sources}
}

// Run answers a ResourceList.
func Run(ctx context.Context, list *List, options Options) (reply *Reply) {
	reply = Echo(list)
	defer func() {
		if cause := recover(); cause != nil {
			reply.Results = report.Results{*report.Errorf(report.InternalError, report.Place{}, "laminate has a fault: %v", cause).
				Suggestf("please report it, with the smallest ResourceList that causes it")}
		}
	}()
	if err := list.checkAliases(); err != nil {
		reply.Results = report.Results{*report.From(err, report.YAMLInvalid, report.Place{})}
		return reply
	}
	r := &run{request: newRequest(list), options: options}
	parallel.Each(len(r.items), itemBatch, func(i int) bool {
		_, _ = r.items[i].document() // kept, with its error, for whatever needs it
		return true
	})
	reply.styled = collect.Map(r.items, func(it *item) *yaml.Node { return selfContained(it.raw) })
	reply.earlier, reply.Shown = collect.Map(list.Results, selfContained), r.caller == kpt

	answer := r.answer(ctx)
	if len(answer.styled) > 0 && r.writesFiles() && !options.AsBuild && !r.results().Failed() {
		r.checkSecrets(ctx, answer.styled)
	}
	if reply.Results = r.results(); !reply.Results.Failed() {
		reply.content = answer
	}
	return reply
}

// run is one call of the function.
type run struct {
	*request
	options Options
	overlay config.Config
	files   *packageFiles
	// unfinished is set if hashes are left to kustomize.
	unfinished bool
	// log has the function's own results, and built the engine's.
	log   report.Log
	built report.Results
	// secrets are those of the build, which its own results must not show either.
	secrets *report.Secrets
}

func (r *run) answer(ctx context.Context) content {
	if r.configure(); r.log.Failed() {
		return content{}
	}
	if r.files = r.openFiles(); r.log.Failed() {
		return content{}
	}
	r.warnOfUnownedOutput()
	if r.overlay.Overlays.Value != "" {
		return r.addOverlays(ctx)
	}
	// kustomize keeps nothing from one build to the next, so there an edit is an ordinary build.
	if r.mode() == config.Edit && r.caller != kustomizeBuild {
		return r.edit(ctx)
	}
	output := r.build(ctx)
	if output == nil {
		return content{}
	}
	switch r.built = output.Results; {
	case r.built.Failed():
		return content{}
	case r.mode() == config.Add:
		return content{styled: r.add(output.Resources)}
	case r.caller == kustomizeBuild && !r.unfinished:
		return content{bare: withUnambiguousHistory(output.Resources)}
	case r.caller == kustomizeBuild || len(r.items) == 0:
		return content{bare: output.Documents()}
	case r.caller.writesInPlace() && len(output.Resources) == 0:
		r.log.Add(report.Errorf(report.OutputConflict, r.overlay.Mode.At(), "nothing was rendered, so mode replace would delete every file of the package").
			Suggestf("use mode add"))
	}
	return content{styled: collect.Map(output.Documents(), (*node.Node).YAML)}
}

func (r *run) configure() {
	for _, it := range r.items {
		if resolved(it.raw).Kind != yaml.MappingNode {
			r.log.Add(report.Errorf(report.ResourceInvalid, it.place(), "this item is not a map"))
		}
	}
	r.findConfigFile()
	r.decodeConfig()
	if r.mode() == config.Replace && r.caller.writesInPlace() && !r.overlay.DeleteSources {
		r.log.Add(report.Errorf(report.SourcesReplaced, r.overlay.Mode.At(),
			"mode replace returns only the rendered resources, "+
				"so this host would delete all other files of the package").
			Suggestf("use mode edit to change the sources, or mode add to write copies; " +
				"if the host only prints, as with -o unwrap, set deleteSources: true"))
	}
}

func (r *run) decodeConfig() {
	doc, err := r.config.document()
	if err != nil {
		r.fail(err, r.config.place())
		return
	}
	overlay, problems := config.Decode(doc)
	for _, problem := range problems {
		r.fail(problem, r.config.place())
	}
	if overlay != nil {
		r.overlay = *overlay
	}
}

func (r *run) mode() string {
	if r.caller.writesInPlace() {
		return cmp.Or(r.overlay.Mode.Value, config.Add)
	}
	return cmp.Or(r.overlay.Mode.Value, config.Replace)
}

// writesFiles reports whether the reply is meant to be saved in a package.
func (r *run) writesFiles() bool {
	return r.caller != kustomizeBuild && (r.mode() != config.Replace || r.overlay.Overlays.Value != "")
}

// fail records an error, at a place unless it has its own.
func (r *run) fail(err error, at report.Place) { r.log.Add(report.From(err, report.ConfigInvalid, at)) }

func (r *run) results() report.Results {
	results := r.overlay.Policy().Apply(slices.Concat(r.built, r.secrets.Redact(r.log.Results())))
	slices.SortStableFunc(results, func(a, b report.Result) int { return cmp.Compare(b.Severity, a.Severity) })
	return results
}

// configFolder is where an inline spec's paths start.
func (r *run) configFolder() string { return path.Dir(r.config.path) }
