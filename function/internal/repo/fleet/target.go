package fleet

import (
	"path"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Target is one thing to build: a folder with a kustomization, or an object that declares how a
// controller builds a folder.
type Target struct {
	// Name is unique in a Fleet, and the same in every version of the tree. A folder's is its path.
	Name string
	// Place is where the target is declared. A plain folder has none.
	Place report.Place
	// Dir is the folder to build. It is nil if Results hold an error, or if Chart is set.
	Dir *source.Dir
	gitops.Chart
	// Reads has the files and folders that it depends on, besides those that its layers name.
	Reads []string
	// Spec, if set, takes the place of the folder's kustomization. Its paths start at Dir.
	Spec *node.Node
	// Items are resources that come before the spec's own.
	Items []*node.Node
	// Controller says how Flux or Argo CD builds it, and Apply, which is nil for a plain folder, what follows.
	Controller engine.Controller
	Apply      apply.Policy
	// PostProcess, if set, edits the output of the build, which may have failed.
	PostProcess func(*engine.Output)
	// Results are what reading the declaration raised. With an error, nothing is built.
	Results report.Results
	// Definition is a digest of what a declared target adds to the files that it names. Other objects
	// may patch it, so a change reaches the target wherever this differs between two versions.
	Definition string
	// Site says where the resources of a declared target go.
	Site gitops.Site
	// Source is the index among its object's sources.
	Source int
	// Undeployed is set for a folder that may lack what a Flux or Argo CD object would add to it.
	Undeployed bool
}

// FolderTarget returns the target that builds a folder as it stands.
func FolderTarget(dir *source.Dir) Target { return Target{Name: dir.Path(), Dir: dir} }

// Path returns the folder that is built, or if that is missing, the folder of the object's file.
func (t Target) Path() string {
	if t.Dir == nil {
		return path.Dir(t.Place.Path())
	}
	return t.Dir.Path()
}

// App returns the name of a target that an object declares, and "" for a plain folder.
func (t Target) App() string {
	if t.Place.File == nil {
		return ""
	}
	return t.Name
}

// ByName orders targets.
func ByName(a, b Target) int { return strings.Compare(a.Name, b.Name) }
