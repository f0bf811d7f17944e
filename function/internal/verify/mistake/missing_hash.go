package mistake

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// hashRequest returns where a generator asks for a hash in so many words, or nil. One that leaves
// it to the default often merges into a resource that must keep its name.
func hashRequest(g spec.Generator) *node.Node {
	if option := g.Node.Get("options", "disableNameSuffixHash"); option.Kind() == node.Bool && !option.Bool() {
		return option
	}
	return nil
}

// InGeneratorMerge checks the resource that a generator has merged into, or has replaced.
func InGeneratorMerge(g spec.Generator, r *resource.Resource) []*report.Result {
	request := hashRequest(g)
	if request == nil || r.NeedsHash || g.Options.DisableNameSuffixHash {
		return nil
	}
	return []*report.Result{report.Warnf(report.SpecInvalid, request.Origin(), "%s gets no hash, as behavior: %s cannot add one", r, g.Behavior.Value).
		About(r.Ref(), "metadata.name").Notef(r.Entry, "it comes from here, without a hash").
		Suggestf("make it with a generator that adds a hash in the first place, or remove the option")}
}

// overruledHashes reports the generators whose request generatorOptions overrules.
func overruledHashes(k *spec.Kustomization) (results []*report.Result) {
	for _, g := range k.DataGenerators() {
		if request := hashRequest(*g); request != nil && k.GeneratorOptions.DisableNameSuffixHash {
			results = append(results, report.Warnf(report.SpecInvalid, request.Origin(), "%s gets no hash, as generatorOptions disables it for all generators", g.Name.Value).
				Suggestf("move disableNameSuffixHash: true from generatorOptions to the generators that need it"))
		}
	}
	return results
}
