package flux

import (
	"bytes"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// postRender takes what helm has printed to the form in which it reaches the cluster.
func (r *release) postRender(printed []*node.Node, options engine.Options) *engine.Output {
	options.ManagedByLabel = false
	var crds, hooks, docs []*node.Node
	for _, doc := range object.OpenLists(printed) {
		switch {
		case isFromCRDsFolder(doc):
			crds = append(crds, doc)
		case isHook(doc) && (r.spec.PostRenderStrategy == "nohooks" || r.spec.PostRenderStrategy == "separate"):
			hooks = append(hooks, doc)
		default:
			docs = append(docs, doc)
		}
	}
	docs, results := r.runPostRenderers(docs, options)
	if r.spec.PostRenderStrategy == "separate" && len(hooks) > 0 {
		var ofHooks report.Results
		hooks, ofHooks = r.runPostRenderers(hooks, options)
		results = append(withoutLoneMisses(results, ofHooks), withoutLoneMisses(ofHooks, results)...)
	}
	if results.Failed() {
		return &engine.Output{Results: results}
	}
	docs = slices.Concat(unlessRepeated(collect.Map(crds, r.withOwnLabels), docs), docs, unlessRepeated(hooks, docs))
	docs = r.withNamespace(slices.DeleteFunc(docs, r.neverRuns))

	// The checks see the resources only now, when they have their namespaces.
	output := engine.Build(r.input(docs, node.NewMap(r.build.At), engine.PlainFiles), options)
	output.Add(results)
	return output
}

func (r *release) input(docs []*node.Node, kustomization *node.Node, tool engine.Tool) engine.Input {
	kustomization = kustomization.With("resources", node.NewList(r.build.At))
	return engine.Input{
		Dir: r.object.Repo.Top, Items: docs, Spec: kustomization.WithSecrets(node.SecretsIn(r.values.tree)),
		Controller: engine.Controller{Tool: tool, RunsNoPrograms: true},
	}
}

// runPostRenderers makes one kustomize build for each, and then adds the common metadata and Flux's labels.
func (r *release) runPostRenderers(docs []*node.Node, options engine.Options) (_ []*node.Node, results report.Results) {
	for _, renderer := range r.spec.PostRenderers {
		settings := renderer.Get("kustomize")
		if settings.IsEmpty() {
			continue
		}
		var edits kustomizationSpec
		known := edit.Only(settings, "patches", "images", "patchesStrategicMerge", "patchesJson6902")
		for _, problem := range spec.DecodeLoosely(known, &edits) {
			results = append(results, *problem)
		}
		kustomization := edits.withImages(edits.withPatches(node.NewMap(settings.Origin())))
		output := engine.Build(r.input(docs, kustomization, engine.Kustomize), options)
		if results = append(results, r.aboutPostRenderer(output.Results)...); results.Failed() {
			return nil, results
		}
		docs = output.Documents()
	}
	common := r.spec.CommonMetadata
	return collect.Map(docs, func(doc *node.Node) *node.Node {
		if !takesMetadata(doc) { // the last build or validation reports it
			return doc
		}
		return r.withOwnLabels(withPairs(withPairs(doc, "labels", common.Labels), "annotations", common.Annotations))
	}), results
}

func takesMetadata(doc *node.Node) bool {
	metadata := doc.Get("metadata")
	isMap := func(field string) bool { return metadata.Get(field).IsNull() || metadata.Get(field).Kind() == node.Map }
	return metadata.Kind() == node.Map && isMap("labels") && isMap("annotations")
}

// aboutPostRenderer drops what the checks say of resources that are not finished yet.
func (r *release) aboutPostRenderer(results report.Results) (kept report.Results) {
	for _, result := range results {
		isAboutEntry := strings.HasPrefix(string(result.Code), "patch-") || result.Code == report.ImageUnmatched ||
			result.Code == report.SpecInvalid || result.Code == report.SelectorInexact ||
			result.Code == report.KustomizeDiffers
		if result.Severity == report.Warning && r.build.LacksValues { // other values may print what it is for
			result.Severity = report.Info
		}
		if result.Severity == report.Error || isAboutEntry && result.Place.IsLocal() {
			kept = append(kept, result)
		}
	}
	return kept
}

// withoutLoneMisses drops the warning for each entry that matches nothing in one stream, but does in the other.
func withoutLoneMisses(results, others report.Results) report.Results {
	return slices.DeleteFunc(slices.Clone(results), func(r report.Result) bool {
		isMiss := r.Severity != report.Error && (r.Code == report.PatchUnmatched || r.Code == report.ImageUnmatched)
		return isMiss && !slices.ContainsFunc(others, func(other report.Result) bool { return other.Place == r.Place })
	})
}

func (r *release) withOwnLabels(doc *node.Node) *node.Node {
	id, at := r.object.ID, r.build.At
	return withPairs(doc, "labels", spec.Pairs{
		{Key: helmGroup + "/name", Value: id.Name, At: at},
		{Key: helmGroup + "/namespace", Value: resource.KeyOf(id, schema.Builtin()).Namespace, At: at},
	})
}

// withNamespace gives the release's namespace to each resource that needs one, as helm does when it applies.
func (r *release) withNamespace(docs []*node.Node) []*node.Node {
	isNamespaced := map[schema.GVK]bool{}
	for _, doc := range docs {
		if isCRD(doc) {
			kind, namespaced := object.Defines(doc.Get("spec"))
			isNamespaced[kind] = namespaced
		}
	}
	return collect.Map(docs, func(doc *node.Node) *node.Node {
		id := resource.IDOf(doc)
		namespaced, isDefined := isNamespaced[schema.GVK{Group: id.Group, Kind: id.Kind}]
		if !isDefined {
			namespaced = !schema.Builtin().ClusterScoped(id.GVK) && !infer.SoundsClusterScoped(id.Kind)
		}
		if !namespaced || id.Namespace != "" || id.Name == "" {
			return doc
		}
		return doc.Put(edit.Text(r.namespace(), r.build.At), "metadata", "namespace")
	})
}

// unlessRepeated leaves out each resource that an earlier one or one of the others names too.
func unlessRepeated(docs, others []*node.Node) []*node.Node {
	seen := collect.Set(others, resource.IDOf)
	return collect.Filter(docs, func(doc *node.Node) bool {
		id := resource.IDOf(doc)
		isFirst := !seen[id]
		seen[id] = true
		return isFirst
	})
}

// neverRuns reports whether a resource is a hook of the kinds that the release turns off.
func (r *release) neverRuns(doc *node.Node) bool {
	if !isHook(doc) {
		return false
	}
	for event := range strings.SplitSeq(doc.Get("metadata", "annotations", hookAnnotation).Text(), ",") {
		switch moment, action, _ := strings.Cut(strings.TrimSpace(event), "-"); {
		case moment == "test":
			if r.setting("test", "enable").Bool() {
				return false
			}
		case !r.setting(strings.Replace(action, "delete", "uninstall", 1), "disableHooks").Bool():
			return false
		}
	}
	return true
}

const hookAnnotation = "helm.sh/hook"

func isHook(doc *node.Node) bool { return doc.Get("metadata", "annotations", hookAnnotation) != nil }

func isCRD(doc *node.Node) bool { return doc.Get("kind").Text() == "CustomResourceDefinition" }

// isFromCRDsFolder goes by the comment in which helm names the file that it prints.
func isFromCRDsFolder(doc *node.Node) bool {
	at := doc.Origin()
	if !isCRD(doc) || at.File == nil || !at.File.Printed {
		return false
	}
	number := int32(0)
	for line := range bytes.Lines(at.File.Text) { // the CRDs come first
		if number++; number > at.Line {
			break
		}
		if bytes.HasPrefix(line, []byte("# Source: ")) && bytes.Contains(line, []byte("/templates/")) {
			return false
		}
	}
	return true
}
