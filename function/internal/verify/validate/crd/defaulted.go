package crd

import "github.com/laminate-fn/laminate/function/internal/yaml/node"

// WithDefaults returns a resource of a version that the definition serves, with its defaults.
func (d *Definition) WithDefaults(root *node.Node, version string) *node.Node {
	return d.versions[version].schema.withDefaults(root, &budget{baseSteps + stepsFor(root)})
}
