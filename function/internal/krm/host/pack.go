package host

import (
	"bufio"
	"context"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// Pack writes a ResourceList from which the function repeats the snapshot's build. Every file goes
// into the Overlay byte for byte, so that results keep their lines and generators their hashes.
//
// built are the results of that build. The function cannot repeat some errors, such as a failed
// download, and would only report that a file is missing. Those go into the list as its results.
func Pack(ctx context.Context, w io.Writer, snapshot source.Snapshot, options option.Options, built report.Results) error {
	overlay := config.Overlay{Options: options, Attachments: config.Attachments{Files: snapshot.Files, Carried: snapshot.Carried}}
	overlay.Path.Value, overlay.Mode.Value = snapshot.Root, config.Replace
	functionConfig := overlay.Document("packed").YAML()

	list := &yaml.Node{Kind: yaml.MappingNode}
	add := func(key string, value *yaml.Node) {
		list.Content = append(list.Content, kyaml.NewScalarRNode(key).YNode(), value)
	}
	add("apiVersion", kyaml.NewScalarRNode(listVersion).YNode())
	add("functionConfig", functionConfig)
	add("items", &yaml.Node{Kind: yaml.SequenceNode})
	if built.Failed() {
		lost := Reply{Results: errorsNotIn(Run(ctx, &List{Config: functionConfig}, Options{}).Results, built)}
		results, err := lost.encodeResults()
		if err != nil {
			return err
		}
		if len(results) > 0 {
			add("results", &yaml.Node{Kind: yaml.SequenceNode, Content: results})
		}
	}
	// With kind last, a list that is cut short is no ResourceList.
	add("kind", kyaml.NewScalarRNode(listKind).YNode())

	out := bufio.NewWriterSize(w, 64<<10)
	if err := Encode(out, list); err != nil {
		return err
	}
	return out.Flush()
}

// errorsNotIn returns the errors of a build that its repetition lacks. Paths are not compared, since
// those of a pack start at another folder.
func errorsNotIn(repeated, built report.Results) report.Results {
	type identity struct {
		code report.Code
		line int32
	}
	identityOf := func(result report.Result) identity { return identity{result.Code, result.Place.Line} }
	found := collect.Set(repeated, identityOf)
	return slices.DeleteFunc(slices.Clone(built), func(result report.Result) bool {
		return result.Severity != report.Error || found[identityOf(result)]
	})
}
