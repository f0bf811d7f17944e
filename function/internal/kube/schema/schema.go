package schema

// Schema knows the scope and the fields of kinds. It never changes, so builds may share one.
type Schema struct {
	// kinds and namespaced hold what an OpenAPI document adds to the built-in table.
	kinds      map[GVK]*Type
	namespaced map[GVK]bool
	// dropsBuiltin is set when that document takes the place of the Kubernetes types.
	dropsBuiltin bool
}

// kustomizeGroup holds the only built-in types that no OpenAPI document displaces.
const kustomizeGroup = "kustomize.config.k8s.io"

// Builtin returns the schema that kustomize has built in.
func Builtin() *Schema { return &Schema{} }

// ForVersion returns the schema that `openapi: {version: ...}` names, if it is built in.
func ForVersion(version string) (*Schema, bool) {
	if version != "" && version != BuiltinVersion {
		return nil, false
	}
	return Builtin(), true
}

// ClusterScoped reports whether a kind is known to have no namespace.
func (s *Schema) ClusterScoped(kind GVK) bool {
	namespaced, known := builtinScopes()[kind]
	if !known {
		namespaced, known = s.namespaced[kind]
	}
	return known && !namespaced
}

// TypeOf returns the type of a kind's resources, or nil if the kind is unknown.
func (s *Schema) TypeOf(kind GVK) *Type {
	if !s.dropsBuiltin || kind.Group == kustomizeGroup {
		if t := builtinTypes().kinds[kind]; t != nil {
			return t
		}
	}
	return s.kinds[kind]
}
