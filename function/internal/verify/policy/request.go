package policy

import (
	"cmp"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/crd"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const nameLabel = "kubernetes.io/metadata.name"

// The scopes, as a rule spells them.
const (
	namespacedScope = "Namespaced"
	clusterScope    = "Cluster"
)

// request is the creation of one resource.
type request struct {
	id      resource.ID
	written inspect.Document
	// plural names the kind in a rule. scope is "" if the kind's definition is not at hand.
	plural, scope string
	// namespace is "" for a resource that has none, and may be unknownText.
	namespace string
	// object is the resource as a policy sees it, and namespaceObject its Namespace, or nil.
	object, namespaceObject func() *node.Node
}

func (c *Cluster) newRequest(id resource.ID, doc inspect.Document) *request {
	req := &request{id: id, written: doc, plural: id.Plural(), namespace: unknownText}
	decode := withSpecOpen
	if kind := builtinKind(id.GVK); kind != nil {
		req.scope = scopeOf(kind.Namespaced)
		decode = func(root *node.Node) *node.Node { return decodeBuiltin(root, kind) }
	} else if kind := c.customKind(kindOf(id)); kind != nil && kind.Serves(id.Version) {
		req.plural, req.scope = kind.plural, scopeOf(kind.Namespaced)
		decode = func(root *node.Node) *node.Node { return kind.WithDefaults(root, id.Version) }
	}
	if req.scope == clusterScope {
		req.namespace = ""
	} else if req.scope == namespacedScope && id.Namespace != "" && !inspect.New(doc).IsPlaceholder(id.Namespace) {
		req.namespace = id.Namespace
	}
	req.object = sync.OnceValue(func() *node.Node {
		return c.withClusterState(req, decode(withPlaceholdersUnknown(doc).Without("sops")))
	})
	req.namespaceObject = func() *node.Node { return c.namespace(req.namespace) }
	return req
}

func scopeOf(namespaced bool) string {
	if namespaced {
		return namespacedScope
	}
	return clusterScope
}

func builtinKind(gvk schema.GVK) *builtin.Kind {
	return collect.Find(builtin.Versions(gvk.Kind), func(k *builtin.Kind) bool { return k.GVK == gvk && k.HasSchema() })
}

func decodeBuiltin(root *node.Node, kind *builtin.Kind) *node.Node {
	decoded := kind.Decode(root, withDefaults).With("apiVersion", text(kind.APIVersion())).With("kind", text(kind.Kind))
	if !slices.Contains(groupsWithDefaults, kind.Group) {
		return withSpecOpen(decoded)
	}
	return decoded
}

// withSpecOpen is for a kind whose defaults are not known. No kind has any in its metadata.
func withSpecOpen(root *node.Node) *node.Node {
	return builtin.Fill(withAbsentUnknown(nil, root.Without("metadata")), "metadata", root.Get("metadata"))
}

type customKind struct {
	*crd.Definition
	plural string
}

// customKind returns nil for a kind that no build of the cluster defines.
func (c *Cluster) customKind(kind groupKind) *customKind {
	return c.customs.Value(kind, func() *customKind {
		for _, r := range c.all(definitionKind) {
			spec := r.Root().Get("spec")
			if defined, _ := object.Defines(spec); kind == (groupKind{defined.Group, defined.Kind}) {
				return c.cache.definitions.Value(spec, func() *customKind { return parseCustomKind(spec) })
			}
		}
		return nil
	})
}

func parseCustomKind(spec *node.Node) *customKind {
	if definition := crd.Parse(spec); definition != nil {
		return &customKind{definition, spec.Get("names", "plural").Text()}
	}
	return nil
}

// withClusterState marks as unknown what the server, or whoever applies a resource, adds to it.
func (c *Cluster) withClusterState(req *request, root *node.Node) *node.Node {
	root = withDefaults("resource", root).With("status", unknown)
	if req.written.Literal {
		root = withDefaults("deployed", root)
	}
	if req.namespace == "" {
		root = root.With("metadata", root.Get("metadata").Without("namespace"))
	} else {
		root = root.Put(text(req.namespace), "metadata", "namespace")
	}
	limitsPod := func(r *resource.Resource) bool { return r.ID().Namespace == req.id.Namespace }
	if kindOf(req.id) == podKind && slices.ContainsFunc(c.all(limitRangeKind), limitsPod) {
		root = root.With("spec", builtin.EditContainers(root.Get("spec"), func(container *node.Node) *node.Node {
			return builtin.Fill(container, "resources", withAbsentUnknown(nil, container.Get("resources")))
		}))
	}
	return root
}

// namespace returns a Namespace as a policy sees it. Of one that no build has, only the name is known.
func (c *Cluster) namespace(name string) *node.Node {
	if name == "" {
		return nil
	}
	return c.namespaces.Value(name, func() *node.Node {
		if r := c.named(namespaceKind, name); r != nil {
			return c.newRequest(r.ID(), documentOf(r)).object()
		}
		named := mapOf("name", name).With("labels", mapOf(nameLabel, name))
		return withAbsentUnknown(nil, mapOf().With("metadata", named))
	})
}

// attributes returns the variable `request`.
func (req *request) attributes() *node.Node {
	kind := mapOf("group", req.id.Group, "version", req.id.Version, "kind", req.id.Kind)
	plural := mapOf("group", req.id.Group, "version", req.id.Version, "resource", req.plural)
	attributes := mapOf("operation", "CREATE", "userInfo", unknownText, "dryRun", unknownText, "options", unknownText).
		With("name", cmp.Or(req.object().Get("metadata", "name"), unknown)).
		With("kind", kind).With("requestKind", kind).
		With("resource", plural).With("requestResource", plural)
	if kindOf(req.id) == namespaceKind { // its own name, or none, by the verb of the request
		return attributes.With("namespace", unknown)
	}
	return builtin.Fill(attributes, "namespace", req.object().Get("metadata", "namespace"))
}

func mapOf(keysAndValues ...string) *node.Node {
	return node.NewMap(report.Place{}, collect.Map(keysAndValues, text)...)
}

// finding returns the finding about a field of the object, in the resource as it is written.
func (req *request) finding(rule string, at *inspect.Value, related []*inspect.Value) *inspect.Finding {
	root := inspect.New(req.written)
	asWritten := func(v *inspect.Value) *inspect.Value {
		found := root
		for _, part := range v.Lineage() {
			if !part.IsItem() {
				found = found.Get(part.Key)
			} else if items := found.Items(); part.Index < len(items) {
				found = items[part.Index]
			}
		}
		return found
	}
	f := &inspect.Finding{At: asWritten(at), Subject: inspect.WrongField, Problem: rule}
	if f.Related = collect.Map(related, asWritten); f.At.Node.IsScalar() {
		f.Subject = inspect.WrongValue
	}
	return f
}
