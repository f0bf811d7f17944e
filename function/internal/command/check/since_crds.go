package check

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Validation ties overlays together: one has the CRDs that the resources of others are checked against.

// changesCRD reports whether a changed file is a CRD or a schema, which may reject any overlay's resources.
func changesCRD(c fleet.Comparison) bool {
	return c.After.Validate && slices.ContainsFunc(c.Changes.Paths(), func(file string) bool {
		return bytes.Contains(crdText(c.After.Files(), file), []byte("openAPIV3Schema")) ||
			schemas.IsSchemaFile(file) && c.After.Schemas.HasCatalogue()
	})
}

// buildsOtherCRDs reports whether a target has a CRD that it lacked at the commit, or had in another
// form. No file with a CRD need have changed for that: a patch may have, or a chart's version.
func (f *findings) buildsOtherCRDs(
	ctx context.Context, v fleet.Version, before *fleet.Fleet, among []fleet.Target,
) bool {
	definers := collect.Filter(among, func(t fleet.Target) bool { return f.definitions[t.Name] != nil })
	if len(definers) == 0 {
		return false
	}
	names := collect.Set(definers, func(t fleet.Target) string { return t.Name })
	same := collect.Filter(before.Targets, func(t fleet.Target) bool { return names[t.Name] })
	earlier := inspect(ctx, v, before, same, subjectsOf)
	return slices.ContainsFunc(definers, func(t fleet.Target) bool {
		return !slices.EqualFunc(f.definitions[t.Name], earlier.definitions[t.Name], node.Equal)
	})
}

// DefiningFiles returns the files that seem to define some kinds.
func DefiningFiles(found *fleet.Fleet, kinds []schema.GVK) []string {
	if len(kinds) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(found.Files), func(file string) bool {
		text := crdText(found.Tree.Files(), file)
		return text == nil || !slices.ContainsFunc(kinds, func(kind schema.GVK) bool {
			return bytes.Contains(text, []byte(kind.Kind)) && bytes.Contains(text, []byte(kind.Group))
		})
	})
}

// crdText returns a file's text if it may hold a CRD, and nil otherwise.
func crdText(files source.View, file string) []byte {
	if !isManifest(file) && path.Ext(file) != ".json" {
		return nil
	}
	if text := files.Text(file, source.Parsed); bytes.Contains(text, []byte("CustomResourceDefinition")) {
		return text
	}
	return nil
}
