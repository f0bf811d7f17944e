package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
	"github.com/laminate-fn/laminate/function/internal/repo/revision"
)

// repositoryFlags are the flags of check and diff, which the project file supplies defaults for.
type repositoryFlags struct {
	*buildFlags
	exclude globs
}

func addRepositoryFlags(cmd *cobra.Command) *repositoryFlags {
	f := &repositoryFlags{}
	cmd.Flags().Var(&f.exclude, "exclude", "leave out the overlays and files that match; ** spans folders (repeatable)")
	f.buildFlags = addBuildFlags(cmd)
	return f
}

// globs is a flag that gathers patterns.
type globs project.Patterns

func (*globs) String() string { return "" }

func (*globs) Type() string { return "glob" }

func (g *globs) Set(text string) error {
	pattern, err := project.NewPattern(text, "")
	*g = append(*g, pattern)
	return err
}

// version is one version of the repository, opened as the flags and its own project file ask.
type version struct {
	*builder
	fleet.Version
	project *project.Project
}

// openVersion returns the problems of the project file too. The caller must close the version.
func (f *repositoryFlags) openVersion(cmd *cobra.Command, files source.LocalFS) (*version, report.Results) {
	p, problems := project.Find(files, f.gitIgnores)
	flags := f.withProject(cmd, p)
	b := flags.open(cmd, files)
	b.policy.IgnoreRules = p.Ignore
	exclude := slices.Concat(project.Patterns(f.exclude), p.Exclude)
	tree := fleet.Tree{Loader: b.loader, Overlays: p.Overlays, Exclude: exclude}
	tree.GitIgnores, tree.Clusters = f.gitIgnores, p.Clusters
	return &version{builder: b, project: p, Version: fleet.Version{
		Tree: tree, Builder: b.fleet(), Policy: b.policy,
		Validate: flags.Validate == nil || *flags.Validate, Schemas: b.schemas,
	}}, problems
}

// withProject returns the flags with each of the project's settings that the command line leaves open.
func (f *repositoryFlags) withProject(cmd *cobra.Command, p *project.Project) *buildFlags {
	flags := *f.buildFlags
	flags.Fill(p.Options, cmd.Flags().Changed)
	if !cmd.Flags().Changed("crds") {
		flags.crds = p.CRDs
	}
	if flags.LoadRestrictor != f.LoadRestrictor {
		flags.unrestrictedWithin = p.Top
	}
	return &flags
}

// comparison is the work tree and an earlier version of it.
type comparison struct {
	fleet.Comparison
	paths []string
	close func()
}

// compareWith opens the repository at the ref that a flag names. The caller must close the comparison.
func (f *repositoryFlags) compareWith(cmd *cobra.Command, flag string, now *version, args []string) (*comparison, error) {
	ref := cmd.Flags().Lookup(flag).Value.String()
	commit, err := revision.Open(cmd.Context(), ref, revision.Options{Offline: f.offline, ExportAll: f.plugins.Enabled})
	if errors.Is(err, revision.ErrNoRepository) {
		return nil, fmt.Errorf("--%s %w", flag, err)
	} else if err != nil {
		return nil, err
	}
	paths := make([]string, len(args))
	for i, arg := range args {
		if paths[i], err = commit.Relative(arg); err != nil {
			commit.Close()
			return nil, usageError{err}
		}
	}
	// It is too late to fix the commit's project file, so what can be read of it counts.
	earlier, _ := f.openVersion(cmd, commit)
	earlier.Schemas.Fallback = now.Schemas // --crds may name a folder that is not in the commit
	changes := fleet.NewChanges(commit.WorkDir(), commit.Changed(), commit.Symlinks())
	changes.Everything = earlier.project.Name != now.project.Name ||
		now.project.Name != "" && changes.Touches(fspath.Relative(commit.WorkDir(), now.project.Name))
	return &comparison{
		Comparison: fleet.Comparison{Before: earlier.Version, After: now.Version, Ref: ref, Changes: changes},
		paths:      paths,
		close:      func() { earlier.close(); commit.Close() },
	}, nil
}
