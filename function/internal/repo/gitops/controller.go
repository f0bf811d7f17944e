package gitops

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/apply"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Controller is what the search needs to know of a program that deploys from a repository.
type Controller interface {
	// Kinds returns the kinds of its objects, and of the resources that they need to be built.
	Kinds() []Kind
	// Plan works out what one of its objects deploys.
	Plan(o *Object) Plan
	// References returns what a resource names, or nil if the resource is not of this controller.
	References(doc *node.Node) []Reference
	// Installed returns the resources that come with the controller.
	Installed() []Reference
	// Destination names the cluster that one of its objects deploys to, or is "" for the object's own.
	Destination(doc *node.Node) string
	// Enforces is false for a resource that asks the controller not to keep it as it is written.
	Enforces(doc *node.Node) bool
}

// Kind is a kind of resource that the search looks for.
type Kind struct {
	Group, Name string
	// Deploys is set for a kind of Object. The others are only there for Object.LookUp.
	Deploys bool
	// Installs is set instead for a kind of Object that only installs a chart.
	Installs bool
	// Generates is set, with Deploys, if its objects make others without a folder.
	Generates bool
	// ReadsAnyFile is set if the kustomizations that its objects build may read outside their folders.
	ReadsAnyFile bool
}

// ConfigMap is the one Kind that a kustomization may generate.
var ConfigMap = Kind{Name: "ConfigMap"}

// Secret is the kind in which Argo CD keeps its clusters.
var Secret = Kind{Name: "Secret"}

// Has reports whether a resource is of this kind.
func (k Kind) Has(id resource.ID) bool { return id.Group == k.Group && id.Kind == k.Name }

// Plan is what an object deploys. The objects among the resources of its builds are planned in turn.
type Plan struct {
	Builds []*Build
	// Objects are those that it makes without a build.
	Objects []*node.Node
	// LeftAlone says why all or part of what it deploys is not built.
	LeftAlone Reason
	// Unexpanded has its generators that may give further objects.
	Unexpanded []Generator
}

// Generator is one that cannot be run. Settings is a text that differs whenever they do.
type Generator struct {
	Settings string
	Reason   Reason
}

// Reason says why an object is left alone. It reads well after a count of objects.
type Reason string

// The reasons to leave an object alone.
const (
	OtherRepository  Reason = "whose repository is no remote of this clone"
	PinnedSource     Reason = "pinned to a tag, a commit or a range of versions"
	OtherSource      Reason = "whose source is not git alone"
	NeedsHelm        Reason = "needing helm"
	HelmNotEnabled   Reason = "needing --enable-helm (HelmReleases)"
	UnknownSource    Reason = "whose chart's source is not known"
	NeedsPlugin      Reason = "needing a plugin or Jsonnet"
	UnknownPath      Reason = "with a placeholder in a path"
	UnknownValues    Reason = "whose values need metadata that the cluster's Secret does not show"
	FolderElsewhere  Reason = "whose folder is not checked out"
	NotListed        Reason = "that no kustomization lists"
	HolderFails      Reason = "in a build that fails"
	ValuesElsewhere  Reason = "with a value file that is not in this checkout"
	NeedsService     Reason = "with a generator that needs a service"
	NoClusters       Reason = "whose generator finds no cluster Secret, and no clusters in the project file"
	EncryptedCluster Reason = "whose generator finds an encrypted cluster Secret"
)

// Rules are what a controller does with one build, between kustomize and the cluster.
type Rules interface {
	apply.Policy
	// Preview returns some of the build's resources as far as they are known during the search.
	Preview(docs []*node.Node) []*node.Node
	// Resolve is called once, after the search, to look up the build's further inputs.
	// It returns a text that differs whenever they do.
	Resolve() string
	// Finish edits a build that has succeeded, and adds what the controller would say of it.
	// Builds finish at the same time, so it must not call Object.LookUp.
	Finish(output *engine.Output)
}

// Reference is a field by which one resource names another.
type Reference struct {
	Kind Kind
	// Namespace is empty if it may be any.
	Namespace, Name string
	At              report.Place
	// Optional is set if the other may be absent, and Waits if it must be ready first.
	Optional, Waits bool
}

// Object is a resource that deploys others, in the form in which it reaches one cluster.
type Object struct {
	Doc *node.Node
	ID  resource.ID
	// Parent is the object that deploys this one, if any.
	Parent *Object
	// Doubtful is set if the object may not be deployed, or not as it is written here.
	Doubtful bool
	Repo     *Repository
	// CustomKinds is set for an object with a chart. It has the further versions and kinds that its cluster serves.
	CustomKinds []string
	Plan

	finder *finder
	// home is App.Home, from the repository's top.
	home string
	// siblings are what is deployed with it.
	siblings *rendering
	// superseded is set once another object is found to deploy this one, in place of its file or overlay.
	superseded bool
	children   []*Object
	// isRelease is set if its kind Installs.
	isRelease bool
	// copies are those that Copy has made for any release.
	copies map[string]*source.Dir
}

// Place is that of the object's name. For one that a chart prints, it is that of the chart's object.
func (o *Object) Place() report.Place {
	at := o.Doc.Get("metadata", "name").Origin()
	if at.File != nil && at.File.Printed && o.Parent != nil {
		return o.Parent.Place()
	}
	return at
}

// MayLack reports whether a folder is missing for a reason that need not be the object's fault.
func (o *Object) MayLack(folder string, revision Relation) bool {
	return !o.Repo.Files.Exists(folder) && (o.Doubtful || revision == OtherBranch || o.Repo.Clone().Sparse)
}

// Controllers are all those whose objects are looked for.
type Controllers []Controller

// kindOf returns a resource's kind and the controller that knows it, which is nil if none does.
func (cs Controllers) kindOf(doc *node.Node) (Kind, Controller) {
	id := resource.IDOf(doc)
	for _, c := range cs {
		for _, kind := range c.Kinds() {
			if kind.Has(id) && id.Name != "" {
				return kind, c
			}
		}
	}
	return Kind{}, nil
}

func (cs Controllers) isObject(doc *node.Node) bool {
	kind, _ := cs.kindOf(doc)
	return kind.Deploys
}
