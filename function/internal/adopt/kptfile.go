package adopt

import (
	"path"
	"path/filepath"
	"slices"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	"github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/kptdev/krm-functions-sdk/go/fn/kptfileko"

	"github.com/laminate-fn/laminate/function/internal/host"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// Runner is how kpt runs laminate: an image, or the path of a binary.
type Runner struct{ Image, Exec string }

// step returns the runner as a Kptfile says it.
func (r Runner) step() Runner {
	if r.Exec != "" {
		r.Exec = host.ShellWord(r.Exec) + " --root ."
	}
	return r
}

// kptfile is edited field by field, so that it keeps its comments and what newer kpts add.
type kptfile struct {
	*kptfileko.KptfileKubeObject
	// saved is what String gave before any edit, or "" if there is no file yet.
	saved string
}

const newKptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: package
  annotations:
    config.kubernetes.io/local-config: "true"
`

func (a *adoption) readKptfile() (*kptfile, error) {
	if !a.exists(kptfileName) {
		dir, err := filepath.Abs(a.Dir)
		if err != nil {
			return nil, err
		}
		object, err := kptfileko.NewFromPackage(map[string]string{kptfileName: newKptfile})
		if err != nil {
			return nil, err
		}
		return &kptfile{KptfileKubeObject: object}, object.SetName(objectName(filepath.Base(dir)))
	}
	text, err := a.readText(kptfileName)
	if err != nil {
		return nil, err
	}
	if _, err := node.Parse(&report.File{Path: kptfileName, Text: []byte(text)}); err != nil {
		return nil, err
	}
	object, err := kptfileko.NewFromPackage(map[string]string{kptfileName: text})
	if err == nil {
		_, _, err = object.NestedSlice("pipeline", "mutators")
	}
	if err != nil {
		return nil, report.Errorf(report.ConfigInvalid, placeOf(kptfileName), "this is not a Kptfile that kpt reads: %v", err)
	}
	return &kptfile{KptfileKubeObject: object, saved: object.String()}, nil
}

func (k *kptfile) mutators() fn.SliceSubObjects {
	mutators, _, _ := k.NestedSlice("pipeline", "mutators")
	return mutators
}

func configPathOf(mutator *fn.SubObject) string { return path.Clean(mutator.GetString("configPath")) }

func isAdopted(mutator *fn.SubObject) bool { return path.Dir(configPathOf(mutator)) == configFolder }

// runner returns that of the steps that were adopted before, if any.
func (k *kptfile) runner() Runner {
	for _, mutator := range k.mutators() {
		if isAdopted(mutator) {
			return Runner{Image: mutator.GetString("image"), Exec: mutator.GetString("exec")}
		}
	}
	return Runner{}
}

// hasOwnSteps reports whether the pipeline has steps that adopt did not write.
func (k *kptfile) hasOwnSteps() bool {
	validators, _, _ := k.NestedSlice("pipeline", "validators")
	return len(validators) > 0 || slices.ContainsFunc(k.mutators(), func(mutator *fn.SubObject) bool { return !isAdopted(mutator) })
}

func (k *kptfile) configPaths() []string { return host.ConfigPaths(k.CopyToResourceNode().YNode()) }

// planKptfile gives each step a mutator, after those that are there, and drops the mutators whose Overlay is gone.
func (a *adoption) planKptfile(k *kptfile, runner Runner) error {
	mutators := slices.DeleteFunc(k.mutators(), func(mutator *fn.SubObject) bool {
		return isAdopted(mutator) && !slices.ContainsFunc(a.Steps, func(s *Step) bool { return s.file == configPathOf(mutator) })
	})
	for _, step := range a.Steps {
		i := slices.IndexFunc(mutators, func(mutator *fn.SubObject) bool { return configPathOf(mutator) == step.file })
		if i < 0 {
			i, mutators = len(mutators), append(mutators, &fn.NewEmptyKubeObject().SubObject)
		}
		if err := a.updateMutator(mutators[i], step, runner); err != nil {
			return report.From(err, report.ConfigInvalid, placeOf(kptfileName))
		}
	}
	if err := k.UpsertMap("pipeline").SetSlice(mutators, "mutators"); err != nil {
		return err
	}
	if text := k.String(); text != k.saved {
		a.Changes = append(a.Changes, Change{Path: kptfileName, Data: []byte(text)})
	}
	return nil
}

func (a *adoption) updateMutator(mutator *fn.SubObject, step *Step, runner Runner) error {
	for _, field := range [][2]string{{"image", runner.Image}, {"exec", runner.Exec}, {"configPath", step.file}} {
		var err error
		if key, value := field[0], field[1]; value == "" {
			_, err = mutator.RemoveNestedField(key)
		} else if mutator.GetString(key) != value {
			err = mutator.SetNestedString(value, key)
		}
		if err != nil {
			return err
		}
	}
	return a.excludeOthers(mutator, step)
}

// excludeOthers spares a step the other steps' output. It keeps the exclusions that the user wrote.
func (a *adoption) excludeOthers(mutator *fn.SubObject, step *Step) error {
	exclusions := slices.DeleteFunc(mutator.GetSlice("exclude"), func(exclusion *fn.SubObject) bool {
		_, ours, _ := exclusion.NestedString("annotations", host.RenderedBy)
		return ours
	})
	for _, other := range a.Steps {
		if other == step {
			continue
		}
		exclusion, err := fn.NewFromTypedObject(kptfileapi.Selector{Annotations: map[string]string{host.RenderedBy: other.Output}})
		if err != nil {
			return err
		}
		exclusions = append(exclusions, &exclusion.SubObject)
	}
	if len(exclusions) == 0 {
		_, err := mutator.RemoveNestedField("exclude")
		return err
	}
	return mutator.SetSlice(exclusions, "exclude")
}
