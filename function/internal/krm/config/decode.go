package config

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Config is a functionConfig in any of its forms.
type Config struct {
	Overlay
	// Name is set only for an Overlay: hosts make up the names of the other forms.
	Name string
	// Overlays is a folder of Overlays to render instead. Only a ConfigMap can give it.
	Overlays spec.Text
}

// object is a whole document of one of laminate's kinds.
type object[Spec any] struct {
	APIVersion string     `yaml:"apiVersion"`
	Kind       string     `yaml:"kind"`
	Metadata   *node.Node `yaml:"metadata"`
	Spec       Spec       `yaml:"spec"`
}

const forms = "give an Overlay, a Kustomization, or a ConfigMap with a key such as path=overlays/prod"

// Decode reads a functionConfig, and returns all that is wrong with it.
func Decode(doc *node.Node) (*Config, []*report.Result) {
	switch id := resource.IDOf(doc); {
	case doc.IsEmpty():
		// Hosts write the config last, so a list without one may have been cut short.
		return nil, []*report.Result{invalid(nil, "the ResourceList has no functionConfig").Suggestf(forms)}
	case id.Kind == OverlayKind:
		overlay, problems := decodeObject[Overlay](doc)
		return &Config{Overlay: overlay, Name: id.Name}, append(problems, overlay.check(doc.Get("spec"))...)
	case id.Kind == "ConfigMap":
		return decodeConfigMap(doc.Get("data"))
	case id.Kind == "Kustomization" || id.Kind == "Component":
		return &Config{Overlay: Overlay{Kustomization: doc}}, nil
	case id.Kind == "":
		return nil, []*report.Result{invalid(doc, "the functionConfig has no kind").Suggestf("a kustomization needs kind: Kustomization here")}
	default:
		return nil, []*report.Result{invalid(doc.Get("kind"), "a functionConfig cannot be of kind %s", id.Kind).Suggestf(forms)}
	}
}

// DecodeCarried reads a Carried.
func DecodeCarried(doc *node.Node) (Carried, []*report.Result) {
	carried, problems := decodeObject[Carried](doc)
	return carried, append(problems, carried.check(doc.Get("spec"))...)
}

func decodeObject[Spec any](doc *node.Node) (Spec, []*report.Result) {
	var decoded object[Spec]
	if id := resource.IDOf(doc); id.APIVersion() != APIVersion {
		return decoded.Spec, []*report.Result{invalid(doc, "this %s has apiVersion %q, which this release cannot read", id.Kind, id.APIVersion()).
			Suggestf("write apiVersion: %s", APIVersion)}
	}
	problems := decode(doc, &decoded)
	return decoded.Spec, problems
}

func decode(n *node.Node, into any) []*report.Result {
	problems := spec.Decode(n, into)
	for _, problem := range problems {
		problem.Code = report.ConfigInvalid
	}
	return problems
}

func decodeConfigMap(data *node.Node) (*Config, []*report.Result) {
	var decoded struct {
		Path     spec.Text `yaml:"path"`
		Overlays spec.Text `yaml:"overlays"`
		Delivery
		option.Options
		Namespace  spec.Text `yaml:"namespace"`
		NamePrefix spec.Text `yaml:"namePrefix"`
		NameSuffix spec.Text `yaml:"nameSuffix"`
	}
	plain, kustomization, problems := takeEntries(data)
	problems = append(problems, decode(plain.EditChildren(typed), &decoded)...)
	overlay := Overlay{Path: decoded.Path, Delivery: decoded.Delivery, Options: decoded.Options}
	overlay.Set = append(givenValues(data), overlay.Set...)
	problems = append(problems, overlay.check(nil)...)
	if decoded.Overlays.Value != "" && data.Len() > 1 {
		problems = append(problems, invalid(decoded.Overlays.Node, "a ConfigMap with the key overlays can have no other key").
			Suggestf("set the other options in each Overlay"))
	}

	// Unlike an Overlay, a ConfigMap may give both: its fields then make a layer around the path.
	overlay.Kustomization = kustomization
	set := func(key string, field spec.Text) {
		if field.Value != "" {
			overlay.Kustomization = overlay.Kustomization.With(key, field.Node)
		}
	}
	set("namespace", decoded.Namespace)
	set("namePrefix", decoded.NamePrefix)
	set("nameSuffix", decoded.NameSuffix)
	return &Config{Overlay: overlay, Overlays: decoded.Overlays}, problems
}

