package plugin

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/filters"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// runFunction sends a stream of resources through a KRM function. kyaml's runtime speaks the
// protocol; the process is started here, since kyaml can neither stop one nor keep its stderr.
func (c *call) runFunction(spec *runtimeutil.FunctionSpec, config *yaml.RNode, input *bytes.Buffer) ([]byte, error) {
	command, err := c.command(spec)
	if err != nil {
		return nil, err
	}
	if err := config.PipeE(yaml.SetAnnotation(filters.LocalConfigAnnotation, "true")); err != nil {
		return nil, c.errorf(report.SpecInvalid, "is not a valid plugin config: %v", err)
	}
	if input.Len() == 0 { // as under kustomize, a function with nothing to work on gets its config as the one item
		input.WriteString(config.MustString())
	}

	var failure error
	filter := &runtimeutil.FunctionFilter{FunctionConfig: config, GlobalScope: true, Run: func(in io.Reader, out io.Writer) error {
		command.Stdin = in
		failure = c.exchange(command, out)
		return failure
	}}
	var output bytes.Buffer
	err = kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: input}},
		Filters: []kio.Filter{filter},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: &output}},
	}.Execute()
	c.addResults(filter.Results, failure != nil)
	switch {
	case failure != nil:
		return nil, failure
	case err != nil:
		return nil, c.errorf(report.PluginFailed, "did not return a valid ResourceList: %s", c.tidy(err.Error()))
	}
	return output.Bytes(), nil
}

// exchange runs the function and passes on its answer, once that is known to be within the limits
// on YAML, of which kyaml has none.
func (c *call) exchange(command program.Command, out io.Writer) error {
	answer, failure := c.execute(command)
	documents, err := node.Parse(&report.File{Text: answer})
	switch {
	case err == nil && !slices.ContainsFunc(documents, isMalformed):
		_, err = out.Write(answer)
		return cmp.Or(failure, err)
	case failure != nil:
		return failure
	case err != nil:
		return c.invalidYAML(err)
	}
	return c.errorf(report.PluginFailed, "printed something other than resources").Suggestf("a function's messages belong on stderr")
}

func isMalformed(document *node.Node) bool {
	return document.Kind() != node.Map || slices.ContainsFunc(document.Get("items").Items(), func(item *node.Node) bool { return item.Kind() != node.Map })
}

func (c *call) command(spec *runtimeutil.FunctionSpec) (program.Command, error) {
	switch {
	case spec.Container.Image != "":
		return c.containerCommand(spec.Container)
	case spec.Exec.Path == "":
		return program.Command{}, c.errorf(report.SpecInvalid, "names neither container.image nor exec.path")
	}
	env := os.Environ()
	for _, variable := range slices.Concat(spec.Exec.Env, c.runner.Env) {
		if strings.Count(variable, "=") == 1 { // kustomize drops the others
			env = append(env, variable)
		}
	}
	return program.Command{Path: spec.Exec.Path, Args: spec.Exec.Args, Env: env}, nil
}

// addResults passes on the function's own results. Only its exit status decides whether it failed,
// so an error from a function that succeeded is a warning.
func (c *call) addResults(list *yaml.RNode, failed bool) {
	if items, err := list.Pipe(yaml.Get("items")); err == nil && items != nil {
		list = items // the protocol's first form
	}
	if list.IsNilOrEmpty() {
		return
	}
	var results fn.Results
	if err := list.YNode().Decode(&results); err != nil {
		c.results = append(c.results, report.Warnf(report.PluginReported, c.config.Origin(), "%s returned results that cannot be read", c))
		return
	}
	for _, own := range results {
		if own != nil {
			c.results = append(c.results, c.convert(own, failed))
		}
	}
}

func (c *call) convert(own *fn.Result, failed bool) *report.Result {
	// No line: results of one code on one line are folded, and each of these stands alone.
	result := report.Infof(report.PluginReported, report.Place{File: c.config.Origin().File}, "%s says: %s", c, c.tidy(own.Message))
	switch {
	case own.Severity == fn.Error && failed:
		result.Severity = report.Error
	case own.Severity == fn.Error || own.Severity == fn.Warning:
		result.Severity = report.Warning
	}
	if ref := own.ResourceRef; ref != nil {
		result.Resource = report.ResourceRef{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
	}
	if own.Field != nil {
		result.Field = c.secrets.Mask(own.Field.Path)
	}
	return result
}
