package edit

import (
	"os"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withModernMergePatches puts the entries of patchesStrategicMerge first, since they run first.
func (k *Kustomization) withModernMergePatches() *node.Node {
	const field = "patchesStrategicMerge"
	entries := collect.Map(k.items(k.root, field), modernMergePatch)
	return k.merged(k.root, field, "patches", append(entries, k.items(k.root, "patches")...))
}

// modernMergePatch gives the new entry the old one's origin, so that it keeps its comments.
func modernMergePatch(entry *node.Node) *node.Node {
	key := "path"
	if (spec.Text{Value: entry.Text()}).IsInline() {
		key = "patch"
	}
	return node.NewMap(entry.Origin(), newText(key), entry)
}

func (k *Kustomization) mergePatchRisk() string {
	for _, entry := range k.items(k.root, "patchesStrategicMerge") {
		entry = modernMergePatch(entry)
		docs, trimmed := patchDocuments(entry), patchDocuments(withText(entry, "patch", strings.TrimSpace(textOf(entry, "patch"))))
		switch {
		case len(docs) == 0:
			return "a patch is empty or cannot be read"
		case !slices.EqualFunc(docs, trimmed, node.Equal):
			return "patches trims an inline patch, which changes the text at its end"
		case slices.ContainsFunc(docs, hasNonStringMetadata):
			return "patchesStrategicMerge turns a label or annotation that is null or no string into text, which patches does not"
		}
	}
	return k.provenanceRisk()
}

func hasNonStringMetadata(doc *node.Node) bool {
	for _, field := range []string{"labels", "annotations"} {
		pairs := doc.Get("metadata", field)
		if pairs != nil && pairs.IsEmpty() {
			return true
		}
		for _, value := range pairs.Fields() {
			if value.Kind() != node.String {
				return true
			}
		}
	}
	return false
}

func (k *Kustomization) jsonPatchRisk() string {
	for _, key := range []string{"namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations"} {
		if !get(k.root, key).IsEmpty() {
			return "patchesJson6902 runs after " + key + ", but patches runs before"
		}
	}
	for _, entry := range k.items(k.root, "patchesJson6902") {
		docs := patchDocuments(entry)
		if len(docs) == 0 {
			return "a patch is empty or cannot be read"
		}
		if slices.ContainsFunc(docs[0].Items(), changesIdentity) {
			return "under patches, references follow a resource that a patch renames"
		}
	}
	return k.provenanceRisk()
}

func changesIdentity(operation *node.Node) bool {
	return slices.Contains([]string{"", "/kind", "/metadata", "/metadata/name", "/metadata/namespace"}, operation.Get("path").Text())
}

// patchDocuments returns what an entry's file or inline text holds, or nothing if it cannot be read.
func patchDocuments(entry *node.Node) []*node.Node {
	text := []byte(textOf(entry, "patch"))
	if path := textOf(entry, "path"); path != "" {
		text, _ = os.ReadFile(path)
	}
	docs, _ := node.Parse(&report.File{Text: text})
	return docs
}
