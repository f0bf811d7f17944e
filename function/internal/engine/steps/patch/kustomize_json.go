package patch

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// This file has the places where a JSON patch departs from kustomize's.

// textAsJSON returns the text of a JSON patch if kustomize reads it as JSON, which it does if the
// first byte is a bracket. It trims an inline patch under patches.
func (s Step) textAsJSON(entry spec.Patch, trim bool) []byte {
	text := []byte(entry.Patch.Value)
	if trim {
		text = bytes.TrimSpace(text)
	}
	if entry.Path.Value != "" {
		file, _ := s.Dir.YAML(entry.Path.Value) // it has been read already
		text = file.Data
	}
	if !bytes.HasPrefix(text, []byte("[")) {
		return nil
	}
	return text
}

// infoOnSyntax says so if kustomize cannot read a JSON patch.
func (s Step) infoOnSyntax(doc *node.Node, asJSON []byte) {
	if asJSON != nil && !json.Valid(asJSON) {
		s.Report(portable.Infof(doc.Origin(),
			"kustomize fails, as it reads a patch that starts with [ as JSON, and this is YAML").
			Suggestf("write each operation after a dash, or put every key and string in double quotes"))
	}
}

// infoOnSelectors says which of the applied operations kustomize cannot follow.
func (s Step) infoOnSelectors(operations Operations) {
	for _, o := range operations {
		if o.selectingPath != nil {
			s.Report(portable.Infof(o.selectingPath.Origin(),
				"kustomize fails, as it takes only an index for the item of a list").
				Suggestf("for both, give the index, and guard it with a test operation"))
		}
	}
}

// infoOnTests says which test operations kustomize fails although the values are equal.
func (s Step) infoOnTests(operations Operations, asJSON []byte) {
	if !slices.ContainsFunc(operations, func(o operation) bool { return o.verb == "test" }) {
		return
	}
	var written []map[string]json.RawMessage
	_ = json.Unmarshal(asJSON, &written) // what is not JSON leaves it empty
	for i, o := range operations {
		switch {
		case o.verb != "test":
		case hasNullItem(o.value):
			s.Report(portable.Infof(o.source.Origin(), "kustomize crashes on a test of a list with a null in it").
				Suggestf("test the other items one by one"))
		case i < len(written) && !isSpeltAsGoDoes(written[i]["value"]):
			s.Report(portable.Infof(o.source.Origin(),
				"kustomize fails this test, as it compares JSON as text and spells the resource's value otherwise").
				Suggestf("write the patch in YAML, with each operation after a dash"))
		}
	}
}

func hasNullItem(value *node.Node) bool {
	return value.Contains(func(n *node.Node) bool { return slices.ContainsFunc(n.Items(), (*node.Node).IsNull) })
}

// isSpeltAsGoDoes reports whether encoding/json would write each scalar of a value as it is written.
func isSpeltAsGoDoes(value json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(value))
	for start := int64(0); ; start = decoder.InputOffset() {
		token, err := decoder.Token()
		if err != nil {
			return true
		}
		if _, isBracket := token.(json.Delim); isBracket {
			continue
		}
		written := bytes.TrimLeft(value[start:decoder.InputOffset()], ",: \t\r\n")
		isKey := bytes.HasPrefix(bytes.TrimSpace(value[decoder.InputOffset():]), []byte(":"))
		isInteger := len(bytes.Trim(written, "-0123456789")) == 0
		if respelt, _ := json.Marshal(token); !isKey && !isInteger && !bytes.Equal(respelt, written) {
			return false
		}
	}
}

// showsHistory reports whether a JSON patch must see the annotations in which kustomize keeps a
// resource's history. That matters if it copies, moves or tests a map that holds them.
func (s Step) showsHistory(r *resource.Resource, operations Operations) bool {
	for _, o := range operations {
		read := o.from
		if o.verb == "test" {
			read = o.path
		}
		if read.source == nil || !holdsHistory(read.segments) || !r.HasHiddenAnnotations() {
			continue
		}
		if s.AsKustomize(r, nil, historyInfo(o, r)) {
			return true
		}
	}
	return false
}

func historyInfo(o operation, r *resource.Resource) *report.Result {
	return portable.Infof(o.source.Origin(),
		"kustomize keeps annotations of its own in %s, which this %s takes in too", r, o.verb).
		Suggestf("%s the fields that you need one by one", o.verb)
}

func holdsHistory(path fieldpath.Path) bool {
	return path.Is() || path.Is("metadata") || path.Is("metadata", "annotations")
}
