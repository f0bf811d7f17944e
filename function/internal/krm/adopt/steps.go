package adopt

import (
	"errors"
	"path"
	"slices"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

// adopt writes one shared step, which renders every Overlay in the config folder. A package may
// also have a single step for an Overlay, with its file as the configPath. The function leaves such
// an Overlay to its single step, so the two kinds can stand side by side.

func isShared(mutator *fn.SubObject) bool {
	folder, _, _ := mutator.NestedString("configMap", config.OverlaysKey)
	return path.Clean(folder) == configFolder
}

func isSingle(mutator *fn.SubObject) bool { return path.Dir(configPathOf(mutator)) == configFolder }

func isAdopted(mutator *fn.SubObject) bool { return isShared(mutator) || isSingle(mutator) }

func configPathOf(mutator *fn.SubObject) string { return path.Clean(mutator.GetString("configPath")) }

// isUnedited reports whether a step is a single one that has only what adopt wrote.
func isUnedited(mutator *fn.SubObject) bool {
	var fields map[string]any
	if !isSingle(mutator) || mutator.As(&fields) != nil {
		return false
	}
	for key := range fields {
		if !slices.Contains([]string{"image", "exec", "configPath", "exclude"}, key) {
			return false
		}
	}
	return !slices.ContainsFunc(mutator.GetSlice("exclude"), func(exclusion *fn.SubObject) bool {
		_, isOutput, _ := exclusion.NestedString("annotations", host.RenderedBy)
		return !isOutput
	})
}

// shareOneStep returns the pipeline without the single steps that the shared one can replace, and
// the step that is or is to become the shared one. A single step stays if the user has edited it, or
// if another function runs between it and the shared step, since it would then see other items.
func shareOneStep(mutators fn.SliceSubObjects) (fn.SliceSubObjects, *fn.SubObject) {
	at := slices.IndexFunc(mutators, isShared)
	if at < 0 {
		at = slices.IndexFunc(mutators, isUnedited)
	}
	if at < 0 {
		shared := &fn.NewEmptyKubeObject().SubObject
		return append(mutators, shared), shared
	}
	shared, start, end := mutators[at], at, at
	for start > 0 && isAdopted(mutators[start-1]) {
		start--
	}
	for end < len(mutators) && isAdopted(mutators[end]) {
		end++
	}
	kept := slices.DeleteFunc(slices.Clone(mutators[start:end]), func(mutator *fn.SubObject) bool { return mutator != shared && isUnedited(mutator) })
	return slices.Concat(mutators[:start], kept, mutators[end:]), shared
}

func makeShared(mutator *fn.SubObject, runner Runner) error {
	return errors.Join(
		setRunner(mutator, runner),
		setOrRemove(mutator, "configPath", ""),
		setOrRemove(mutator, "exclude", ""),
		mutator.SetNestedString(configFolder, "configMap", config.OverlaysKey),
	)
}

func setRunner(mutator *fn.SubObject, runner Runner) error {
	return errors.Join(
		setOrRemove(mutator, "image", runner.Image),
		setOrRemove(mutator, "tag", runner.tag),
		setOrRemove(mutator, "exec", runner.Exec),
	)
}

// setOrRemove sets a field, or removes it if the value is empty. A field that has the value keeps its style.
func setOrRemove(mutator *fn.SubObject, key, value string) (err error) {
	if value == "" {
		_, err = mutator.RemoveNestedField(key)
	} else if mutator.GetString(key) != value {
		err = mutator.SetNestedString(value, key)
	}
	return err
}
