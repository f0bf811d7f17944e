package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// configuration is a file under configurations: more fields for the steps to work on.
type configuration struct {
	NamePrefix                []schema.FieldSpec `yaml:"namePrefix"`
	NameSuffix                []schema.FieldSpec `yaml:"nameSuffix"`
	Namespace                 []schema.FieldSpec `yaml:"namespace"`
	Labels                    []schema.FieldSpec `yaml:"labels"`
	CommonLabels              []schema.FieldSpec `yaml:"commonLabels"`
	TemplateLabels            []schema.FieldSpec `yaml:"templateLabels"`
	VolumeClaimTemplateLabels []schema.FieldSpec `yaml:"volumeClaimTemplateLabels"`
	CommonAnnotations         []schema.FieldSpec `yaml:"commonAnnotations"`
	Images                    []schema.FieldSpec `yaml:"images"`
	Replicas                  []schema.FieldSpec `yaml:"replicas"`
	VarReference              []schema.FieldSpec `yaml:"varReference"`
	NameReference             []nameReference    `yaml:"nameReference"`
}

type nameReference struct {
	schema.GVK
	FieldSpecs []schema.FieldSpec `yaml:"fieldSpecs"`
}

// ParseConfiguration reads a file that is listed under configurations.
func ParseConfiguration(doc *node.Node) (*schema.Fields, []*report.Result) {
	var c configuration
	problems := Decode(doc, &c)
	return c.fields(), problems
}

func (c *configuration) fields() *schema.Fields {
	fields := &schema.Fields{}
	for purpose, specs := range [...][]schema.FieldSpec{
		schema.Prefixes: c.NamePrefix, schema.Suffixes: c.NameSuffix, schema.Namespaces: c.Namespace,
		schema.Labels: c.Labels, schema.SelectorLabels: c.CommonLabels, schema.TemplateLabels: c.TemplateLabels,
		schema.ClaimTemplateLabels: c.VolumeClaimTemplateLabels, schema.Annotations: c.CommonAnnotations,
		schema.Images: c.Images, schema.Replicas: c.Replicas, schema.Vars: c.VarReference,
	} {
		if len(specs) > 0 {
			fields.Tables[purpose] = schema.NewTable(specs...)
		}
	}
	for _, reference := range c.NameReference {
		fields.References = append(fields.References, schema.References{Target: reference.GVK, From: schema.NewTable(reference.FieldSpecs...)})
	}
	return fields.Sorted()
}

// ParseCRDs reads a file that is listed under crds: OpenAPI definitions by name, whose
// x-kubernetes extensions mark the fields that hold labels and references.
func ParseCRDs(doc *node.Node) (*schema.Fields, []*report.Result) {
	walk := definitions{byName: map[string]*node.Node{}}
	for name, definition := range doc.Fields() {
		if definition.Kind() != node.Map && !definition.IsNull() {
			return nil, []*report.Result{report.Errorf(report.SpecInvalid, name.Origin(), "%s is not an OpenAPI definition", name.Text()).
				Suggestf("crds takes files of OpenAPI definitions by name; a CustomResourceDefinition goes under resources")}
		}
		for key, value := range definition.Fields() {
			if strings.EqualFold(key.Text(), "schema") {
				walk.byName[name.Text()] = value.Get("properties")
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(walk.byName)) {
		if p := walk.byName[name]; p.Get("apiVersion") != nil && p.Get("kind") != nil && p.Get("metadata") != nil {
			walk.collect(schema.GVK{Kind: name[strings.LastIndex(name, ".")+1:]}, []string{name}, "")
		}
	}
	if walk.visited > mostCRDFields {
		return nil, []*report.Result{report.Errorf(report.LimitExceeded, doc.Origin(), "these definitions expand to more than %d fields", mostCRDFields)}
	}
	return walk.found.fields(), nil
}

const mostCRDFields = 1_000_000

type definitions struct {
	byName  map[string]*node.Node // each definition's properties
	found   configuration
	visited int
}

// collect notes the marked fields of the last definition in a chain of references.
func (d *definitions) collect(kind schema.GVK, chain []string, parent string) {
	for name, property := range d.byName[chain[len(chain)-1]].Fields() {
		if d.visited++; d.visited > mostCRDFields {
			return
		}
		field := schema.FieldSpec{GVK: kind, Path: parent + name.Text(), At: name.Origin()}
		d.note(field, property)
		if ref := property.Get("$ref").Text(); ref != "" && !slices.Contains(chain, ref) {
			d.collect(kind, append(slices.Clip(chain), ref), field.Path+"/")
		}
	}
}

func (d *definitions) note(field schema.FieldSpec, property *node.Node) {
	mark := func(name string) *node.Node {
		if value := property.Get("x-kubernetes-" + name); value.Kind() == node.String {
			return value
		}
		return nil
	}
	if mark("annotation") != nil {
		d.found.CommonAnnotations = append(d.found.CommonAnnotations, field)
	}
	if mark("label-selector") != nil {
		d.found.CommonLabels = append(d.found.CommonLabels, field)
	}
	if mark("identity") != nil {
		d.found.NamePrefix = append(d.found.NamePrefix, field)
	}
	if version, kind := mark("object-ref-api-version"), mark("object-ref-kind"); version != nil && kind != nil {
		nameKey := "name"
		if key := mark("object-ref-name-key"); key != nil {
			nameKey = key.Text()
		}
		field.Path += "/" + nameKey
		d.found.NameReference = append(d.found.NameReference, nameReference{schema.GVK{Version: version.Text(), Kind: kind.Text()}, []schema.FieldSpec{field}})
	}
}
