// Package config holds laminate's own kinds, Overlay and Carried, and reads the three forms of
// functionConfig as an Overlay. Users store these objects, so every release must keep reading them.
package config

import (
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// The names of laminate's kinds.
const (
	Group       = "laminate.dev"
	Version     = "v1alpha1"
	APIVersion  = Group + "/" + Version
	OverlayKind = "Overlay"
	CarriedKind = "Carried"
)

// Overlay is the spec of an Overlay: what to render, and how.
type Overlay struct {
	Path          spec.Text  `yaml:"path"`
	Kustomization *node.Node `yaml:"kustomization"`
	Options
	Cargo
}

// Options are the settings that a ConfigMap can give too. The zero Options are the defaults.
type Options struct {
	Mode           spec.Text   `yaml:"mode"`
	Output         spec.Text   `yaml:"output"`
	LoadRestrictor spec.Text   `yaml:"loadRestrictor"`
	Strict         bool        `yaml:"strict"`
	Ignore         []spec.Text `yaml:"ignore"`
	FollowRenames  *bool       `yaml:"followRenames"`
	Reorder        spec.Text   `yaml:"reorder"`
	ManagedByLabel bool        `yaml:"managedByLabel"`
}

// Cargo is what a host cannot send as items. It is all of the spec of a Carried.
type Cargo struct {
	source.Files
	source.Carried
}

// The values of mode, loadRestrictor and reorder.
const (
	Add     = "add"
	Replace = "replace"

	RootOnly     = "rootOnly"
	Unrestricted = "none"

	LegacyOrder = "legacy"
	InputOrder  = "none"
)

// choices returns the values that a field may have, or nil if any will do.
func choices(key string) []string {
	switch key {
	case "mode":
		return []string{Add, Replace}
	case "loadRestrictor":
		return []string{RootOnly, Unrestricted}
	case "reorder":
		return []string{LegacyOrder, InputOrder}
	}
	return nil
}

// Follows reports whether replacements follow renames.
func (o *Options) Follows() bool { return o.FollowRenames == nil || *o.FollowRenames }

// Policy returns the user's say on results.
func (o *Options) Policy() report.Policy {
	policy := report.Policy{Strict: o.Strict}
	for _, code := range o.Ignore {
		policy.Ignore = append(policy.Ignore, report.Code(code.Value))
	}
	return policy
}
