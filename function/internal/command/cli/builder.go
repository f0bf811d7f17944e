package cli

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/chartrepo"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helm"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
)

// buildFlags are the flags of every command that builds: kustomize's, and a few of laminate's own.
type buildFlags struct {
	option.Options
	// unrestrictedWithin is the top of the repository, if its project file has lifted the load restrictor.
	unrestrictedWithin string
	crds               []string
	// boundary, hosts and gitIgnores are set only by check and diff.
	boundary   source.Boundary
	hosts      *hosts.Rule
	gitIgnores source.GitIgnores
	offline    bool
	helm       helm.Options
	// charts is shared by the builders of a command.
	charts  *chartrepo.Client
	plugins engine.PluginRunner
}

func addBuildFlags(cmd *cobra.Command) *buildFlags {
	f, set := &buildFlags{charts: &chartrepo.Client{}}, cmd.Flags()
	set.SortFlags = false
	addOptionFlags(cmd, &f.Options)
	set.StringArrayVar(&f.crds, "crds", nil,
		"the `path` or URL of CRDs, or of a catalogue of JSON schemas (repeatable)")
	set.BoolVar(&f.offline, "offline", false, "refuse the network; cached commits, schemas and charts still serve")

	set.BoolVar(&f.helm.Enabled, "enable-helm", false, "render helmCharts, and the charts of Flux and Argo CD")
	set.StringVar(&f.helm.Command, "helm-command", "helm", "the helm `program`")
	set.StringArrayVar(&f.helm.APIVersions, "helm-api-versions", nil, "an API `version` for helm's Capabilities (repeatable)")
	set.StringVar(&f.helm.KubeVersion, "helm-kube-version", "", "the Kubernetes `version` for helm's Capabilities")
	set.BoolVar(&f.helm.Debug, "helm-debug", false, "run helm with --debug")

	set.BoolVar(&f.plugins.Enabled, "enable-alpha-plugins", false, "run container functions, exec plugins and helm")
	set.BoolVar(&f.plugins.Exec, "enable-exec", false, "also run exec functions; only for trees that you trust")
	set.BoolVar(&f.plugins.Network, "network", false, "give the network to containers that ask for it")
	set.StringVar(&f.plugins.NetworkName, "network-name", "bridge", "has no effect, as in kustomize")
	set.StringArrayVar(&f.plugins.Mounts, "mount", nil, "a `mount` for containers (repeatable)")
	set.StringArrayVarP(&f.plugins.Env, "env", "e", nil, "a `NAME[=VALUE]` for functions (repeatable)")
	set.BoolVar(&f.plugins.AsCurrentUser, "as-current-user", false, "run containers as you, not as nobody")
	set.Bool("stack-trace", false, "has no effect")
	set.Lookup("stack-trace").Hidden = true
	return f
}

// builder builds folders of one file system as the flags ask.
type builder struct {
	loader   *source.Loader
	options  engine.Options
	schemas  *schemas.Sources
	policy   report.Policy
	progress *progress
}

// open returns a builder, which the caller must close. The working directory is source.Disk("").
func (f *buildFlags) open(cmd *cobra.Command, files source.LocalFS) *builder {
	plugins, progress := f.plugins, newProgress(cmd.ErrOrStderr())
	network := &fetch.Network{Offline: f.offline, Hosts: f.hosts, CacheDir: cacheDir()}
	inflater := &helm.Inflater{
		Options:      f.helm,
		Network:      network,
		Repositories: f.charts,
		Cluster:      sync.OnceValue(f.cluster),
	}
	network.Progress, inflater.Progress = progress.waitsFor("fetching"), progress.waitsFor("rendering")
	inflater.Options.Enabled = f.helm.Enabled || plugins.Enabled // as in kustomize
	plugins.Context = cmd.Context()
	options := f.Options
	options.ManagedByLabel = options.ManagedByLabel || os.Getenv("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on"
	return &builder{
		loader: source.NewLoader(f.boundary.Confine(files), source.Options{
			Context:            cmd.Context(),
			Unrestricted:       f.LoadRestrictor == option.Unrestricted,
			UnrestrictedWithin: f.unrestrictedWithin,
			GitIgnores:         f.gitIgnores,
			Fetcher:            network,
			Inflater:           inflater,
		}),
		options: engine.Options{Options: options, Functions: &plugins},
		schemas: schemas.New(cmd.Context(), schemas.Options{
			Refs: f.crds, Files: files, GitIgnores: f.gitIgnores, Network: network, Charts: inflater.CRDFiles,
		}),
		policy:   f.Policy(),
		progress: progress,
	}
}

// cluster is what --kube-version means to a chart. Validation reports a version that is not valid.
func (f *buildFlags) cluster() helm.Cluster {
	minor, err := validate.ParseVersion(f.KubeVersion)
	if err != nil {
		return helm.Cluster{}
	}
	version := minor.String() + ".0"
	if strings.Count(f.KubeVersion, ".") > 1 {
		version = f.KubeVersion
	}
	return helm.Cluster{Version: version, APIVersions: builtin.APIVersions(int(minor))}
}

func cacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "laminate")
}

func (b *builder) close() {
	b.loader.Close()
	b.progress.clear()
}

// build builds a path or a git URL, and judges it. The folder is nil if there is none.
func (b *builder) build(name string) (*source.Dir, *engine.Output) {
	dir, output := b.render(name)
	return dir, b.judge(output)
}

// render is build without validation or the policy.
func (b *builder) render(name string) (*source.Dir, *engine.Output) {
	dir, err := b.loader.Root(name)
	if err != nil {
		return nil, &engine.Output{Results: report.Results{*report.From(err, report.FileMissing, report.Place{})}}
	}
	return dir, engine.Build(engine.Input{Dir: dir}, b.options)
}

// judge validates a build if the flags ask for that, and applies the policy.
func (b *builder) judge(output *engine.Output) *engine.Output {
	output.Add(validate.Rejections(output.Resources, &b.options.Options, b.schemas))
	output.Results = b.policy.Apply(output.Results)
	return output
}

// fleet returns a builder of many overlays, which shows its progress.
func (b *builder) fleet() fleet.Builder {
	return fleet.Builder{Options: b.options, Progress: b.progress.count}
}
