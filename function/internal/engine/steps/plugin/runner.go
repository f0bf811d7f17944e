// Package plugin runs the programs that a kustomization lists as generators, transformers and
// validators: KRM functions, exec and container, and kustomize's older exec plugins.
package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Runner runs plugins as far as kustomize's flags allow. A nil Runner refuses them all.
type Runner struct {
	// Context stops a running plugin. It may be nil.
	Context context.Context
	// Enabled is --enable-alpha-plugins, which every plugin needs.
	Enabled bool
	// Exec is --enable-exec, which an exec function needs as well.
	Exec bool
	// Network is --network, which lets a container that asks for it use the host's network.
	// kustomize takes --network-name too, and does nothing with it.
	Network     bool
	NetworkName string
	// Mounts, Env and AsCurrentUser are --mount, --env and --as-current-user.
	Mounts        []string
	Env           []string
	AsCurrentUser bool
}

// Run sends items to the plugin that config names, in a layer's folder, and returns its output and
// its results; the results come with an error too. A generator is given no items.
func (r *Runner) Run(config *node.Node, items []*node.Node, dir *source.Dir) ([]*node.Node, []*report.Result, error) {
	c := &call{runner: r, config: config, dir: dir}
	var onDisk bool
	if c.folder, onDisk = dir.OSPath(); r == nil || !onDisk {
		return nil, nil, c.errorf(report.NotEnabled, "is a plugin, and the function never runs another program").
			Suggestf("make it a step of the host's own pipeline, or use `laminate build` with --enable-alpha-plugins")
	}
	given := node.SecretsIn(items...)
	c.secrets.AddGiven(append(program.Credentials(config), given...)...)
	output, err := c.run(items)
	if err != nil {
		return nil, c.results, err
	}
	documents, err := node.Parse(&report.File{Path: c.outputName(), Text: output, Printed: true})
	if err != nil {
		return nil, c.results, c.invalidYAML(err)
	}
	var copied, made report.Secrets
	copied.Add(report.WithBase64(append(given, node.SecretsIn(config)...))...)
	for i, doc := range documents {
		if len(items) == 0 { // a generator may decrypt the Secrets that it prints
			made.AddGiven(node.SecretsIn(object.WithSecretsMarked(doc))...)
		}
		documents[i] = doc.WithSecretsFound(&copied)
	}
	for _, result := range c.results {
		*result = made.Redact(report.Results{*result})[0]
	}
	return documents, c.results, nil
}

// call is one run of one plugin.
type call struct {
	runner  *Runner
	config  *node.Node
	dir     *source.Dir
	folder  string // dir on this machine
	results []*report.Result
	// secrets are masked in all that the plugin says.
	secrets report.Secrets
}

func (c *call) run(items []*node.Node) ([]byte, error) {
	// Plugins get everything in kustomize's output format: keys sorted, no comments.
	configText := node.Append(nil, c.config)
	var input bytes.Buffer
	if err := node.Write(&input, items); err != nil {
		return nil, err
	}
	config, err := yaml.Parse(string(configText))
	if err != nil {
		return nil, c.errorf(report.SpecInvalid, "is not a valid plugin config: %v", err)
	}
	spec, err := runtimeutil.GetFunctionSpec(config)
	if err != nil {
		return nil, c.errorf(report.SpecInvalid, "does not describe a function: %v", err)
	}
	if err := c.checkEnabled(spec); err != nil {
		return nil, err
	}
	if spec == nil {
		return c.runLegacy(configText, &input)
	}
	return c.runFunction(spec, config, &input)
}

func (c *call) checkEnabled(spec *runtimeutil.FunctionSpec) error {
	var missing []string
	if !c.runner.Enabled {
		missing = append(missing, "--enable-alpha-plugins")
	}
	if spec != nil && spec.Container.Image == "" && !c.runner.Exec {
		missing = append(missing, "--enable-exec")
	}
	if spec != nil && spec.Container.Network && !c.runner.Network {
		missing = append(missing, "--network")
	}
	if missing == nil {
		return nil
	}
	flags := strings.Join(missing, " ")
	return c.errorf(report.NotEnabled, "is a plugin, which runs only with %s", flags).Suggestf("if you trust it, add %s", flags)
}

// execute runs the plugin's program in the layer's folder. What it says on the side is an info
// result, or part of the error if it fails, with paths replaced as by program.Sanitize.
func (c *call) execute(command program.Command, shown ...string) ([]byte, error) {
	ctx := c.runner.Context
	if ctx == nil {
		ctx = context.Background()
	}
	command.Dir = c.folder
	output, err := command.Run(ctx)
	name, stderr := filepath.Base(command.Path), c.tidy(output.Stderr, shown...)
	if errors.Is(err, program.ErrNotFound) || errors.Is(err, fs.ErrPermission) {
		if result := c.explainStart(command.Path, err); result != nil {
			return nil, result
		}
	}
	if err != nil {
		return output.Stdout, program.WithStderr(c.errorf(report.PluginFailed, "failed to run %s: %v", name, err), name, stderr)
	}
	if stderr != "" {
		c.results = append(c.results, program.WithStderr(report.Infof(report.PluginReported, c.config.Origin(), "%s wrote to stderr", c), name, stderr))
	}
	return output.Stdout, nil
}

func (c *call) tidy(text string, shown ...string) string {
	return c.secrets.Mask(program.Sanitize(text, append(shown, c.folder, c.dir.Path())...))
}

// String names the plugin by its config.
func (c *call) String() string {
	return strings.TrimSuffix(c.config.Get("kind").Text()+"/"+c.config.Get("metadata", "name").Text(), "/")
}

func (c *call) outputName() string { return c.dir.Path() + " (output of " + c.String() + ")" }

func (c *call) invalidYAML(err error) error {
	return c.errorf(report.PluginFailed, "printed invalid YAML: %s",
		c.tidy(report.From(err, report.YAMLInvalid, report.Place{}).Message))
}

// errorf makes a result at the config, about the plugin, which is the subject of the sentence.
func (c *call) errorf(code report.Code, format string, args ...any) *report.Result {
	return report.Errorf(code, c.config.Origin(), "%s %s", c, fmt.Sprintf(format, args...))
}
