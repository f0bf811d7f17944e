package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source/program"
)

// render runs helm, and returns its output with a digest of the chart's files.
func (r *release) render() (output, source string, err error) {
	err = r.dir.tree.loader.inScratch(func(scratch string) error {
		t, folder, err := r.locate(scratch)
		if err != nil {
			return err
		}
		if source, err = t.digestFolder(folder); err != nil {
			return err
		}
		values, err := r.finalValues(t, folder)
		if err != nil {
			return err
		}
		output, err = r.template(t.fs.(*disk).osPath(folder), values, scratch)
		return err
	})
	if err != nil {
		return "", "", report.From(withoutPath(err), report.HelmFailed, report.Place{})
	}
	if r.dir.tree.remote != nil {
		source = "" // a carried repository has no chart to compare it with
	}
	return output, source, nil
}

// locate returns the chart's folder on this machine, and pulls the chart if it is not there.
func (r *release) locate(scratch string) (*tree, string, error) {
	t := r.dir.tree
	files, onDisk := t.fs.(*disk)
	if !onDisk {
		return nil, "", report.Errorf(report.HelmFailed, report.Place{}, "helm cannot read the chart %s, which is not on disk", r.Name)
	}
	entry, err := t.lookUp(r.dir.name, r.ref)
	switch {
	case err == nil && entry.IsDir:
		return t, entry.Name, nil
	case err == nil:
		return nil, "", t.notAFolder(entry.Name)
	case !errors.Is(err, fs.ErrNotExist) || r.Repo == "":
		result := report.From(t.explain(err, r.dir.name, r.ref, Exact), report.FileMissing, report.Place{})
		result.Suggestion = cmp.Or(result.Suggestion, "put the chart there, or give its repo")
		return nil, "", result
	case t.remote != nil: // the checkout may be the cache's, which must stay as it is
		pulled, err := r.pull(scratch)
		return &tree{loader: t.loader, fs: Folder(pulled)}, "/" + r.Name, err
	}
	folder := join(r.dir.name, r.ref)
	if _, err := t.loader.pulls.get(folder, func() (string, error) { return folder, r.pullTo(files.osPath(folder), scratch) }); err != nil {
		return nil, "", err
	}
	return t, folder, nil
}

// pullTo leaves the chart in the user's tree, whole or not at all, where later builds find it.
func (r *release) pullTo(target, scratch string) error {
	pulled, err := r.pull(scratch)
	if err != nil {
		return err
	}
	draft, err := draftBeside(target)
	if err == nil {
		defer func() { _ = os.RemoveAll(draft) }()
		chart := filepath.Join(draft, "chart")
		if err = os.CopyFS(chart, os.DirFS(filepath.Join(pulled, r.Name))); err == nil {
			err = publish(chart, target)
		}
	}
	if err != nil {
		return report.Errorf(report.HelmFailed, report.Place{}, "the chart cannot be saved as %s: %v", r.shown(), withoutPath(err))
	}
	return nil
}

// pull downloads the chart, and returns the folder that holds its folder.
func (r *release) pull(scratch string) (string, error) {
	l, what := r.dir.tree.loader, fmt.Sprintf("the chart %s from %s", r.Name, Redact(r.Repo))
	switch {
	case !l.options.Network.Allowed:
		return "", notCarried(what)
	case l.options.Network.Offline:
		return "", offline(what).Suggestf("leave out --offline, or put the chart at %s", r.shown())
	}
	defer l.track(what)()
	into := filepath.Join(scratch, "pulled")
	_, err := r.helm(r.pullArguments(into), scratch, what+" cannot be pulled")
	return into, err
}

func (r *release) template(folder string, values []valuesFile, scratch string) (string, error) {
	var paths []string
	shown := []string{folder, r.shown()}
	for i, file := range values {
		// Names of our own, since helm would split the user's at commas.
		name := filepath.Join(scratch, fmt.Sprintf("values-%d.yaml", i))
		if err := os.WriteFile(name, file.data, 0o600); err != nil {
			return "", err
		}
		paths, shown = append(paths, name), append(shown, name, cmp.Or(file.path, "valuesInline"))
	}
	args := r.withDefaults(r.dir.tree.loader.options.Helm).templateArguments(folder, paths)
	return r.helm(args, scratch, "helm cannot render the chart "+r.Name, shown...)
}

// helm runs one command. Its failure is reported with some paths, given in turn with what to show
// for them, replaced.
func (r *release) helm(args arguments, scratch, failure string, shown ...string) (string, error) {
	l := r.dir.tree.loader
	command := cmp.Or(l.options.Helm.Command, "helm")
	home := r.globals.ConfigHome
	if home == "" || r.dir.tree.remote != nil { // helm runs the plugins that it finds there
		home = filepath.Join(scratch, "helm")
	}
	env := append(os.Environ(), "HELM_CONFIG_HOME="+home, "HELM_CACHE_HOME="+home+"/.cache", "HELM_DATA_HOME="+home+"/.data")
	output, err := program.Command{Path: command, Args: args, Env: env, Detached: true}.Run(l.ctx)
	switch {
	case err == nil:
		return string(output.Stdout), nil
	case errors.Is(err, program.ErrNotFound):
		return "", report.Errorf(report.HelmFailed, report.Place{}, "the chart %s needs %s, which is not installed", r.Name, path.Base(filepath.ToSlash(command))).
			Suggestf("install helm 3 or 4, or name it with --helm-command")
	}
	result := report.Errorf(report.HelmFailed, report.Place{}, "%s: %v", failure, err)
	return "", Quote(result, "helm", Tidy(output.Stderr, append(shown, scratch, ".")...))
}
