package helm

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/chartrepo"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// loadedChart is a chart with its dependencies. Releases share it, so it never changes once it is loaded.
type loadedChart struct {
	helmchart.Metadata
	files  chartFiles
	digest string
	// shown is the chart's folder as results show it, or its name and version.
	shown string
	// archive says where a remote chart came from.
	archive chartrepo.Archive
	// private are its files that git ignores.
	private []*source.File
	// kinds are those that its CRDs serve, read on first use.
	kinds     []string
	kindsOnce sync.Once
	chance    func() chance
}

type chartKey struct {
	top    *source.Dir
	path   string
	remote helmchart.Remote
}

// load reads or fetches a release's chart, once for all releases.
func (i *Inflater) load(ctx context.Context, top *source.Dir, spec helmchart.Release) (*loadedChart, error) {
	if spec.Remote.URL != "" {
		return i.loadRemote(ctx, spec.Remote)
	}
	folder := fromTop(spec.Path)
	return i.charts.Get(chartKey{top: top, path: folder}, func() (*loadedChart, error) {
		chart, err := readChart(top, folder)
		if err != nil {
			return nil, err
		}
		present := chart.files.subcharts()
		for _, dependency := range chart.Dependencies {
			if slices.Contains(present, dependency.Name) {
				continue
			}
			if err := i.addDependency(ctx, chart, top, folder, dependency); err != nil {
				return nil, report.From(err, report.HelmFailed, report.Place{}).
					Notef(report.Place{}, "the chart %s depends on %s", chart.shown, dependency.Name)
			}
		}
		chart.digest, chart.chance = chart.files.digest(), sync.OnceValue(chart.files.chance)
		return chart, nil
	})
}

// fromTop keeps a path inside the repository, as the controllers do.
func fromTop(ref string) string { return fspath.Relative("/", path.Join("/", ref)) }

func (i *Inflater) loadRemote(ctx context.Context, remote helmchart.Remote) (*loadedChart, error) {
	return i.charts.Get(chartKey{remote: remote}, func() (*loadedChart, error) {
		archive, err := i.Repositories.Fetch(ctx, i.Network, remote)
		if err != nil {
			return nil, err
		}
		chart := &loadedChart{files: chartFiles{}, archive: archive}
		if err = chart.files.unpack(".", archive.Data, newRoom()); err == nil {
			chart.Metadata, err = chart.files.metadata(".")
		}
		if err != nil {
			return nil, notAChart(chartrepo.Title(remote), err)
		}
		chart.shown = path.Base(chart.Name + "-" + chart.Version)
		chart.digest, chart.chance = chart.files.digest(), sync.OnceValue(chart.files.chance)
		return chart, nil
	})
}

func notAChart(what string, cause error) error {
	return failf("%s cannot be loaded: %v", what, cause)
}

func failf(format string, args ...any) *report.Result {
	return report.Errorf(report.HelmFailed, report.Place{}, format, args...)
}

// readChart reads a folder or an archive of the repository.
func readChart(top *source.Dir, ref string) (*loadedChart, error) {
	if err := top.Lacks(ref); err != nil {
		return nil, err
	}
	chart, room := &loadedChart{files: chartFiles{}, shown: top.Display(ref)}, newRoom()
	archive, folder, err := top.Peek(ref)
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		err = chart.files.unpack(".", archive.Data, room)
	default:
		if err := top.Lacks(path.Join(ref, "Chart.yaml")); err != nil {
			return nil, err
		}
		if !top.View().IsFile(path.Join(ref, "Chart.yaml")) {
			break // it may be a whole repository, which need not be read to say so
		}
		lacks := func(name string) bool { return top.Lacks(path.Join(ref, name)) != nil }
		_, err = readFolder(folder, readIgnoreRules(folder), lacks, func(name string, file *source.File) error {
			if file.Private && !strings.HasPrefix(name, "charts/") { // git often ignores what helm has pulled
				chart.private = append(chart.private, file)
			}
			return chart.files.add(name, file.Data, room)
		})
	}
	if result, isResult := errors.AsType[*report.Result](err); isResult {
		return nil, result
	}
	if err == nil {
		chart.Metadata, err = chart.files.metadata(".")
	}
	if err != nil {
		return nil, notAChart("the chart "+chart.shown, err)
	}
	return chart, nil
}

// addDependency does what `helm dependency build` would, which leaves a dependency's own as they are.
func (i *Inflater) addDependency(ctx context.Context, chart *loadedChart, top *source.Dir, folder string,
	dependency helmchart.Dependency,
) (err error) {
	var subchart *loadedChart
	if ref, isLocal := dependency.Folder(folder); isLocal {
		subchart, err = readDependency(top, fromTop(ref), dependency.Version)
	} else {
		remote := helmchart.Remote{URL: dependency.Repository, Name: dependency.Name, Version: dependency.Version}
		host, _ := hosts.Of(remote.URL)
		remote.PlainHTTP = host.SkipsProxy() // as docker assumes of a registry on this machine
		subchart, err = i.loadRemote(ctx, remote)
	}
	if err != nil {
		return err
	}
	for name, data := range subchart.files {
		chart.files[fmt.Sprintf("charts/%s/%s", path.Base(subchart.Name+"-"+subchart.Version), name)] = data
	}
	chart.private = append(chart.private, subchart.private...)
	return nil
}

func readDependency(top *source.Dir, ref, versions string) (*loadedChart, error) {
	chart, err := readChart(top, ref)
	if err != nil {
		return nil, err
	}
	wanted, err := semver.NewConstraint(versions)
	if err != nil {
		return nil, failf("%q is not a version or a range of versions", versions)
	}
	if version, err := semver.NewVersion(chart.Version); err != nil || !wanted.Check(version) {
		return nil, failf("the chart %s has the version %s, where %s is needed", chart.shown, chart.Version, versions).
			Suggestf("change the dependency's version, in Chart.lock too if there is one")
	}
	return chart, nil
}
