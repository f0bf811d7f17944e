package check

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

// Validation ties overlays together: one has the CRDs that the resources of others are checked against.

// changesCRD reports whether a changed file defines a CRD, which may reject any overlay's resources.
func changesCRD(c fleet.Comparison) bool {
	return c.After.Validate && slices.ContainsFunc(c.Changes.Paths(), func(file string) bool {
		return bytes.Contains(crdText(c.After.Files(), file), []byte("openAPIV3Schema"))
	})
}

// definingFiles returns the files that seem to define the kinds for which no schema was found.
func definingFiles(found *fleet.Fleet, unvalidated *Unvalidated) []string {
	if unvalidated == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(found.Files), func(file string) bool {
		text := crdText(found.Tree.Files(), file)
		return text == nil || !slices.ContainsFunc(unvalidated.Kinds, func(name string) bool {
			kind, group, _ := strings.Cut(name, ".")
			return bytes.Contains(text, []byte(kind)) && bytes.Contains(text, []byte(group))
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
