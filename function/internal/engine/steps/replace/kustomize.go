package replace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/embedded"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file has the places where replacements and vars depart from kustomize's, apart from following.

// infoOnBrackets says so if a dotted path has a key in brackets that kustomize takes for a selector.
func infoOnBrackets(c *step.Context, path string, at report.Place) {
	for piece := range strings.SplitSeq(path, ".") {
		if strings.HasPrefix(piece, "[") && strings.HasSuffix(piece, "]") && !strings.Contains(piece, "=") {
			c.Report(portable.Infof(at,
				"kustomize fails on %s, as it allows brackets only around a selector or a key with a dot", piece).
				Suggestf("write %s", strings.Trim(piece, "[]")))
		}
	}
}

// infoOnKeys says so if a path that is read has a key that kustomize takes for a step into a list.
func infoOnKeys(c *step.Context, n *node.Node, path fieldpath.Path, at report.Place) {
	for _, segment := range path {
		if n.Kind() == node.Map && strings.ContainsAny(segment.Text[:1], "+-*0123456789") {
			if _, err := strconv.Atoi(segment.Text); err == nil || segment.Text == "-" || segment.IsWildcard() {
				c.Report(keyAsIndex(segment, at))
			}
		}
		n = segment.Child(n)
	}
}

func keyAsIndex(segment fieldpath.Segment, at report.Place) *report.Result {
	return portable.Infof(at, "kustomize fails, as it takes the key %s for a position in a list", segment).
		Suggestf("give the field a key with a letter in it, or use a JSON patch")
}

// holdsAnnotations reports whether a path leads to all of a resource's annotations.
func holdsAnnotations(path fieldpath.Path) bool {
	return path.Is("metadata") || path.Is("metadata", "annotations")
}

// sourceTree returns the tree that a source reads, which in kustomize has the resource's history in it.
func (s Step) sourceTree(r *resource.Resource, path fieldpath.Path, at report.Place) *node.Node {
	if holdsAnnotations(path) && r.HasHiddenAnnotations() && s.AsKustomize(nil, nil,
		portable.Infof(at, "kustomize keeps annotations of its own in %s, which this source takes in too", r).
			About(r.Ref(), path.Dotted()).Suggestf("copy the fields that you need one by one")) {
		return r.WithHistory()
	}
	return r.Root()
}

// keptString returns a string for a new field, which kustomize would give the type that its text suggests.
func (w *writer) keptString(text linked) *node.Node {
	ours, theirs := text.onto(resource.Text(text.text, w.at)), text.onto(node.Infer(text.text, w.at))
	w.Copies.markUntyped(w.at)
	// Without quotes, the two differ only once another replacement writes a number there.
	if w.Imitating ||
		(ours.Style().Quoted() || theirs.Kind() != node.String) && w.AsKustomize(w.r, ours, w.retypingInfo(theirs)) {
		return theirs
	}
	return ours
}

// noteOverwrittenString is for a text that takes the place of old, which may have come from keptString.
func (w *writer) noteOverwrittenString(old, next *node.Node) {
	if !w.Copies.untypedAt[old.Origin()] || old.Style() == node.Inferred {
		return
	}
	w.Copies.markUntyped(w.at)
	if theirs := node.Infer(next.Text(), w.at); theirs.Kind() != node.String {
		w.AsKustomize(w.r, next, w.retypingInfo(theirs)) // in an imitation, old is bare text already
	}
}

func (c *Copies) markUntyped(at report.Place) {
	collect.Put(&c.untypedAt, at, true)
}

func (w *writer) retypingInfo(theirs *node.Node) *report.Result {
	info := portable.Infof(w.at,
		"kustomize makes %s of %s %s, since a replacement has created the field", w.path.Dotted(), w.r, theirs.Kind())
	if theirs.Kind() == node.String {
		info.Message = "kustomize puts no quotes around " + w.path.Dotted() + " of " + w.r.String() +
			", so a later step gives it another type"
	}
	return info.About(w.r.Ref(), w.path.Dotted()).Suggestf(`give the resource the field, with "" as a placeholder`)
}

// embeddedAsKustomize returns the string that takes the place of old, which holds YAML or JSON.
// kustomize keeps only its first document, and reads the numbers of JSON as floats.
func (w *writer) embeddedAsKustomize(old, ours *node.Node, rest fieldpath.Path) *node.Node {
	text := ours.Text()
	info := func(what, cure string) *report.Result {
		return portable.Infof(w.at, "kustomize %s in the text that %s of %s leads into", what, w.path.Dotted(), w.r).
			Suggestf("%s", cure)
	}
	if docs := embedded.Split(old.Text()); len(docs) > 1 {
		const cure = "give each document a key of its own"
		first, err := w.editDocument(docs[0].Text, rest)
		if err != nil {
			w.Report(info("fails, as it looks only at the first document", cure).About(w.r.Ref(), ""))
		} else if w.AsKustomize(w.r, ours, info("drops all documents but the first", cure)) {
			text = first
		}
	}
	if theirs := embedded.WithNumbersAsFloats(text); theirs != text && w.AsKustomize(w.r, ours,
		info("respells or rounds a number",
			"write the number as kustomize does, such as 1.5 for 1.50, or put it in quotes")) {
		text = theirs
	}
	if text == ours.Text() {
		return ours
	}
	return retext(ours, linked{text: text})
}

// hashesOtherwise reports whether a resource must get another hash than its content gives.
func hashesOtherwise(c *step.Context, r *resource.Resource) bool {
	return !slices.Contains([]string{"ConfigMap", "Secret"}, r.ID().Kind) && c.AsKustomize(r, nil,
		portable.Infof(r.Entry, "kustomize gives %s another hash, which covers the state of its parser", r).
			Suggestf("ask for a hash only on a ConfigMap or a Secret"))
}
