package infer

import (
	"regexp"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// TextSpan is the part of a string that names a resource.
type TextSpan struct {
	start, end int
	// spell writes that part for a namespace and a name.
	spell func(namespace, name string) string
	// IsGuess is set for a host that is likely to be a Service, but not so surely that a step may rewrite it.
	IsGuess bool
}

func (s *Scan) addInText(path fieldpath.Path, value *node.Node, id resource.ID, span TextSpan) {
	evidence := kindEvidence{kind: id.Kind, group: new(id.Group)}
	s.add(Reference{
		Field: Field{path, value}, kind: evidence, Name: id.Name, Namespace: id.Namespace, InText: &span,
	})
}

// DependsOnAnnotation lists the resources that kpt applies before the one that has it.
const DependsOnAnnotation = "config.kubernetes.io/depends-on"

const (
	injectCAAnnotation = "cert-manager.io/inject-ca-from"
	certManagerGroup   = "cert-manager.io"
)

// namingAnnotations hold a name and nothing else.
var namingAnnotations = [...]struct{ key, group, kind string }{
	{"kubernetes.io/service-account.name", "", "ServiceAccount"},
	{"cert-manager.io/issuer", certManagerGroup, "Issuer"},
	{"cert-manager.io/cluster-issuer", certManagerGroup, "ClusterIssuer"},
}

func (s *Scan) addAnnotations(annotations *node.Node) {
	if annotations == nil {
		return
	}
	if value := annotations.Get(DependsOnAnnotation); value != nil {
		s.addDependencies(value)
	}
	if value := annotations.Get(injectCAAnnotation); value != nil {
		s.addQualified(fieldpath.Of("metadata", "annotations", injectCAAnnotation), value, schema.GVK{Group: certManagerGroup, Kind: "Certificate"})
	}
	for i := range namingAnnotations {
		naming := &namingAnnotations[i]
		if value := annotations.Get(naming.key); value != nil {
			s.add(Reference{
				Field: Field{fieldpath.Of("metadata", "annotations", naming.key), value},
				kind:  kindEvidence{kind: naming.kind, group: &naming.group}, Name: value.Text(),
			})
		}
	}
}

// addQualified reads NAMESPACE/NAME, and reports whether the value has that form.
func (s *Scan) addQualified(path fieldpath.Path, value *node.Node, kind schema.GVK) bool {
	namespace, name, ok := strings.Cut(value.Text(), "/")
	if ok {
		spell := func(namespace, name string) string { return namespace + "/" + name }
		s.addInText(path, value, resource.ID{GVK: kind, Namespace: namespace, Name: name},
			TextSpan{end: len(value.Text()), spell: spell})
	}
	return ok
}

// addDependencies reads a list with commas.
func (s *Scan) addDependencies(value *node.Node) {
	offset := 0
	for entry := range strings.SplitSeq(value.Text(), ",") {
		trimmed := strings.TrimSpace(entry)
		start := offset + strings.Index(entry, trimmed)
		offset += len(entry) + 1
		id, ok := ParseDependency(trimmed)
		if !ok {
			continue
		}
		spell := func(namespace, name string) string {
			if id.Namespace == "" {
				namespace = ""
			}
			return Dependency(resource.ID{GVK: id.GVK, Namespace: namespace, Name: name})
		}
		s.addInText(fieldpath.Of("metadata", "annotations", DependsOnAnnotation), value, id,
			TextSpan{start: start, end: start + len(trimmed), spell: spell})
	}
}

// ParseDependency reads GROUP/namespaces/NAMESPACE/KIND/NAME or GROUP/KIND/NAME.
func ParseDependency(text string) (id resource.ID, ok bool) {
	parts := strings.Split(text, "/")
	if len(parts) == 5 && parts[1] == "namespaces" {
		id.Namespace = parts[2]
	} else if len(parts) != 3 {
		return id, false
	}
	id.Group, id.Kind, id.Name = parts[0], parts[len(parts)-2], parts[len(parts)-1]
	return id, true
}

// Dependency is the reverse of ParseDependency.
func Dependency(id resource.ID) string {
	if id.Namespace == "" {
		return id.Group + "/" + id.Kind + "/" + id.Name
	}
	return id.Group + "/namespaces/" + id.Namespace + "/" + id.Kind + "/" + id.Name
}

var serviceHost = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b`) })

// addServiceHosts finds each NAME.NAMESPACE.svc in a string, and reports whether there is one.
func (s *Scan) addServiceHosts(path fieldpath.Path, value *node.Node) bool {
	text := value.Text()
	if len(text) < len("a.b.svc") || !strings.Contains(text, ".svc") {
		return false
	}
	spell := func(namespace, name string) string { return name + "." + namespace }
	for _, at := range serviceHost().FindAllStringSubmatchIndex(text, -1) {
		id := resource.ID{GVK: schema.GVK{Kind: "Service"}, Name: text[at[2]:at[3]], Namespace: text[at[4]:at[5]]}
		s.addInText(path, value, id, TextSpan{start: at[2], end: at[5], spell: spell})
	}
	return true
}
