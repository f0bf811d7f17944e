// Package crd checks custom resources against their CustomResourceDefinitions, in the server's
// order: nulls are dropped, defaults filled in, the schema applied, and then its CEL rules, which
// Kubernetes' own packages compile and run.
package crd

import (
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	kubeschema "github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/rules"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// GroupKind names a kind in all of its versions.
type GroupKind struct{ Group, Kind string }

// Definition is a CustomResourceDefinition. Goroutines may share one.
type Definition struct {
	GroupKind
	// Served lists the versions that a resource may have.
	Served     []string
	Namespaced bool
	// Spec is nil for a definition that is made from a schema alone.
	Spec *node.Node

	versions map[string]version
}

type version struct {
	schema *schema
	// ownStatus is set where the status is a subresource, which the server clears on creation.
	ownStatus bool
}

// IsDefinition reports whether a document is a CustomResourceDefinition of the current API.
func IsDefinition(doc *node.Node) bool {
	return doc.Get("kind").Text() == "CustomResourceDefinition" && doc.Get("apiVersion").Text() == "apiextensions.k8s.io/v1"
}

// Parse reads the spec of a CustomResourceDefinition. It returns nil for one that defines nothing,
// as a patch does. Each part of a schema is read when a resource first reaches it.
func Parse(spec *node.Node) *Definition {
	kind, namespaced := object.Defines(spec)
	d := &Definition{GroupKind: GroupKind{kind.Group, kind.Kind}, Namespaced: namespaced,
		versions: map[string]version{}}
	d.Spec = spec
	for _, entry := range spec.Get("versions").Items() {
		name, source := entry.Get("name").Text(), entry.Get("schema", "openAPIV3Schema")
		if source.Kind() != node.Map {
			return nil
		}
		if entry.Get("served").Bool() {
			d.Served = append(d.Served, name)
			d.versions[name] = version{schema: newSchema(source), ownStatus: !entry.Get("subresources", "status").IsNull()}
		}
	}
	if d.Group == "" || d.Kind == "" || len(d.Served) == 0 {
		return nil
	}
	return d
}

// FromSchema returns the definition of a kind in one version, from the openAPIV3Schema alone, or nil
// if that is no map. It takes the status for a subresource, as it nearly always is. The scope is
// unknown, so a namespace is neither asked for nor checked.
func FromSchema(kind kubeschema.GVK, source *node.Node) *Definition {
	if source.Kind() != node.Map {
		return nil
	}
	return &Definition{
		GroupKind: GroupKind{kind.Group, kind.Kind},
		Served:    []string{kind.Version},
		versions:  map[string]version{kind.Version: {schema: newSchema(source), ownStatus: true}},
	}
}

// Serves reports whether resources may have a version.
func (d *Definition) Serves(version string) bool { return d.versions[version].schema != nil }

// Check returns what is wrong with a resource of a version that the definition serves.
func (d *Definition) Check(doc inspect.Document, versionName string) []*inspect.Finding {
	version, b := d.versions[versionName], &budget{baseSteps + stepsFor(doc.Root)}
	root := d.checkSchema(doc, version, b)
	run := newRuleRun(b, root.Findings())
	run.walk(version.schema, root, root.Field("", nil))
	if d.Spec == nil { // a catalogue's schema may lack fields that its CRD has
		return b.findings(root)
	}
	return append(b.findings(root), run.broken...)
}

// CheckUpdate returns the transition rules that an update breaks. It leaves the rest to Check.
func (d *Definition) CheckUpdate(before, after inspect.Document, versionName string) []*inspect.Finding {
	version, b := d.versions[versionName], &budget{baseSteps + stepsFor(before.Root) + stepsFor(after.Root)}
	old, now := d.checkSchema(before, version, b), d.checkSchema(after, version, b)
	run := newRuleRun(b, append(old.Findings(), now.Findings()...))
	run.isUpdate, after.Root = true, now.Node
	root := inspect.New(after)
	run.walk(version.schema, root, old)
	return b.findings(root)
}

// checkSchema checks all but the rules, and returns the resource as the rules see it.
func (d *Definition) checkSchema(doc inspect.Document, version version, b *budget) *inspect.Value {
	doc.Root = version.schema.withDefaults(doc.Root, b)
	root := inspect.New(doc)
	builtin.DecodeMetadata(root.Get("metadata"))
	rules.CustomMetadata(root.Get("metadata"), d.Namespaced)
	version.schema.findUnknown(root, false, b)
	if version.ownStatus {
		root.Node = root.Node.Without("status")
	}
	version.schema.check(root, b)
	return root
}
