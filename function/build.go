package function

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/iofs"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// BuildOptions are the choices for [Build]. With the zero BuildOptions, a build reads only its file
// system: it uses no network and runs no program.
type BuildOptions struct {
	// LoadRestrictionsNone lets a kustomization read files outside its own folder, as with
	// --load-restrictor LoadRestrictionsNone. They must still be in the file system.
	LoadRestrictionsNone bool
	// AllowRemote lets the build download files and run git for the URLs that the tree names,
	// including file:// repositories on this machine.
	AllowRemote bool
	// Strict makes warnings errors.
	Strict bool
	// Ignore lists the codes of warnings and info to leave out. An unknown code has no effect.
	Ignore []string
	// Values override those of every layer, as --set does. Each is read as the type of its default.
	Values map[string]string
}

// Output is what [Build] returns.
type Output struct {
	// Resources are in the order of `laminate build`. There are none if a result is an error.
	Resources []Resource
	// Results lists the errors, then the warnings, then the info.
	Results []Result
}

// ResourceID names a Kubernetes object.
type ResourceID struct {
	APIVersion, Kind, Namespace, Name string
}

// Resource is one built object.
type Resource struct {
	ResourceID
	// YAML is the object as `laminate build` prints it, which puts a line "---" between objects.
	YAML []byte
}

// Result is an error, a warning or info. It never holds a Secret's value.
type Result struct {
	// Severity is "error", "warning" or "info".
	Severity string
	// Code is the kind of result, such as "file-missing". Codes are stable, and wording is not.
	Code    string
	Message string
	// Notes give details and related places, and Help says how to fix the problem.
	Notes []string
	Help  string
	// File is a path in the file system, or a URL. File, Line and Column are zero where unknown.
	File         string
	Line, Column int
	// Resource and Field are zero unless the result is about an object, or a field of one.
	Resource ResourceID
	Field    string
}

// Build builds the kustomization in the folder dir of fsys, as `laminate build` does. The file
// system must hold every local layer, and be safe for concurrent use, as Build itself is.
// Helm charts and plugins are refused.
//
// The error is not nil if a result is an error, and the Output then has all the results. If ctx
// ends first, Build stops before its next file, step, target or patch operation, and returns the
// context's error.
func Build(ctx context.Context, fsys fs.FS, dir string, options BuildOptions) (Output, error) {
	loaderOptions := source.Options{Context: ctx, Unrestricted: options.LoadRestrictionsNone}
	if options.AllowRemote {
		loaderOptions.Fetcher = &fetch.Network{}
	}
	loader := source.NewLoader(iofs.FS{Files: fsys}, loaderOptions)
	defer loader.Close()

	engineOptions := engine.Options{Options: option.Options{Strict: options.Strict}}
	for _, code := range options.Ignore {
		engineOptions.Ignore = append(engineOptions.Ignore, report.Code(code))
	}
	for _, name := range slices.Sorted(maps.Keys(options.Values)) {
		engineOptions.Set = append(engineOptions.Set, name+"="+options.Values[name])
	}
	built := &engine.Output{}
	if root, err := loader.Root(path.Join(iofs.Root, dir)); err != nil {
		built.Results = report.Results{*report.From(err, report.FileMissing, report.Place{})}
	} else {
		built = engine.Build(engine.Input{Dir: root}, engineOptions)
	}
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	return newOutput(built.Resources, engineOptions.Policy().Apply(built.Results))
}

func newOutput(resources []*resource.Resource, results report.Results) (Output, error) {
	var output Output
	var failures []error
	for _, result := range results {
		output.Results = append(output.Results, newResult(&result))
		if result.Severity == report.Error {
			failures = append(failures, errors.New(result.Error()))
		}
	}
	if len(failures) > 0 {
		return output, errors.Join(failures...)
	}
	output.Resources = make([]Resource, len(resources))
	const batch = 64
	parallel.Each(len(resources), batch, func(i int) bool {
		output.Resources[i] = Resource{ResourceID(resources[i].Ref()), node.Append(nil, resources[i].Root())}
		return true
	})
	return output, nil
}

func newResult(r *report.Result) Result {
	result := Result{
		Severity: r.Severity.String(), Code: string(r.Code), Message: r.Message, Help: r.Help(),
		File: r.Place.Path(), Line: int(r.Place.Line), Column: int(r.Place.Column),
		Resource: ResourceID(r.Resource), Field: r.Field,
	}
	for _, note := range r.Related {
		if at := note.Place.String(); at != "" {
			note.Message = at + ": " + note.Message
		}
		result.Notes = append(result.Notes, note.Message)
	}
	return result
}
