package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/values"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// standIn takes the place of a text that only the cluster knows.
const standIn = "unknown"

type valuesReference struct {
	Kind       spec.Text `yaml:"kind"`
	Name       spec.Text `yaml:"name"`
	ValuesKey  spec.Text `yaml:"valuesKey"`
	TargetPath spec.Text `yaml:"targetPath"`
	Optional   bool      `yaml:"optional"`
	Literal    bool      `yaml:"literal"`
}

// releaseValues are what a HelmRelease puts over its chart's values.
type releaseValues struct {
	tree, inline *node.Node
	// assigned are those that a targetPath has set.
	assigned []values.Assignment
	// integers are the paths of those that must be given as --set, since a file has only floats.
	integers []values.Path
	// awaitsVariables is set if the cluster may yet fill in a ${variable}.
	awaitsVariables bool
	// unknownAt is the first place that leaves a value unknown.
	unknownAt report.Place
}

// gatherValues merges the entries of valuesFrom in order, and the inline values last.
func (r *release) gatherValues() {
	v, o := &r.values, r.object
	r.build.LacksValues = o.Doubtful
	v.tree = node.NewMap(r.build.At)
	switch inline := r.setting("values"); {
	case inline.IsNull():
		v.inline = v.tree
	case inline.Kind() == node.Map:
		v.inline = r.withoutEncrypted(inline)
	case gitops.HasPlaceholder(inline.Text()):
		v.inline = v.tree
		r.noteUnknown(inline.Origin())
	default:
		v.inline = v.tree
		r.build.Report(report.Errorf(report.SpecInvalid, inline.Origin(),
			"values is %s, but must be a map", inline.Kind()))
	}
	for _, from := range r.spec.ValuesFrom {
		if problem := r.takeValues(from); problem != nil && o.Doubtful { // a patch may mend it
			r.noteUnknown(problem.Place)
		} else if problem != nil {
			r.build.Report(problem.About(o.ID.Ref(), ""))
		}
	}
	v.tree = values.Merge(v.tree, v.inline)
	for _, a := range v.assigned {
		if a.Value.Kind() == node.Int && a.Path.In(v.tree) == a.Value {
			v.integers = append(v.integers, a.Path)
		}
	}
	mayHaveVariables := o.Parent == nil || o.Doubtful || len(r.spec.ValuesFrom) > 0 || parentLeavesVariables(o)
	v.awaitsVariables = mayHaveVariables && (holdsVariable(v.tree) || gitops.HasPlaceholder(r.name()+r.namespace()))
}

func (v releaseValues) setArguments(tree *node.Node) []string {
	return collect.Map(v.integers, func(path values.Path) string { return path.String() + "=" + path.In(tree).Text() })
}

func (r *release) noteUnknown(at report.Place) {
	r.build.LacksValues, r.values.unknownAt = true, cmp.Or(r.values.unknownAt, at)
}

func (r *release) takeValues(from valuesReference) *report.Result {
	if kind := from.Kind.Value; kind != gitops.ConfigMap.Name && kind != secretKind.Name {
		return report.Errorf(report.SpecInvalid, from.Kind.Or(from.Name).At(),
			"valuesFrom takes a ConfigMap or a Secret")
	}
	ref := gitops.Reference{
		Kind: gitops.Kind{Name: from.Kind.Value}, Namespace: r.object.ID.Namespace,
		Name: from.Name.Value, At: from.Name.At(),
	}
	doc, key := r.object.LookUp(ref), cmp.Or(from.ValuesKey.Value, "values.yaml")
	if doc == nil && !from.Optional && !r.object.Doubtful {
		r.build.Needs = append(r.build.Needs, ref)
	}
	keys, text := slices.Concat(doc.Get("data").Keys(), doc.Get("stringData").Keys()), textAt(doc, key, ref.At)
	switch {
	case len(keys) == 0 || gitops.HasPlaceholder(key) || isEncrypted(text):
		// One with no keys is filled by something else.
		r.noteUnknown(ref.At)
		if from.TargetPath.Value == "" || from.Optional && text == nil {
			return nil
		}
		return r.assign(from, edit.Text(standIn, report.Place{}))
	case text == nil && from.Optional:
		return nil
	case text == nil:
		missing := report.Errorf(report.ReferenceMissing, from.ValuesKey.Or(from.Name).At(),
			"%s %s has no key %s", ref.Kind.Name, ref.Name, key)
		if meant := report.Nearest(key, keys); meant != "" && from.ValuesKey.Value != "" {
			return missing.Propose(key, meant)
		}
		return missing.Suggestf("set valuesKey to one of its keys, such as %s", keys[0])
	case from.TargetPath.Value != "":
		return r.assign(from, text)
	}
	return r.merge(from, text)
}

// textAt returns the value of a key, or nil. That of a Secret is marked, and placed at the reference to it.
func textAt(doc *node.Node, key string, reference report.Place) *node.Node {
	value := cmp.Or(doc.Get("stringData", key), doc.Get("data", key))
	if value == nil || !object.IsSecret(doc) {
		return value
	}
	text := value.TextOrEmpty()
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && doc.Get("stringData", key) == nil {
		text = string(decoded)
	} else if doc.Get("stringData", key) == nil { // it is encrypted, or a variable
		text = encryptedPrefix
	}
	return edit.Text(text, reference).WithSecrets([]string{text})
}

