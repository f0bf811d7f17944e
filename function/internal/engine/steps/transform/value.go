package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Value runs a ValueAddTransformer, whose value is by default the name of the layer's folder.
func Value(folder step.Folder, config spec.ValuePlugin) {
	at := cmp.Or(config.Value.At(), config.At)
	value := cmp.Or(strings.TrimSpace(config.Value.Value), folder.Dir.Base())
	targets := config.Targets
	if config.TargetFilePath.Value != "" {
		var file spec.ValuePlugin
		doc, ok := folder.Document(config.TargetFilePath)
		if !ok || !folder.ReportAll(spec.DecodeLoosely(doc, &file)) {
			return
		}
		targets = append(targets, file.Targets...)
	}
	if len(targets) == 0 {
		folder.Report(report.Errorf(report.SpecInvalid, config.At, "this ValueAddTransformer has no targets"))
	}
	for _, target := range targets {
		if err := addValue(folder.Context, node.Infer(value, at), target); err != nil {
			folder.Report(report.From(err, report.SpecInvalid, target.At))
		}
	}
}

func addValue(c *step.Context, value *node.Node, target spec.ValueTarget) error {
	if target.FieldPath == "" {
		return report.Errorf(report.SpecInvalid, target.At, "this target has no fieldPath")
	}
	if target.FilePathPosition < 0 {
		return report.Errorf(report.SpecInvalid, target.At, "filePathPosition cannot be negative")
	}
	matcher, err := target.Selector.Compile()
	if err != nil {
		return err
	}
	at := value.Origin()
	if target.FieldPath == "metadata/namespace" {
		m, err := newMover(spec.Text{Value: value.Text(), Node: value}, nil, NamespaceOptions{})
		c.Edit(c.Set.Targets(matcher), at, m.move)
		return err
	}
	editor := scalarEditor(&at, func(old *node.Node) *node.Node {
		if target.FilePathPosition == 0 {
			return value
		}
		return node.Infer(filesys.InsertPathPart(old.Text(), target.FilePathPosition-1, value.Text()), at)
	})
	path := fieldpath.ParseSlashed(target.FieldPath)
	c.Edit(c.Set.Targets(matcher), at, func(r *resource.Resource) (*node.Node, error) {
		return path.Edit(r.Root(), at, editor.Edit)
	})
	return nil
}
