package inplace

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Stage is an edit step of a Kptfile.
type Stage struct {
	// ID is the step's configPath, or what InlineID or BlindInlineID gives.
	ID string
	// Name is that of the step's config, by which records of the first format know it.
	Name string
	// Input has the spec and its folder. It is empty if selectors hide the config.
	Input engine.Input
	// Selects is nil for a step that is sent every item.
	Selects func(doc *node.Node) bool
	// Blind is set if the step's selectors hide the Kptfile, so that it knows nothing of other steps.
	Blind bool
}

// Pipelines has the edit steps of each Kptfile that was sent, by its folder. The step's own is at "".
type Pipelines map[string][]Stage

const (
	// kpt gives every inline configMap the same name, so such a step's id is its position.
	inlinePrefix = "configMap#"
	// Arguments is what kpt calls the ConfigMap that it makes of an inline one, or of the arguments of an eval.
	Arguments = "function-input"
)

// InlineID identifies an inline step by its position among the inline edit steps, counted from 1.
func InlineID(position int) string { return inlinePrefix + strconv.Itoa(position) }

// BlindInlineID identifies an inline step that cannot see its position, by the keys of its config.
func BlindInlineID(data map[string]string) string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool { return key == "mode" })
	return inlinePrefix + "?" + strings.Join(keys, ",")
}

func (s *Stage) is(id string) bool { return id == s.ID || id == s.Name }

func (s *Stage) affixes() affixes {
	return affixes{s.Input.Spec.Get("namePrefix").Text(), s.Input.Spec.Get("nameSuffix").Text()}
}

// order says when the step of an entry runs, compared with this one.
type order int

const (
	earlier order = iota
	own
	later
	// gone is a step that its Kptfile no longer has.
	gone
)

func (r *run) orderOf(e entry, it *item) order {
	levels, id := splitStep(e.Step)
	stages, known := r.Pipelines[it.folderAbove(levels)]
	inPackage := levels == it.depth()
	switch {
	case e.Eval || r.Eval:
		return earlier
	case levels > it.depth():
		return later
	case inPackage && r.isOwn(e, id):
		return own
	case !known && inPackage && r.seenAfter[id]:
		return later
	case !known:
		return earlier
	}
	switch at := slices.IndexFunc(stages, func(s Stage) bool { return s.is(id) }); {
	case at < 0:
		return gone
	case inPackage && at > r.position():
		return later
	}
	return earlier
}

// isOwn also knows the rename that an inline step made under another id, before it had selectors.
func (r *run) isOwn(e entry, id string) bool {
	isInline := strings.HasPrefix(id, inlinePrefix) && strings.HasPrefix(r.ID, inlinePrefix)
	return r.is(id) || r.Blind && isInline && e.affixes() != affixes{} && e.affixes() == r.affixes()
}

func (s *Step) position() int {
	return slices.IndexFunc(s.Pipelines[""], func(stage Stage) bool { return stage.ID == s.ID })
}

// hasSuccessor reports whether a later step of this render is known to be sent every item.
func (s *Step) hasSuccessor() bool {
	seesAll := func(stage Stage) bool { return stage.Input.Spec != nil && stage.Selects == nil }
	return !s.Eval && slices.ContainsFunc(s.Pipelines[""][s.position()+1:], seesAll)
}

// stageOf returns the step that wrote an entry, or nil if it is not known.
func (r *run) stageOf(e entry, it *item) *Stage {
	levels, id := splitStep(e.Step)
	stages := r.Pipelines[it.folderAbove(levels)]
	if at := slices.IndexFunc(stages, func(s Stage) bool { return s.is(id) }); at >= 0 && !e.Eval &&
		levels <= it.depth() {
		return &stages[at]
	}
	return nil
}

// noteLaterSteps learns from an item's record which steps follow a blind one.
func (r *run) noteLaterSteps(it *item) {
	isAfter := false
	for _, e := range it.record.Steps {
		if levels, id := splitStep(e.Step); levels == it.depth() && !e.Eval {
			r.seenAfter[id] = r.seenAfter[id] || isAfter
			isAfter = isAfter || r.isOwn(e, id)
		}
	}
}

// inputs returns the specs of the steps that pass a test, by package.
func (p Pipelines) inputs(test func(folder string, position int) bool) map[string][]engine.Input {
	inputs := map[string][]engine.Input{}
	for folder, stages := range p {
		for i, stage := range stages {
			if stage.Input.Spec != nil && test(folder, i) {
				inputs[folder] = append(inputs[folder], stage.Input)
			}
		}
	}
	return inputs
}

// depth counts the folders from the step's package down to the item's.
func (it *item) depth() int { return strings.Count(path.Join("top", it.Package), "/") }

// stepID returns a step of the top package as the item's record spells it.
func (it *item) stepID(id string) string { return strings.Repeat(up, it.depth()) + id }

func (it *item) folderAbove(levels int) string {
	return strings.TrimPrefix(path.Join("/", it.Package, strings.Repeat(up, min(levels, it.depth()))), "/")
}
