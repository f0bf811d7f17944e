// Package generate makes ConfigMaps and Secrets, merges them into those of a base, and hashes them.
package generate

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Object is a generator's output, before it joins a layer.
type Object struct {
	Doc       *node.Node
	Behavior  string
	NeedsHash bool
	FromChart bool
	At        report.Place

	entries    []entry
	incomplete bool
	generator  spec.Generator
}

// ConfigMap runs a configMapGenerator entry.
func ConfigMap(folder step.Folder, g spec.Generator) []Object {
	var data, binary []*node.Node
	entries, incomplete := readEntries(folder, g, false)
	for _, e := range entries {
		if utf8.ValidString(e.value) {
			data = append(data, e.field(e.value)...)
		} else {
			binary = append(binary, e.field(encode(e.value))...)
		}
	}
	return object(folder, "ConfigMap", g, entries, incomplete, func(doc *node.Node) *node.Node {
		return withUnlessEmpty(withUnlessEmpty(doc, "data", node.NewMap(g.At, data...)), "binaryData", node.NewMap(g.At, binary...))
	})
}

// Secret runs a secretGenerator entry.
func Secret(folder step.Folder, g spec.SecretGenerator) []Object {
	var data []*node.Node
	entries, incomplete := readEntries(folder, g.Generator, true)
	for _, e := range entries {
		data = append(data, e.field(encode(e.value))...)
	}
	return object(folder, "Secret", g.Generator, entries, incomplete, func(doc *node.Node) *node.Node {
		secretType := resource.Text(cmp.Or(g.Type.Value, "Opaque"), cmp.Or(g.Type.At(), g.At))
		return doc.With("type", secretType).With("data", node.NewMap(g.At, data...))
	})
}

func object(folder step.Folder, kind string, g spec.Generator, entries []entry, incomplete bool, fill func(*node.Node) *node.Node) []Object {
	if g.Name.Value == "" {
		folder.Report(report.Errorf(report.SpecInvalid, g.At, "this %s generator has no name", kind))
		return nil
	}
	doc := header(kind, g.Name, g.Namespace, g.At)
	doc = withPairs(withPairs(doc, "labels", g.Options.Labels), "annotations", g.Options.Annotations)
	doc = fill(doc)
	if g.Options.Immutable {
		doc = doc.With("immutable", node.NewScalar(node.Bool, "true", g.At))
	}
	return []Object{{
		Doc: doc, Behavior: g.Behavior.Value, NeedsHash: !g.Options.DisableNameSuffixHash, At: g.At,
		entries: entries, incomplete: incomplete, generator: g,
	}}
}

func header(kind string, name, namespace spec.Text, at report.Place) *node.Node {
	doc := node.NewMap(at).With("apiVersion", node.NewString("v1", at)).With("kind", node.NewString(kind, at)).
		Put(resource.Text(name.Value, name.At()), "metadata", "name")
	if namespace.Value != "" {
		doc = doc.Put(resource.Text(namespace.Value, namespace.At()), "metadata", "namespace")
	}
	return doc
}

func withPairs(doc *node.Node, field string, pairs spec.Pairs) *node.Node {
	for _, pair := range pairs {
		doc = doc.Put(node.NewString(pair.Value, pair.At).WithStyle(node.SingleQuoted), "metadata", field, pair.Key)
	}
	return doc
}

func withUnlessEmpty(doc *node.Node, key string, value *node.Node) *node.Node {
	if value.IsEmpty() {
		return doc.Without(key)
	}
	return doc.With(key, value)
}

// encode gives base64 in lines of 70, or with no line break if it is shorter than one.
func encode(text string) string {
	const width = 70
	encoded := base64.StdEncoding.AppendEncode(nil, []byte(text))
	if len(encoded) < width {
		return string(encoded)
	}
	var lines strings.Builder
	for line := range slices.Chunk(encoded, width) {
		lines.Write(line)
		lines.WriteByte('\n')
	}
	return lines.String()
}

// IAMPolicy makes the ServiceAccount that GKE's Workload Identity binds to a Google account.
func IAMPolicy(c *step.Context, config spec.IAMPolicyPlugin) []Object {
	if config.Cloud.Value != "gke" {
		c.Report(report.Errorf(report.SpecInvalid, cmp.Or(config.Cloud.At(), config.At), "cloud is %q, but must be gke", config.Cloud.Value))
		return nil
	}
	doc := header("ServiceAccount", config.KubernetesService.Name, config.KubernetesService.Namespace, config.At)
	account := config.ServiceAccount.Name + "@" + config.ServiceAccount.ProjectID + ".iam.gserviceaccount.com"
	return []Object{{Doc: resource.Annotate(doc, "iam.gke.io/gcp-service-account", account, config.At), At: config.At}}
}
