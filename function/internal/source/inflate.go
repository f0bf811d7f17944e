package source

import "github.com/laminate-fn/laminate/function/internal/report"

// release is a chart as one layer uses it.
type release struct {
	Chart
	globals HelmGlobals
	dir     *Dir
	ref     string // to the chart's folder
	values  []valuesFile
	remark  *report.Result // of a values file
}

type inflationKey struct {
	dir    *Dir
	inputs string
}

type inflation struct {
	carried CarriedChart
	dir     *Dir
	file    *File
}

// Inflate returns the documents that helm makes of a chart, or made of it if they were carried.
func (d *Dir) Inflate(chart Chart, globals HelmGlobals) (*File, error) {
	l := d.tree.loader
	if err := chart.validate(); err != nil {
		return nil, err
	}
	r := &release{Chart: chart, globals: globals, dir: d, ref: chart.folder(globals)}
	if !l.options.Helm.Enabled && len(l.options.Carried.Charts) == 0 {
		return nil, r.helmNotEnabled()
	}
	if err := r.readValues(); err != nil {
		return nil, err
	}
	inputs := r.inputs()
	inflated, err := l.inflations.get(inflationKey{d, inputs}, func() (*inflation, error) { return r.inflate(inputs) })
	if err != nil {
		return nil, err
	}
	return inflated.file, nil
}

func (r *release) inflate(inputs string) (*inflation, error) {
	l := r.dir.tree.loader
	carried, err := r.findCarried(inputs)
	if err != nil && l.options.Helm.Enabled {
		carried = CarriedChart{Name: r.Name, Inputs: inputs}
		carried.Output, carried.Source, err = r.render()
	}
	if err != nil {
		return nil, err
	}
	file, err := l.newFile(r.shown()+" (helm output)", Content{Data: []byte(carried.Output), Remark: r.remark}, Parsed)
	file.Source.Printed = true
	return &inflation{carried: carried, dir: r.dir, file: file}, err
}

func (r *release) shown() string {
	if isAbsolute(r.ref) { // the same wherever the layer is
		return r.Name
	}
	return r.dir.tree.display(join(r.dir.name, r.ref))
}

func (r *release) helmNotEnabled() error {
	result := report.Errorf(report.NotEnabled, report.Place{}, "the chart %s needs helm, which runs only with --enable-helm", r.Name)
	if r.dir.tree.loader.options.Network.Allowed {
		return result.Suggestf("add --enable-helm")
	}
	return result.Suggestf("the function never runs helm: run `laminate pack` or `laminate adopt` with --enable-helm, which carry the chart's output along")
}