// typed gives a ConfigMap's value the type of its option. kpt sends only strings, and
// `kustomize fn run` whatever the text spells.
func typed(key, value *node.Node) *node.Node {
	if !value.IsScalar() || value.IsNull() {
		return value
	}
	text, at := value.Text(), value.Origin()
	for name, field := range fieldsOf(reflect.TypeFor[Overlay]()) {
		switch kind := field.Type.Kind(); {
		case !strings.EqualFold(name, key.Text()):
		case kind == reflect.Bool || field.Type == reflect.TypeFor[*bool]():
			return node.Infer(text, at)
		case kind == reflect.Slice:
			var items []*node.Node
			for item := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
				items = append(items, node.NewString(item, at))
			}
			return node.NewList(at, items...)
		}
	}
	return resource.Text(text, at)
}

func (o *Overlay) check(written *node.Node) []*report.Result {
	problems := append(o.Delivery.check(), o.Attachments.check(written)...)
	if o.Kustomization.IsNull() {
		o.Kustomization = nil
	} else if kind := o.Kustomization.Kind(); kind != node.Map {
		problems = append(problems, invalid(o.Kustomization, "kustomization is %s, but must be a map", kind).Suggestf("name a folder with path"))
	}
	if o.Path.Value != "" && o.Kustomization != nil {
		problems = append(problems, invalid(o.Path.Node, "an Overlay has either path or kustomization, not both").
			Suggestf("list the folder under the kustomization's resources"))
	}
	if o.Mode.Value == Edit {
		problems = append(problems, o.checkEdit()...)
	}
	if path.IsAbs(o.Path.Value) {
		problems = append(problems, invalid(o.Path.Node, "path is absolute").Suggestf("start it at the top of the package, or of --root"))
	}
	return problems
}

func (o *Overlay) checkEdit() []*report.Result {
	const cure = "remove it, and narrow the items with the step's selectors; to render copies, use mode add"
	if o.Path.Value != "" {
		return []*report.Result{invalid(o.Path.Node, "mode edit works on the items that it is given, so it takes no path").Suggestf(cure)}
	}
	if key := spec.ResourcesKey(o.Kustomization); key != nil {
		return []*report.Result{invalid(key, "mode edit works on the items that it is given, so it takes no %s", key.Text()).Suggestf(cure)}
	}
	return nil
}

func (o *Delivery) check() []*report.Result {
	var problems []*report.Result
	if output := path.Clean(o.Output.Value); o.Output.Value != "" && (output == "." || !fs.ValidPath(output) || strings.ContainsAny(output, `\:`)) {
		problems = append(problems, invalid(o.Output.Node, "output must be a folder below the top of the package").
			Suggestf("write a relative path with forward slashes, such as rendered/prod"))
	}
	return problems
}

func (c *Attachments) check(written *node.Node) []*report.Result {
	var problems []*report.Result
	for _, name := range slices.Sorted(maps.Keys(c.Binary)) {
		if _, err := base64.StdEncoding.DecodeString(c.Binary[name]); err != nil {
			problems = append(problems, invalid(written.Get("binaryFiles", name), "%s in binaryFiles is not base64", name).
				Suggestf("give a text file under files"))
		}
	}
	return problems
}

func invalid(at *node.Node, format string, args ...any) *report.Result {
	return report.Errorf(report.ConfigInvalid, at.Origin(), format, args...)
}
