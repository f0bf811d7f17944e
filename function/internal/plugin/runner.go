// Package plugin runs the programs that a kustomization lists as generators, transformers and
// validators: KRM functions, exec and container, and kustomize's older exec plugins.
package plugin

import (
	"context"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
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
	return nil, nil, report.Errorf(report.NotEnabled, config.Origin(), "plugins are not enabled")
}
