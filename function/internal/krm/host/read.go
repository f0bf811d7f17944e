package host

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	listVersion = "config.kubernetes.io/v1"
	listKind    = "ResourceList"
)

// List is a ResourceList as a host sent it.
type List struct {
	Items []*yaml.Node
	// Config is nil if there is none.
	Config *yaml.Node
	// Results are those of earlier functions.
	Results []*yaml.Node

	sources sources
}

// Read reads one ResourceList, in YAML or JSON. An error is a *report.Result.
func Read(r io.Reader) (*List, error) {
	stdin := &report.File{Path: "<stdin>"}
	text, problem := readText(r, stdin)
	if problem != nil {
		return nil, problem
	}
	if doc, sources := parseInPieces(text); scalar(doc, "kind") == listKind {
		return unwrap(doc, &List{sources: sources}, stdin)
	}
	var docs []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); len(docs) < 2; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, diagnose(err, text, stdin)
		}
		if !isNull(doc.Content[0]) {
			docs = append(docs, doc.Content[0])
		}
	}
	switch {
	case len(docs) == 0:
		return nil, notAList(stdin, nil, "the input is empty")
	case scalar(docs[0], "kind") != listKind:
		return nil, notAList(stdin, docs[0], "the input is not a ResourceList")
	case len(docs) > 1:
		return nil, notAList(stdin, docs[1], "another document follows the ResourceList")
	}
	return unwrap(docs[0], &List{}, stdin)
}

func readText(r io.Reader, stdin *report.File) ([]byte, *report.Result) {
	whole := report.Place{File: stdin}
	data, err := io.ReadAll(io.LimitReader(r, node.MaxInputSize+1))
	if len(data) > node.MaxInputSize {
		return nil, report.Errorf(report.LimitExceeded, whole, "the ResourceList is larger than the limit of %d MiB", node.MaxInputSize>>20)
	}
	if err == nil {
		data, err = node.DecodeText(data)
	}
	if err != nil {
		return nil, report.Errorf(report.FileUnreadable, whole, "the ResourceList cannot be read: %v", err)
	}
	if node.CountEntries(data) > node.MaxFileEntries {
		return nil, report.Errorf(report.LimitExceeded, whole, "the ResourceList has more than %d fields and list items", node.MaxFileEntries)
	}
	if crlf := []byte("\r\n"); bytes.Contains(data, crlf) {
		data = bytes.ReplaceAll(data, crlf, []byte("\n"))
	}
	return withoutStrayComments(data), nil
}

// diagnose gives a syntax error the message that it would have in a file.
func diagnose(err error, text []byte, stdin *report.File) *report.Result {
	stdin.Text = text
	if _, worded := node.Parse(stdin); worded != nil {
		err = worded
	}
	return report.From(err, report.YAMLInvalid, report.Place{File: stdin})
}

func unwrap(doc *yaml.Node, list *List, stdin *report.File) (*List, error) {
	var seen []string
	for pair := range slices.Chunk(doc.Content, 2) {
		key, value := pair[0].Value, resolved(pair[1])
		if slices.Contains(seen, key) {
			return nil, malformed(stdin, pair[0], "the ResourceList has the key %s twice", key)
		}
		seen = append(seen, key)
		switch {
		case key == "items" && isNull(value) && value.Value == "":
			return nil, malformed(stdin, pair[0], "nothing follows items, so the ResourceList may have been cut short").Suggestf("for no items, write items: []")
		case key == "apiVersion" || key == "kind" || key == "metadata" || isNull(value):
		case key == "functionConfig":
			list.Config = value
		case key != "items" && key != "results":
			return nil, malformed(stdin, pair[0], "the ResourceList has the unknown key %s", key).
				Suggestf("its keys are apiVersion, kind, items, functionConfig and results")
		case value.Kind != yaml.SequenceNode:
			return nil, malformed(stdin, value, "the %s of the ResourceList are not a list", key)
		case key == "items":
			list.Items = value.Content
		default:
			list.Results = value.Content
		}
	}
	return list, nil
}

func malformed(stdin *report.File, at *yaml.Node, format string, args ...any) *report.Result {
	place := report.Place{File: stdin}
	if at != nil {
		place.Line = int32(at.Line)
	}
	return report.Errorf(report.ResourceInvalid, place, format, args...)
}

func notAList(stdin *report.File, at *yaml.Node, what string) *report.Result {
	return malformed(stdin, at, "%s", what).
		Suggestf("the function reads one ResourceList, as kpt, kustomize and `laminate pack DIR` write it; to build a folder, run `laminate build DIR`")
}
