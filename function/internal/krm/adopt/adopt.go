// Package adopt works out the files that make a kustomize tree a kpt package. It writes none.
package adopt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// DefaultImage is the one that `make image` builds.
const DefaultImage = "localhost/laminate:dev"

// The files that adopt keeps, by their paths in the package.
const (
	CarriedFile  = "laminate-carried.yaml"
	configFolder = ".laminate"
	ignoreFile   = ".krmignore"
	kptfileName  = "Kptfile"
)

// Request says what to adopt. The overlays that were adopted before are refreshed along with it.
type Request struct {
	// Dir is the package's folder, and Folders are the overlays, as clean, slash-separated paths in it.
	Dir     string
	Folders []string
	// KeepLocal records the files of a fetched package as they are, although `kpt pkg update` may have skipped them.
	KeepLocal bool
	// AllowSecretFiles is set on the Overlays named.
	AllowSecretFiles bool
	// Runner replaces that of adopt's steps, unless it is zero.
	Runner Runner
	// Options are set on the Overlays named, except those that are zero.
	Options option.Options
	// Open makes a loader whose working directory is Dir.
	Open func(unrestricted bool) *source.Loader
}

// Plan is what would bring the package up to date.
type Plan struct {
	Changes []Change
	// Overlays are all the adopted overlays, earlier ones included.
	Overlays []*Overlay
	// Carried and Ignored count files.
	Carried, Ignored int
	// Secrets are the files of secretGenerators that are carried, and that a container would refuse to render.
	Secrets []string
	Exec    bool
}

// Change is a file that is missing or stale.
type Change struct {
	Path string
	// Data is nil for a file to remove.
	Data []byte
}

// adoption is one run of Prepare.
type adoption struct {
	Request
	Plan
	log report.Log
}

// Prepare builds the overlays and plans the package. It then runs the function on what kpt would
// send, to be sure that it renders the same. With errors, there is no plan. The other results are warnings.
func Prepare(ctx context.Context, request Request) (*Plan, report.Results) {
	a := &adoption{Request: request}
	if err := a.prepare(ctx); err != nil {
		a.log.Add(report.From(err, report.FileUnreadable, report.Place{}))
	}
	if a.log.Failed() {
		return nil, a.log.Results()
	}
	return &a.Plan, a.log.Results()
}

func (a *adoption) prepare(ctx context.Context) error {
	kptfile, err := a.readKptfile()
	if err != nil {
		return err
	}
	if err := a.planOverlays(); err != nil || a.log.Failed() {
		return err
	}
	runner := cmp.Or(a.Runner.step(), kptfile.runner(), Runner{Image: DefaultImage})
	a.Exec = runner.Exec != ""
	if err := a.planKptfile(kptfile, runner); err != nil {
		return err
	}

	// One loader serves all the overlays. If they differ in loadRestrictor, verify holds each to its own.
	loader := a.Open(slices.ContainsFunc(a.Overlays, func(o *Overlay) bool { return o.config.LoadRestrictor == option.Unrestricted }))
	defer loader.Close()
	top, err := loader.Root(".")
	if err != nil {
		return err
	}
	if a.build(top); a.log.Failed() {
		return nil
	}
	sent, err := a.planIgnoring(loader.Reads(), kptfile)
	if err != nil || a.log.Failed() {
		return err
	}
	carried, err := a.planCarried(ctx, loader, top, sent)
	if err != nil {
		return err
	}
	a.verify(ctx, sent, carried)
	return nil
}

func (a *adoption) build(top *source.Dir) {
	for _, adopted := range a.Overlays {
		dir, err := top.Sub(adopted.Folder)
		if err != nil {
			a.log.Add(adopted.explainMissing(err))
			continue
		}
		output := engine.Build(engine.Input{Dir: dir}, engine.Options{Options: adopted.config.Options})
		output.Add(validate.Rejections(output.Resources, &adopted.config.Options, nil))
		a.keepErrors(output.Results)
		adopted.built = output.Documents()
		for _, name := range host.FileNames(output.Resources) {
			adopted.outputs = append(adopted.outputs, path.Join(adopted.Output, name))
		}
	}
}

// keepErrors drops the warnings, which each render shows.
func (a *adoption) keepErrors(results report.Results) {
	for i := range results {
		if results[i].Severity == report.Error {
			a.log.Add(&results[i])
		}
	}
}

// read returns a file of the package, or nil if there is none.
func (a *adoption) read(name string) ([]byte, error) {
	files := source.Folder(a.Dir)
	entry, err := files.Stat("/" + name)
	var content source.Content
	if err == nil {
		content, err = files.Read(entry.Name, source.Exact)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, report.Errorf(report.FileUnreadable, report.InFile(name),
			"the file cannot be read: %v", cmp.Or(errors.Unwrap(err), err))
	}
	return content.Data, nil
}

// readText is read for a file that people edit.
func (a *adoption) readText(name string) (string, error) {
	data, err := a.read(name)
	if err == nil {
		data, err = node.DecodeText(data)
	}
	return string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))), err
}

// planDocument plans to write a file, unless it already holds the same values in any format.
func (a *adoption) planDocument(name string, doc *node.Node) error {
	old, err := a.read(name)
	if err != nil {
		return err
	}
	if docs, _ := node.Parse(&report.File{Text: old}); len(docs) == 1 && node.Equal(docs[0], doc) {
		return nil
	}
	var text bytes.Buffer
	if err := host.Encode(&text, doc.YAML()); err != nil {
		return err
	}
	a.Changes = append(a.Changes, Change{Path: name, Data: text.Bytes()})
	return nil
}

func (a *adoption) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(a.Dir, name))
	return err == nil
}
