package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/command/edit"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// includers builds the repository's folders, and its Flux and Argo CD objects, that include the working
// directory. It is nil outside a repository.
func includers(cmd *cobra.Command, flags *buildFlags) edit.Includers {
	disk := source.Disk("")
	top, inRepository := source.WorkTreeTop(disk, disk.WorkDir())
	if !inRepository {
		return nil
	}
	return func(file string, spec *node.Node) map[string]edit.Outcome {
		entry, _ := disk.Stat(fspath.Join(disk.WorkDir(), file)) // it has just been read
		version, _ := (&repositoryFlags{buildFlags: flags}).openVersion(cmd, withDocument{disk, entry.Name, spec})
		defer version.close()
		found := fleet.Find(cmd.Context(), version.Version, []string{disk.Display(top)})
		targets := slices.Clone(found.Targets)
		for _, dir := range slices.DeleteFunc(slices.Clone(found.Folders), found.IsComponent) {
			targets = append(targets, fleet.FolderTarget(dir))
		}
		outcomes := map[string]edit.Outcome{}
		for _, target := range targets {
			if _, built := outcomes[target.Name]; built || target.Name == "." || !found.Layers(target)["."] {
				continue
			}
			var outcome edit.Outcome
			for i, followRenames := range []bool{true, false} {
				builder := version.Builder
				builder.Options.FollowRenames = &followRenames
				outcome[i] = builder.Build(target)
			}
			outcomes[target.Name] = outcome
		}
		return outcomes
	}
}

// withDocument is a file system in which one file holds another document.
type withDocument struct {
	source.LocalFS
	name string
	doc  *node.Node
}

func (w withDocument) Read(name string, use source.Use) (source.Content, error) {
	content, err := w.LocalFS.Read(name, use)
	if name == w.name && use == source.Parsed {
		content.Documents = []*node.Node{w.doc}
	}
	return content, err
}