func (r *release) merge(from valuesReference, text *node.Node) *report.Result {
	docs, err := node.ParseEmbedded(text)
	switch {
	case err == nil && (len(docs) == 0 || docs[0].IsNull()):
		return nil
	case err == nil && docs[0].Kind() == node.Map:
		tree := node.AsYAML11(docs[0])
		if tree.Get("sops", "mac") != nil { // a generator has read an encrypted file
			tree = tree.Without("sops")
		}
		r.values.tree = values.Merge(r.values.tree, r.withoutEncrypted(markedLike(text, tree)))
		return nil
	case strings.Contains(text.Text(), "${"):
		r.noteUnknown(from.Name.At())
		return nil
	}
	problem := report.Errorf(report.YAMLInvalid, from.Name.At(), "the values in %s %s are not a map in YAML",
		from.Kind.Value, from.Name.Value)
	if err != nil && !text.IsSecret() {
		cause := report.From(err, report.YAMLInvalid, text.Origin())
		return problem.Notef(cause.Place, "%s", cause.Message)
	}
	return problem.Suggestf("to set one value, give the entry a targetPath")
}

// assign sets the value at a targetPath, which Flux reads as helm reads --set.
func (r *release) assign(from valuesReference, text *node.Node) *report.Result {
	v, value := &r.values, text.TextOrEmpty()
	isQuotedBy := func(quote string) bool { return strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote) }
	asStrings := from.Literal || isQuotedBy(`"`) || isQuotedBy("'")
	if from.Literal {
		value = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`).Replace(value)
	} else if asStrings {
		value = strings.Trim(value, `"'`)
	}
	assignments, err := values.ParseSet(from.TargetPath.Value+"="+value, asStrings, text.Origin())
	if err != nil && strings.Contains(value, "${") {
		r.noteUnknown(from.Name.At())
		return nil
	}
	earlier := v.tree
	v.tree = values.Merge(earlier, v.inline)
	for _, a := range assignments {
		a.Value = markedLike(text, a.Value)
		tree, failure := a.Apply(v.tree)
		if err = failure; err != nil {
			break
		}
		if v.tree, v.assigned = tree, append(v.assigned, a); changesInline(a.Path, earlier, v.inline) {
			v.inline, _ = a.Apply(v.inline) // it has the shape of the tree there
		}
	}
	if err == nil {
		return nil
	}
	return report.Errorf(report.SpecInvalid, from.TargetPath.At(), "Flux cannot set %s from %s %s: %v",
		from.TargetPath.Value, from.Kind.Value, from.Name.Value, err).
		Suggestf("the value is read as by helm's --set, unless the entry has literal: true")
}

// changesInline reports whether an assignment outlasts the last merge of the inline values. Flux
// makes it in place, in a tree that shares with them each list, and each map that it did not have before.
func changesInline(path values.Path, earlier, inline *node.Node) bool {
	for i, step := range path[:len(path)-1] {
		earlier, inline = earlier.Get(step.Key), inline.Get(step.Key)
		switch {
		case inline.Kind() == node.List:
			return path[i+1].Index < inline.Len()
		case inline.Kind() != node.Map:
			return false
		case earlier.Kind() != node.Map:
			return true
		}
	}
	return false
}

// markedLike marks the values that were read from a text, if that is a Secret's. A chart may print a number as a float.
func markedLike(text, tree *node.Node) *node.Node {
	switch number, isNumber := tree.Float(); {
	case !text.IsSecret() || tree.IsNull() || tree.Kind() == node.Bool:
		return tree
	case isNumber:
		return tree.WithSecrets([]string{tree.Text(), fmt.Sprint(number)})
	case tree.IsScalar(): // a chart may indent each line
		const shortestLine = 8
		isTelling := func(line string) bool { return len(strings.TrimSpace(line)) >= shortestLine }
		return tree.WithSecrets(append(collect.Filter(strings.Split(tree.Text(), "\n"), isTelling), tree.Text()))
	}
	return tree.EditChildren(func(_, child *node.Node) *node.Node { return markedLike(text, child) })
}

const encryptedPrefix = "ENC[AES256_GCM,"

func isEncrypted(value *node.Node) bool { return strings.HasPrefix(value.Text(), encryptedPrefix) }

// withoutEncrypted puts a stand-in of the same type in place of each value that SOPS has encrypted.
func (r *release) withoutEncrypted(tree *node.Node) *node.Node {
	if !isEncrypted(tree) {
		return tree.EditChildren(func(_, child *node.Node) *node.Node { return r.withoutEncrypted(child) })
	}
	r.noteUnknown(tree.Origin())
	_, kind, _ := strings.Cut(tree.Text(), ",type:")
	switch kind {
	case "bool]":
		return node.Infer("false", report.Place{})
	case "int]", "float]":
		return node.Infer("1", report.Place{})
	}
	return edit.Text(standIn, report.Place{})
}
