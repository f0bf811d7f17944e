package helm

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// installation is a chart as a controller's release uses it.
type installation struct {
	*release
	spec  helmchart.Release
	chart *loadedChart
	// replaced has the files that the release changes in the chart.
	replaced chartFiles
}

// Render returns the documents of a release, from the cache if they are there.
func (i *Inflater) Render(ctx context.Context, top *source.Dir, spec helmchart.Release) (*source.Rendered, error) {
	rendered, err := i.install(ctx, top, spec)
	if err != nil {
		return nil, report.From(fspath.WithoutPath(err), report.HelmFailed, report.Place{})
	}
	return rendered, nil
}

func (i *Inflater) install(ctx context.Context, top *source.Dir, spec helmchart.Release) (*source.Rendered, error) {
	chart, err := i.load(ctx, top, spec)
	if err != nil {
		return nil, err
	}
	in := &installation{spec: spec, chart: chart, replaced: chartFiles{}}
	in.release = &release{inflater: i, layer: top, shown: chart.shown, timeout: releaseTime}
	in.Chart = i.settings(spec, chart)
	if err := cmp.Or(in.Validate(), in.replaceVersion(), in.replaceDefaults()); err != nil {
		return nil, err
	}
	if in.values, err = in.read(spec.Values); err != nil {
		return nil, err
	}
	for _, file := range chart.private {
		in.notePrivate(file)
	}
	file, err := in.output(ctx)
	if err != nil {
		return nil, err
	}
	if !spec.IncludeCRDs {
		i.rendered.Store(chart, nil)
	}
	return &source.Rendered{File: file, Chart: chart.Metadata, ChartDigest: chart.digest}, nil
}

// settings returns those that a release shares with an entry of helmCharts.
func (i *Inflater) settings(spec helmchart.Release, chart *loadedChart) helmchart.Chart {
	cluster := i.Cluster()
	var ownKinds []string
	if spec.IncludeCRDs {
		ownKinds = chart.ownKinds()
	}
	return helmchart.Chart{
		Name:        cmp.Or(chart.Name, chart.shown),
		ReleaseName: spec.Name,
		Namespace:   cmp.Or(spec.Namespace, "default"),
		KubeVersion: cmp.Or(spec.KubeVersion, i.Options.KubeVersion, cluster.Version),
		APIVersions: slices.Concat(cluster.APIVersions, i.Options.APIVersions, spec.APIVersions, ownKinds),
		IncludeCRDs: spec.IncludeCRDs,
		SkipHooks:   spec.SkipHooks,
		SkipTests:   spec.SkipTests,
	}
}

// replaceVersion gives the chart's version the release's build metadata.
func (in *installation) replaceVersion() error {
	metadata, archive := in.spec.BuildMetadata, in.chart.archive
	if in.spec.VersionFromArtifact {
		const digits = 12
		_, hex, _ := strings.Cut(archive.Digest, ":")
		metadata = hex[:min(digits, len(hex))]
	}
	if metadata == "" {
		return nil
	}
	version, err := semver.NewVersion(in.chart.Version)
	if err == nil {
		tagged, notAVersion := semver.NewVersion(strings.ReplaceAll(archive.Tag, "_", "+"))
		if in.spec.VersionFromArtifact && notAVersion == nil && !tagged.Equal(version) {
			return failf("the artifact with the tag %s holds version %s of the chart %s",
				archive.Tag, in.chart.Version, in.Name).
				Suggestf("push the chart under its own version, since Flux refuses this")
		}
		*version, err = version.SetMetadata(metadata)
	}
	if err != nil {
		return failf("the version %q of the chart %s cannot take build metadata: %v",
			in.chart.Version, in.Name, err)
	}
	docs, err := node.Parse(&report.File{Path: path.Join(in.shown, "Chart.yaml"), Text: in.chart.files["Chart.yaml"]})
	if err == nil && len(docs) > 0 {
		edited := docs[0].With("version", node.NewString(version.String(), report.Place{}))
		in.replaced["Chart.yaml"] = node.Append(nil, edited)
	}
	return err
}

// replaceDefaults merges the files that take the place of values.yaml.
func (in *installation) replaceDefaults() error {
	files, err := in.read(in.spec.Defaults)
	if err != nil || len(files) == 0 {
		return err
	}
	merged := map[string]any{}
	for _, file := range files {
		var values map[string]any
		if yaml.Unmarshal(file.data, &values) != nil { // the reason may quote a value
			return failf("%s is not a map of values in YAML", file.path)
		}
		mergeMaps(merged, values)
	}
	in.replaced["values.yaml"], err = yaml.Marshal(merged)
	return err
}

func mergeMaps(into, from map[string]any) {
	for key, value := range from {
		earlier, wasMap := into[key].(map[string]any)
		if later, isMap := value.(map[string]any); wasMap && isMap {
			mergeMaps(earlier, later)
		} else {
			into[key] = value
		}
	}
}

// read returns the text of each set of values that exists, and notes the secrets in it.
func (in *installation) read(sets []helmchart.Values) (files []valuesFile, err error) {
	for _, values := range sets {
		file, err := in.readOne(values)
		if err == nil {
			files = append(files, file)
			continue
		}
		failure := report.From(err, report.FileMissing, values.At.Origin())
		if !values.Optional || failure.Code != report.FileMissing {
			return nil, failure
		}
	}
	return files, nil
}

func (in *installation) readOne(values helmchart.Values) (valuesFile, error) {
	ref := fromTop(values.File)
	switch {
	case values.File == "" && values.Tree.IsEmpty():
		return valuesFile{}, nil
	case values.File == "":
		in.private = append(in.private, node.SecretsIn(values.Tree)...)
		return valuesFile{path: "the values", data: node.AppendJSON(nil, values.Tree)}, nil
	case values.InChart:
		data, found := in.chart.files[ref]
		if !found {
			return valuesFile{}, report.Errorf(report.FileMissing, report.Place{},
				"the chart %s has no file %s", in.shown, ref)
		}
		return valuesFile{inChart: ref, path: path.Join(in.shown, ref), data: data}, nil
	}
	file, err := in.layer.Exact(ref)
	if err != nil {
		return valuesFile{}, err
	}
	in.notePrivate(file)
	in.result = cmp.Or(in.result, file.Result)
	return valuesFile{path: file.Source.Path, data: file.Data}, nil
}

// files returns the chart as helm gets it.
func (in *installation) files() chartFiles {
	files := maps.Clone(in.chart.files)
	maps.Copy(files, in.replaced)
	return files
}
