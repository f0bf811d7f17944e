package replace

import (
	"cmp"
	"errors"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// writer puts one value in the fields that one path leads to, in one resource after another.
type writer struct {
	Step
	path    fieldpath.Path
	at      report.Place
	options spec.TargetOptions
	value   *node.Node
	source  mistake.Source
	weight  weight
	entries map[fieldpath.Segment]*entrySelector
	// passedOver has the resources that lack an optional field.
	passedOver []attempt

	attempt
}

// attempt is what the writer has found in the resource at hand.
type attempt struct {
	r *resource.Resource
	// written counts the fields that were set, and missed is the first dead end.
	written int
	missed  *miss
	// mistyped is set if a text went into a number or a boolean that it does not spell.
	mistyped bool
}

func newWriter(s Step, path spec.Text, options spec.TargetOptions, copied copiedValue) *writer {
	return &writer{
		Step: s, path: fieldpath.ParseDotted(path.Value), at: path.At(), options: options,
		value:  copied.value,
		source: mistake.Source{Resource: copied.from, Path: copied.path},
		weight: weigh(copied.value),
	}
}

// errMissing ends a walk at a dead end that no other branch can make up for.
var errMissing = errors.New("the field is missing")

func (w *writer) write(r *resource.Resource) {
	w.attempt = attempt{r: r}
	if w.writeInBatch() {
		return
	}
	w.batches.flush(r)
	defer w.sources.noteWrite(r, r.ID())
	root, done := w.writeEmbedded()
	var err error
	if !done {
		root = r.Root()
		if w.path.Is("metadata", "annotations") {
			root = r.WithAnnotationsMap()
		}
		root, err = w.walk(root, w.path, rootContext(r, w.Build.Schema))
	}
	switch {
	case errors.Is(err, errMissing) || err == nil && w.written == 0:
		w.reportMissing()
	case err != nil:
		w.Report(report.From(err, report.ReplacementFailed, w.at).About(r.Ref(), w.path.Dotted()))
	case holdsAnnotations(w.path):
		w.Set.Update(r, w.AsKustomizeKeepsHistory(r, root, w.at))
	default:
		w.Set.Update(r, root)
	}
}

func (w *writer) reportMissing() {
	if w.missed == nil {
		w.Report(report.Errorf(report.SpecInvalid, w.at, "this field path is empty"))
		return
	}
	if isExplainedByError(w.Context, w.r, w.missed.rest) {
		return
	}
	if w.options.Optional {
		w.passedOver = append(w.passedOver, w.attempt)
		return
	}
	result := missingField(w.r, w.path, *w.missed, w.at)
	if result.Help() == "" && !w.options.Create {
		result.Suggestf("to add the field, set options: {create: true}; to pass over this resource, reject it or set options: {optional: true}")
	}
	w.Report(result)
}

func (w *writer) miss(reached *node.Node, rest fieldpath.Path) {
	if w.missed == nil || len(rest) < len(w.missed.rest) {
		w.missed = &miss{reached, rest}
	}
}

func (w *writer) deadEnd(reached *node.Node, rest fieldpath.Path) (*node.Node, error) {
	w.missed = &miss{reached, rest}
	return w.giveUp(reached)
}

// walk returns n with the value written wherever the rest of the path leads. A nil n is a field
// that is being created.
func (w *writer) walk(n *node.Node, rest fieldpath.Path, at fieldContext) (*node.Node, error) {
	if len(rest) == 0 {
		if len(w.path) == 0 {
			return n, nil
		}
		return w.put(n, at)
	}
	index, isIndex := rest[0].Index()
	_, _, isSelector := rest[0].Selector()
	switch {
	case n == nil && (isIndex || isSelector):
		n = node.NewList(w.at)
	case n == nil:
		n = node.NewMap(w.at)
	case n.IsScalar():
		return w.walkScalar(n, rest, at)
	}
	switch isList := n.Kind() == node.List; {
	case isList && isIndex:
		return w.walkIndex(n, index, rest, at)
	case isList && isSelector:
		return w.walkSelected(n, rest, at)
	case isList && rest[0].IsWildcard():
		w.miss(n, rest) // in case the list is empty
		return schema.EditEach(n, func(item *node.Node) (*node.Node, error) { return w.walk(item, rest[1:], at.item()) })
	case isList || isSelector || rest[0].IsWildcard():
		return w.deadEnd(n, rest)
	case isIndex:
		w.Report(keyAsIndex(rest[0], w.at))
	}
	return w.walkKey(n, rest, at)
}

func (w *writer) walkKey(n *node.Node, rest fieldpath.Path, at fieldContext) (*node.Node, error) {
	child := n.Get(rest[0].Text)
	switch {
	case child == nil && !w.options.Create:
		w.miss(n, rest)
		return n, nil
	case child == nil && len(rest) > 1 && rest[1].IsWildcard():
		return w.deadEnd(n, rest)
	}
	child, err := w.walk(child, rest[1:], at.field(n, rest[0].Text))
	if err != nil {
		return nil, err
	}
	return n.With(rest[0].Text, child), nil
}

func (w *writer) walkIndex(list *node.Node, index int, rest fieldpath.Path, at fieldContext) (*node.Node, error) {
	items := slices.Clone(list.Items())
	if index == len(items) && w.options.Create {
		items = append(items, nil)
	}
	if index >= len(items) {
		return w.deadEnd(list, rest)
	}
	var err error
	items[index], err = w.walk(items[index], rest[1:], at.item())
	return list.WithChildren(items), err
}

// walkScalar handles a path that goes on below a null, or into text that writeEmbedded did not take.
func (w *writer) walkScalar(n *node.Node, rest fieldpath.Path, at fieldContext) (*node.Node, error) {
	switch {
	case n.IsNull() && !w.options.Create:
		w.miss(n, rest)
		return n, nil
	case n.IsNull() && at.keys.Is("metadata", "annotations") && w.r.HasHistory():
		return w.walk(nil, rest, at)
	case n.IsNull() && n.Text() == "":
		w.Report(portable.Infof(w.at,
			"kustomize fails, as it cannot create %s of %s below a key with no value", w.path.Dotted(), w.r).
			About(w.r.Ref(), w.path.Dotted()).Notef(n.Origin(), "that key is here").Suggestf("write {} or [] after the key, or leave it out"))
		return w.walk(nil, rest, at)
	case n.IsNull():
		w.warnIneffective(n, "this null is not replaced by the fields below it", "write {} or [] in its place, or leave the key out")
		return n, nil
	}
	if _, err := w.editText(n, rest); err != nil {
		if w.missed == nil || !errors.Is(err, errMissing) {
			w.missed = &miss{n, rest}
		}
		return w.giveUp(n)
	}
	w.warnIneffective(n, "text is changed only if it keeps its types, and the path to it has no pattern", "select the entry by its index or its whole name")
	return n, nil
}

// warnIneffective is for a write that kustomize accepts and then forgets.
//
// Quirk: the field stays as it was.
func (w *writer) warnIneffective(n *node.Node, why, cure string) {
	w.written++
	w.Report(report.Warnf(report.ReplacementUnmatched, w.at, "the replacement leaves %s of %s as it is", w.path.Dotted(), w.r).
		About(w.r.Ref(), w.path.Dotted()).Notef(n.Origin(), "%s", why).Suggestf("%s", cure))
}

// put returns what takes the place of a field. A scalar keeps its type and gets only the text.
func (w *writer) put(old *node.Node, at fieldContext) (*node.Node, error) {
	w.written++
	if err := w.Copies.spend(w.weight, len(w.path), w.at); err != nil {
		return nil, err
	}
	value := w.Copies.keepFollowing(w.value, at, w.Fields)
	w.Checks.Copied(mistake.Copy{
		Source: w.source, Target: w.r, Path: w.path, At: w.at,
		Keys: at.keys, Holder: at.parent, Old: old, Value: value, Options: w.options.FieldOptions,
	})
	isScalar := old.IsScalar() || old == nil && value.IsScalar()
	switch {
	case !isScalar && w.options.Delimiter != "":
		return nil, report.Errorf(report.ReplacementFailed, w.at, "%s of %s is %s, which a delimiter cannot split", w.path.Dotted(), w.r, cmp.Or(old, value).Kind())
	case !isScalar && value.Style() == node.Inferred:
		return retext(value, linkedOf(value)).WithOrigin(w.at), nil
	case !isScalar && w.r.Shares():
		return clone(value).WithOrigin(w.at), nil
	case !isScalar:
		return value.WithOrigin(w.at), nil
	}
	if !value.IsScalar() {
		w.Report(report.Warnf(report.ReplacementFailed, w.at, "%s of %s is emptied, since a single value cannot take %s", w.path.Dotted(), w.r, value.Kind()).
			About(w.r.Ref(), w.path.Dotted()).Suggestf("make the placeholder {} or [], or leave it out and set options: {create: true}"))
	}
	text := linkedOf(value)
	if w.options.Delimiter != "" {
		text = splice(linkedOf(old), text, w.options.FieldOptions)
	}
	if old == nil {
		return w.created(text, at), nil
	}
	return w.overwritten(old, text, at), nil
}

// created gives a new field the type that its text suggests, unless a string belongs there.
func (w *writer) created(text linked, at fieldContext) *node.Node {
	if w.value.Kind() == node.String && at.holdsString() {
		return w.keptString(text)
	}
	return text.onto(node.Infer(text.text, w.at))
}

// overwritten gives a field another text. If that does not spell the field's type, it is an error
// unless a later step overwrites it again.
func (w *writer) overwritten(old *node.Node, text linked, at fieldContext) *node.Node {
	kind, spelt := old.Kind(), node.Resolve(text.text)
	if w.Imitating && old.FormerKind() == node.Float && spelt == node.Int {
		// Quirk: kustomize then prints the tag, which outweighs the quotes.
		return node.NewScalar(node.Float, text.text, w.at)
	}
	fits := kind == node.String || kind.Admits(spelt) || old.Style() == node.Inferred
	switch former := old.FormerKind(); {
	case former == node.Null || old.Style().Quoted():
	case former.Admits(spelt):
		old, fits = old.WithStyle(node.Inferred), true // the field has its type back
	case old.Style() == node.Inferred:
		kind, fits = former, false // one wrong text takes the place of another
	}
	if fits {
		next := retext(old, text).WithOrigin(w.at)
		w.noteOverwrittenString(old, next)
		return next
	}
	next := retext(old.WithStyle(node.Inferred), text).WithOrigin(w.at).WithFormerKind(kind)
	w.mistyped = true
	if !at.isAnnotation() {
		next = next.WithLinks(nil)
		w.r.ReportIfKept(next, report.Errorf(report.ReplacementFailed, w.at, "%s of %s is %s, and the copied value is not", w.path.Dotted(), w.r, kind).
			About(w.r.Ref(), w.path.Dotted()).Notef(old.Origin(), "a field keeps the type that it has here").
			Suggestf(`copy %s; if the field takes text, make the placeholder a string, such as ""`, kind))
	}
	return next
}

// clone copies a tree, so that no scalar of the copy counts as shared with the original.
func clone(n *node.Node) *node.Node {
	if n.IsScalar() {
		return n.WithOrigin(n.Origin())
	}
	return n.EditChildren(func(_, child *node.Node) *node.Node { return clone(child) })
}
