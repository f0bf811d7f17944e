package host

import (
	"path"
	"slices"
	"strings"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	"github.com/kptdev/krm-functions-sdk/go/fn"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// engineOptions returns the options that every build of this run starts from.
func (r *run) engineOptions() engine.Options {
	options := engine.Options{Options: r.overlay.Options}
	if !r.writesForKpt() {
		return options
	}
	options.Kpt = &engine.KptPackage{}
	for _, it := range r.items {
		if it.kind() == "CustomResourceDefinition" && !it.isOutput() {
			doc, _ := it.document() // a build that reads it reports what is wrong with it
			options.Kpt.CRDs = append(options.Kpt.CRDs, doc)
		}
	}
	return options
}

// writesForKpt reports whether the output goes into a kpt package, or is made from one by `kpt fn source`.
func (r *run) writesForKpt() bool {
	fromKpt := func(it *item) bool { return it.annotation(fn.SeqIndentAnnotation) != "" }
	return r.caller != kustomizeBuild && !r.options.AsBuild &&
		(r.caller == kpt || r.mode() != config.Replace || slices.ContainsFunc(r.items, fromKpt))
}

// findConfigFile gives the config the file that its step names. kpt does that only for a configPath
// that is clean, and not for one such as ./prod.yaml.
func (r *run) findConfigFile() {
	if r.top == "" || r.config.ownPath() != "" || r.config.raw == nil || r.config.name() == "function-input" {
		return
	}
	sent := collect.Index(r.items, func(it *item) string { return it.path })
	steps := r.stepsThatMayBeOwn(sent)
	if len(steps) == 0 {
		return
	}
	file := path.Clean(steps[0].ConfigPath)
	for _, other := range steps[1:] {
		if path.Dir(path.Clean(other.ConfigPath)) != path.Dir(file) {
			r.log.Add(report.Errorf(report.ConfigInvalid, r.config.place(),
				"kpt does not say whether this config is %s or %s", steps[0].ConfigPath, other.ConfigPath).
				Suggestf("write configPath: %s, and the other one likewise", file))
			return
		}
	}
	if it := sent[file]; it != nil { // unlike the functionConfig, it has the changes of earlier steps
		r.config, r.functionConfig = it, it
	}
	r.config.moveTo(file, 0)
}

// stepsThatMayBeOwn returns the steps with such a configPath that best fit what kpt has sent.
func (r *run) stepsThatMayBeOwn(sent map[string]*item) []kptfileapi.Function {
	var kptfile struct{ Pipeline kptfileapi.Pipeline }
	if it := sent[kptfileName]; it == nil || it.raw.Decode(&kptfile) != nil {
		return nil
	}
	steps := slices.Concat(kptfile.Pipeline.Mutators, kptfile.Pipeline.Validators)
	steps = slices.DeleteFunc(steps, func(step kptfileapi.Function) bool {
		file := path.Clean(step.ConfigPath)
		it := sent[file]
		return step.ConfigPath == "" || step.ConfigPath == file ||
			it != nil && (it.kind() != r.config.kind() || it.name() != r.config.name()) ||
			slices.ContainsFunc(r.items, func(it *item) bool { return !selects(&step, kyaml.NewRNode(it.raw)) })
	})
	for _, isUnlikely := range []func(kptfileapi.Function) bool{
		func(step kptfileapi.Function) bool { return sent[path.Clean(step.ConfigPath)] == nil },
		func(step kptfileapi.Function) bool { return !strings.Contains(step.Image+step.Exec, "laminate") },
		func(step kptfileapi.Function) bool {
			return strings.TrimSuffix(path.Base(step.ConfigPath), path.Ext(step.ConfigPath)) != r.config.name()
		},
	} {
		if likely := slices.DeleteFunc(slices.Clone(steps), isUnlikely); len(likely) > 0 {
			steps = likely
		}
	}
	return steps
}
