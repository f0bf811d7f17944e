package spec

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// ReplacementEntry is an entry of replacements: a replacement, or the path of a file of them.
type ReplacementEntry struct {
	Replacement
	Path Text `yaml:"path"`
}

// Replacement copies one value to any number of fields.
type Replacement struct {
	Source      *Source  `yaml:"source"`
	SourceValue *Text    `yaml:"sourceValue"`
	Targets     []Target `yaml:"targets"`
	At          report.Place
}

// Source is the field that a replacement reads.
type Source struct {
	schema.GVK
	Name      string       `yaml:"name"`
	Namespace string       `yaml:"namespace"`
	FieldPath Text         `yaml:"fieldPath"`
	Options   FieldOptions `yaml:"options"`
	Node      *node.Node
	At        report.Place
}

// Target is the fields that a replacement writes.
type Target struct {
	Select     *resource.Selector  `yaml:"select"`
	Reject     []resource.Selector `yaml:"reject"`
	FieldPaths []Text              `yaml:"fieldPaths"`
	Options    TargetOptions       `yaml:"options"`
	At         report.Place
}

// FieldOptions pick one part of a delimited value, or allow a field to be created.
type FieldOptions struct {
	Delimiter string `yaml:"delimiter"`
	Index     int    `yaml:"index"`
	Create    bool   `yaml:"create"`
	// Encoding is accepted and has no effect, as in kustomize.
	Encoding string `yaml:"encoding"`
}

// TargetOptions are the FieldOptions of a target.
type TargetOptions struct {
	FieldOptions
	Optional bool `yaml:"optional" help:"pass over a resource that lacks the field" instead:"list the resources that lack the field under reject"`
	Lenient  Lenient
}

// Var is an entry of vars.
type Var struct {
	Name   string `yaml:"name"`
	ObjRef struct {
		schema.GVK
		APIVersion string `yaml:"apiVersion"`
		Name       string `yaml:"name"`
		Namespace  string `yaml:"namespace"`
		Node       *node.Node
	} `yaml:"objref"`
	FieldRef struct {
		FieldPath string `yaml:"fieldPath"`
	} `yaml:"fieldref"`
	At report.Place
}
