package fleet

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/schemas"
)

// Tree is one version of a repository: the work tree, or a commit.
type Tree struct {
	// Loader parses files and opens folders for building.
	Loader *source.Loader
	// Overlays are searched when no path is given, and Exclude is never searched.
	Overlays, Exclude project.Patterns
	// Clusters are those that the project file declares for ApplicationSets.
	Clusters []project.Cluster
	// GitIgnores, if set, reports whether git ignores a file.
	GitIgnores func(path string) bool
}

// Version is a tree with the way to build it, which its project file has a say in.
type Version struct {
	Tree
	Builder Builder
	// Validate asks a check to warn of the resources that a cluster would reject.
	Validate bool
	Schemas  *schemas.Sources
	Policy   report.Policy
}

// folder opens a local folder. The "./" keeps one such as github.com/org/repo from being taken for a URL.
func (t Tree) folder(path string) (*source.Dir, error) { return t.Loader.Root("./" + path) }

// Files searches the tree by the paths that results show.
func (t Tree) Files() source.View { return t.Loader.View() }
