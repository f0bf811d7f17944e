// Package option declares the choices that every front end offers. Each is one field of Options,
// whose tags give its key in an Overlay, a ConfigMap or a project file, its flag, and its schema.
package option

import (
	"reflect"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Options are the user's choices for a build. The zero Options are the defaults.
//
// A field is a bool, a string, a list of strings or of result codes, or a *bool where "not given"
// differs from false. Its tags are:
//
//	yaml         the key
//	flag         the flag's name
//	project      set if a project file, which a pull request can edit, may give the key
//	help         the text for --help and for the schema
//	choices      the values that a string may have
//	flagChoices  how the flag spells those values, if it spells them otherwise
//	default      what --help shows for an option that is not given
type Options struct {
	LoadRestrictor string        `yaml:"loadRestrictor" flag:"load-restrictor" project:"yes" help:"whether a kustomization may read files outside its folder" choices:"rootOnly none" flagChoices:"LoadRestrictionsRootOnly LoadRestrictionsNone" default:"LoadRestrictionsRootOnly"`
	Strict         bool          `yaml:"strict" flag:"strict" project:"yes" help:"make warnings errors"`
	Ignore         []report.Code `yaml:"ignore" flag:"ignore" help:"silence the warnings and info with this code"`
	Portable       *bool         `yaml:"portable" flag:"portable" project:"yes" help:"fail where kustomize would fail or print other bytes"`
	Validate       *bool         `yaml:"validate" flag:"validate" project:"yes" help:"report the resources that a cluster would reject; on by default in check"`
	KubeVersion    string        `yaml:"kubeVersion" flag:"kube-version" project:"yes" help:"the Kubernetes version that validation assumes; by default the newest that laminate knows"`
	FollowRenames  *bool         `yaml:"followRenames" flag:"follow-renames" help:"let a name copied by a replacement follow later renames" default:"true"`
	Set            []string      `yaml:"set" flag:"set" help:"give a value as NAME=VALUE, which overrides those of every layer"`
	Reorder        string        `yaml:"reorder" flag:"reorder" help:"order of the output, unless sortOptions gives one" choices:"legacy none"`
	ManagedByLabel bool          `yaml:"managedByLabel" flag:"enable-managedby-label" help:"add the label app.kubernetes.io/managed-by"`
}

// The values of LoadRestrictor.
const (
	RootOnly     = "rootOnly"
	Unrestricted = "none"
)

// InputOrder is the value of Reorder that leaves the resources in the order of their input.
const InputOrder = "none"

// FollowsRenames reports whether copied names, and references to replaced names, are kept in step.
func (o *Options) FollowsRenames() bool { return o.FollowRenames == nil || *o.FollowRenames }

// DemandsPortable reports whether any difference from kustomize fails the build.
func (o *Options) DemandsPortable() bool { return o.Portable != nil && *o.Portable }

// Validates reports whether a resource that a cluster would reject fails the build.
func (o *Options) Validates() bool { return o.Validate != nil && *o.Validate }

// Policy returns the options that decide which results count.
func (o *Options) Policy() report.Policy { return report.Policy{Strict: o.Strict, Ignore: o.Ignore} }

// Fill takes each option that defaults sets, unless its flag was given.
func (o *Options) Fill(defaults Options, given func(flag string) bool) {
	for field, value := range reflect.ValueOf(defaults).Fields() {
		if !value.IsZero() && !given(field.Tag.Get("flag")) {
			reflect.ValueOf(o).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}
