package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/input/chartrepo"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// unreachableProxy has a port on which nothing can listen.
const unreachableProxy = "127.0.0.1:0"

// render runs helm, and returns its output with a digest of the chart's files.
func (r *release) render(ctx context.Context) (output, filesDigest string, err error) {
	scratch, err := os.MkdirTemp("", "laminate-")
	if err != nil {
		return "", "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	chart, err := r.locate(ctx, scratch)
	if err != nil {
		return "", "", err
	}
	folder := filepath.Join(scratch, "copy", chart.Base())
	if filesDigest, err = r.copyChart(ctx, chart, folder); err != nil {
		return "", "", err
	}
	if !r.IncludeCRDs {
		if r.crds, err = r.readCRDs(folder); err != nil {
			return "", "", err
		}
	}
	if r.inRemoteLayer() {
		filesDigest = "" // a carried repository has no chart to compare it with
	}
	values, err := r.finalValues(chart)
	if err != nil {
		return "", "", err
	}
	r.noteChance(values...)
	output, err = r.template(ctx, folder, values, scratch)
	return output, filesDigest, err
}

// locate returns the chart's folder on this machine, and pulls the chart if it is not there.
func (r *release) locate(ctx context.Context, scratch string) (*source.Dir, error) {
	chart, missing := r.findFolder()
	switch {
	case missing == nil:
		return chart, nil
	case missing.Code != report.FileMissing || r.Repo == "":
		return nil, missing
	case r.inRemoteLayer(): // the checkout may be the cache's, which must stay as it is
		pulled, err := r.pull(ctx, scratch)
		if err != nil {
			return nil, err
		}
		return source.NewLoader(source.Folder(pulled), source.Options{}).Root(r.Name)
	}
	layerPath, onDisk := r.layer.OSPath()
	if !onDisk {
		return nil, report.Errorf(report.HelmFailed, report.Place{},
			"helm cannot save the chart %s, as its layer is not on disk", r.Name)
	}
	target := filepath.FromSlash(r.ref)
	if !filepath.IsAbs(target) {
		target = filepath.Join(layerPath, target)
	}
	if _, err := r.inflater.pulls.Get(target, func() (struct{}, error) { return struct{}{}, r.pullTo(ctx, target, scratch) }); err != nil {
		return nil, err
	}
	if chart, missing = r.findFolder(); missing != nil {
		return nil, missing
	}
	return chart, nil
}

func (r *release) findFolder() (*source.Dir, *report.Result) {
	file, folder, err := r.layer.Peek(r.ref)
	switch {
	case file != nil:
		return nil, report.Errorf(report.FileUnreadable, report.Place{}, "%s is a file, where a folder is needed", file.Source.Path)
	case err != nil:
		result := report.From(err, report.FileMissing, report.Place{})
		if len(result.Proposals) > 0 {
			result.Proposals = r.proposeFolder(result.Proposals[0].Proposed)
		} else {
			result.Suggestion = cmp.Or(result.Suggestion, "put the chart there, or give its repo")
		}
		return nil, result
	}
	return folder, nil
}

// proposeFolder turns a corrected path into corrections of the two settings that it was made from.
func (r *release) proposeFolder(meant string) []report.Proposal {
	var proposals []report.Proposal
	if home := path.Dir(meant); home != path.Dir(r.ref) {
		proposals = append(proposals, report.Proposal{Key: "chartHome", Current: r.globals.ChartHome, Proposed: home})
	}
	if name := path.Base(meant); name != path.Base(r.ref) {
		proposals = append(proposals, report.Proposal{Key: "name", Current: r.Name, Proposed: name})
	}
	return proposals
}

// pullTo leaves the chart in the user's tree, whole or not at all, where later builds find it.
func (r *release) pullTo(ctx context.Context, target, scratch string) error {
	pulled, err := r.pull(ctx, scratch)
	if err != nil {
		return err
	}
	draft, err := save.DraftFolder(target)
	if err == nil {
		defer func() { _ = os.RemoveAll(draft) }()
		chart := filepath.Join(draft, "chart")
		if err = os.CopyFS(chart, os.DirFS(filepath.Join(pulled, r.Name))); err == nil {
			err = save.CommitFolder(chart, target)
		}
	}
	if err != nil {
		return report.Errorf(report.HelmFailed, report.Place{}, "the chart cannot be saved as %s: %v", r.displayPath(), fspath.WithoutPath(err))
	}
	return nil
}

// pull downloads the chart, and returns the folder that holds its folder.
func (r *release) pull(ctx context.Context, scratch string) (string, error) {
	network, what := r.inflater.Network, fmt.Sprintf("the chart %s from %s", r.Name, remoteurl.Redact(r.Repo))
	if network.Offline {
		return "", fetch.OfflineError(what).Suggestf("leave out --offline, or put the chart at %s", r.displayPath())
	}
	into := filepath.Join(scratch, "pulled")
	if network.Hosts != nil {
		return into, r.download(ctx, filepath.Join(into, r.Name))
	}
	defer network.ShowProgress(what)()
	_, err := r.helm(ctx, r.PullArguments(into), scratch, what+" cannot be pulled", nil)
	return into, err
}

// download stands in for `helm pull` under a rule on hosts, since helm contacts loopback addresses
// without the proxy.
func (r *release) download(ctx context.Context, folder string) error {
	remote := helmchart.Remote{URL: r.Repo, Name: r.Name, Version: r.Version}
	if r.Devel {
		remote.Version = cmp.Or(r.Version, ">0.0.0-0")
	}
	archive, err := r.inflater.Repositories.Fetch(ctx, r.inflater.Network, remote)
	if err != nil {
		return err
	}
	err = readArchive(archive.Data, newRoom(), func(name string, data []byte) error {
		return writeBelow(folder, name, data)
	})
	if err != nil {
		return notAChart(chartrepo.Title(remote), fspath.WithoutPath(err))
	}
	return nil
}

func (r *release) template(ctx context.Context, folder string, values []valuesFile, scratch string,
	flags ...string,
) (string, error) {
	var paths []string
	shown := []string{folder, r.displayPath()}
	for i, file := range values {
		// Names of our own, since helm would split the user's at commas.
		name := filepath.Join(scratch, fmt.Sprintf("values-%d.yaml", i))
		if err := os.WriteFile(name, file.data, 0o600); err != nil {
			return "", err
		}
		paths, shown = append(paths, name), append(shown, name, cmp.Or(file.path, "valuesInline"))
	}
	args := withDefaults(r.Chart, r.inflater.Options).TemplateArguments(folder, paths)
	if progress := r.inflater.Progress; progress != nil {
		progress("the chart "+r.Name, false)
		defer progress("the chart "+r.Name, true)
	}
	return r.draw(ctx, func() (string, error) {
		return r.helm(ctx, append(args, flags...), scratch, "helm cannot render the chart "+r.Name, values, shown...)
	})
}

// helm runs one command. If it fails, shown gives the paths to replace in its stderr, as pairs for
// program.Sanitize, and the values that it was given are masked there.
func (r *release) helm(ctx context.Context, args []string, scratch, failure string, values []valuesFile,
	shown ...string,
) (string, error) {
	command := r.inflater.command()
	home := r.globals.ConfigHome
	if home == "" || r.inRemoteLayer() || r.layer.Confined() { // helm runs the plugins that it finds there
		home = filepath.Join(scratch, "helm")
	}
	env := append(os.Environ(), "HELM_CONFIG_HOME="+home, "HELM_CACHE_HOME="+home+"/.cache", "HELM_DATA_HOME="+home+"/.data")
	if r.timeZone != "" {
		env = append(env, "TZ="+r.timeZone)
	}
	var output program.Output
	err := r.inflater.Network.Hosts.Proxied(ctx, func(proxyURL string) (err error) {
		if r.inflater.Network.Offline { // helm would download what a values.schema.json refers to
			proxyURL = "http://" + unreachableProxy
		}
		env := append(env, hosts.ProxyVariables(proxyURL)...)
		output, err = program.Command{Path: command, Args: args, Env: env, Timeout: r.timeout, Detached: true}.Run(ctx)
		return err
	})
	switch refusal, refused := errors.AsType[*report.Result](err); {
	case refused:
		return "", refusal
	case err == nil:
		return string(output.Stdout), nil
	case strings.Contains(output.Stderr, "dial tcp "+unreachableProxy):
		return "", fetch.OfflineError("a reference in the values.schema.json of the chart " + r.Name).
			Suggestf("leave out --offline")
	case errors.Is(err, program.ErrNotFound) && filepath.Base(command) != command:
		return "", report.Errorf(report.HelmFailed, report.Place{},
			"the chart %s needs helm, but --helm-command names no program", r.Name).
			Suggestf("correct that path, which starts at the working directory")
	case errors.Is(err, program.ErrNotFound):
		return "", report.Errorf(report.HelmFailed, report.Place{}, "the chart %s needs %s, which is not installed", r.Name, path.Base(filepath.ToSlash(command))).
			Suggestf("install helm 3 or 4, or name it with --helm-command")
	}
	result := report.Errorf(report.HelmFailed, report.Place{}, "%s: %v", failure, err)
	stderr := program.Sanitize(output.Stderr, append(shown, scratch, ".")...)
	return "", program.WithStderr(result, "helm", r.secretsIn(values).Mask(stderr))
}

// withDefaults fills in the settings that the command line gives for every chart.
func withDefaults(c helmchart.Chart, flags Options) helmchart.Chart {
	if len(c.APIVersions) == 0 {
		c.APIVersions = flags.APIVersions
	}
	c.KubeVersion, c.Debug = cmp.Or(c.KubeVersion, flags.KubeVersion), c.Debug || flags.Debug
	return c
}
