package inplace

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// loss says that a step has changed a value which its record does not hold: a Secret's, or a large one.
// The step must go on making that change, since it cannot be undone.
type loss struct {
	Step string `json:"step"`
	// Field is the path of a value that was replaced. Without one, values were removed, and undoing
	// puts stand-ins in their places for the step to remove again.
	Field []string `json:"field,omitempty"`
}

const standIn = "laminate-did-not-record-this"

func standInFor(old *node.Node) *node.Node {
	mark := node.NewString(standIn, old.Origin())
	switch {
	case old.Kind() == node.List:
		return node.NewList(old.Origin(), mark)
	case old.Kind() != node.Map:
		return mark
	case nameOf(old) != "":
		return node.NewMap(old.Origin()).With("name", old.Get("name")).With(standIn, mark)
	}
	return node.NewMap(old.Origin()).With(standIn, mark)
}

func hasStandIn(n *node.Node) bool {
	encoded := base64.StdEncoding.EncodeToString([]byte(standIn))
	return hasScalar(n, func(scalar *node.Node) bool {
		return strings.Contains(scalar.Text(), standIn) || scalar.Text() == encoded
	})
}

// losses returns the item's losses after the step, and an error if the step no longer makes a change
// that cannot be undone. d has compared the item with after.
func (r *run) losses(it *item, after *node.Node, d *differ) (losses []loss, problem *report.Result) {
	own, removesLater, removed := it.stepID(r.ID), false, false
	for _, l := range it.record.Lost {
		before, order := valueAt(it.doc, l.Field), r.orderOf(entry{Step: l.Step}, it)
		switch now := valueAt(after, l.Field); {
		case before == nil: // an earlier step had added the field
		case order == earlier || order == later:
			losses, removesLater = append(losses, l), removesLater || order == later && l.Field == nil
		case l.Field == nil:
			removed = true
		case now != nil && now.Origin() == before.Origin():
			problem = it.irreversible("the earlier value of " + strings.Join(l.Field, "."))
		default:
			d.overwritten = append(d.overwritten, l.Field)
		}
	}
	if removed && !removesLater && hasStandIn(after) {
		problem = it.irreversible("the values that a step removed")
	}
	if d.standsIn {
		losses = append(losses, loss{Step: own})
	}
	for _, field := range d.overwritten {
		losses = append(losses, loss{own, field})
	}
	compare := func(a, b loss) int {
		return slices.Compare(append([]string{a.Step}, a.Field...), append([]string{b.Step}, b.Field...))
	}
	slices.SortFunc(losses, compare)
	return slices.CompactFunc(losses, func(a, b loss) bool { return compare(a, b) == 0 }), problem
}

// checkCopiesOfLosses refuses to lose a value that a replacement copies, since the next render would
// copy another. resources are the items in the build.
func (r *run) checkCopiesOfLosses(resources map[*report.File]*resource.Resource) {
	const cure = "let the replacement copy a value that no later step changes or deletes"
	isIncomplete := func(it *item) bool { return it.record.Lost != nil || it.removal != nil && it.removal.Partial }
	hasStandIns, copiesSecrets := slices.ContainsFunc(r.items, isIncomplete), r.Pipelines.copyFromSecrets()
	for _, it := range r.items {
		var after *node.Node
		if res := resources[it.file()]; res != nil {
			after = res.Root()
		}
		if hasStandIns && !isIncomplete(it) && hasStandIn(after) {
			it.problem = it.irreversible("the value that is copied to it").Suggestf(cure)
		}
		if !copiesSecrets || r.Eval || it.state != built || it.record.generator() != nil {
			continue
		}
		kept := secretsOf(after)
		lost := slices.DeleteFunc(secretsOf(it.doc), func(value string) bool { return slices.Contains(kept, value) })
		hasCopy := func(other *item) bool { return other != it && other.holdsCopiedSecret(other.doc, lost) }
		if slices.ContainsFunc(r.items, hasCopy) {
			it.problem = it.irreversible("a value that this step takes from it, and an earlier one copies").
				Suggestf(cure)
		}
	}
}

func (p Pipelines) copyFromSecrets() bool {
	isFromSecret := func(replacement *node.Node) bool { return isSecret(replacement.Get("source")) }
	for _, stages := range p {
		for _, stage := range stages {
			if slices.ContainsFunc(stage.Input.Spec.Get("replacements").Items(), isFromSecret) {
				return true
			}
		}
	}
	return false
}

func (it *item) irreversible(what string) *report.Result {
	id := resource.IDOf(it.doc)
	return report.Errorf(report.EditIrreversible, it.Doc.Origin(),
		"%s cannot get back %s, since a record holds no value of a Secret and no large one", id, what).
		About(id.Ref(), "").
		Suggestf("restore the item from version control, or write the values that it should have " +
			"and remove its annotation's key \"lost\"")
}
