// Package inventory lists what a repository deploys to each cluster, and finds the faults that no
// single build shows: a reference to nothing, a cycle, and a resource that two objects deploy.
package inventory

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Part is what one build or one file deploys.
type Part struct {
	name    string
	site    gitops.Site
	failed  bool
	entries []*entry
}

// entry is one resource. Its namespace is empty if it may be any.
type entry struct {
	resource.ID
	part *Part
	at   report.Place
	// unhashed is the name that a generator was given, and otherwise the name.
	unhashed string
	// isCopied is set if it asks a controller to copy it to other namespaces.
	isCopied   bool
	references []gitops.Reference
	// enforced is the resource, if an object keeps it in that form.
	enforced *node.Node
}

// kindName is what a resource is looked up by, since its namespace may not be known.
type kindName struct{ group, kind, name string }

func (e *entry) key() kindName { return kindName{e.Group, e.Kind, e.unhashed} }

func keyOf(ref gitops.Reference) kindName { return kindName{ref.Kind.Group, ref.Kind.Name, ref.Name} }

// Built lists the resources of a build. Unless an object deploys them, it keeps
// only the names of those that references concern.
func Built(controllers gitops.Controllers, name string, site gitops.Site, resources []*resource.Resource) *Part {
	p := &Part{name: name, site: site}
	for _, r := range resources {
		p.add(controllers, r.Root(), r.Unhashed(), r.ClusterScoped())
	}
	return p
}

// Failed stands for a build whose resources are not known.
func Failed(name string, site gitops.Site) *Part { return &Part{name: name, site: site, failed: true} }

// Written lists the resources of a file that no build reads.
func Written(controllers gitops.Controllers, site gitops.Site) *Part {
	p := &Part{name: site.Start, site: site}
	for _, doc := range site.Docs {
		p.add(controllers, doc, resource.IDOf(doc).Name, false)
	}
	return p
}

func (p *Part) add(controllers gitops.Controllers, doc *node.Node, unhashed string, clusterScoped bool) {
	e := &entry{ID: resource.IDOf(doc), part: p, at: doc.Origin(), unhashed: unhashed, isCopied: isCopied(doc)}
	if e.at.File != nil && e.at.File.Printed && p.site.Object != nil { // a chart's output is no file to edit
		e.at = p.site.Object.Place()
	}
	if p.site.Object != nil && !p.site.Doubtful && !gitops.HasPlaceholder(e.QualifiedName()) {
		e.enforced = doc
	}
	for _, c := range controllers {
		e.references = append(e.references, c.References(doc)...)
		if !c.Enforces(doc) {
			e.enforced = nil
		}
	}
	if clusterScoped || gitops.HasPlaceholder(e.Namespace) {
		e.Namespace = ""
	}
	if e.enforced != nil || len(e.references) > 0 || mayBeNamed(e) {
		p.entries = append(p.entries, e)
	}
	if name, _ := infer.SecretMadeBy(doc); name != "" {
		secret := &entry{part: p, at: e.at, unhashed: name, isCopied: e.isCopied}
		secret.Kind, secret.Namespace, secret.Name = "Secret", e.Namespace, name
		p.entries = append(p.entries, secret)
	}
}

func isCopied(doc *node.Node) bool {
	annotations := doc.Get("metadata", "annotations")
	return slices.ContainsFunc([]string{
		"reflector.v1.k8s.emberstack.com/reflection-allowed",
		"replicator.v1.mittwald.de/replicate-to",
		"replicator.v1.mittwald.de/replicate-to-matching",
		"kubed.appscode.com/sync",
	}, func(key string) bool { return annotations.Get(key) != nil })
}

// Cluster is where the part goes.
func (p *Part) Cluster() gitops.Cluster { return p.site.Cluster }

// HasReferences reports whether any of its resources names another.
func (p *Part) HasReferences() bool {
	return slices.ContainsFunc(p.entries, func(e *entry) bool { return len(e.references) > 0 })
}

// Inventory is what one version of a repository deploys.
type Inventory struct {
	controllers gitops.Controllers
	parts       []*Part
	// clusters has the entries of each cluster, and namesakes those of all by kind and name.
	clusters  map[gitops.Cluster][]*entry
	namesakes map[kindName][]*entry
	unbuilt   *unbuilt
	// Earlier, if set, is the version before a change.
	Earlier *Inventory
}

// New joins some parts. The files below top are searched for what those may lack.
func New(controllers gitops.Controllers, parts []*Part, files source.View, top string) *Inventory {
	// One order makes two versions report a conflict at the same one of its places.
	parts = slices.SortedFunc(slices.Values(parts), func(a, b *Part) int { return strings.Compare(a.name, b.name) })
	v := &Inventory{controllers: controllers, parts: parts, unbuilt: &unbuilt{files: files, top: top}}
	for _, p := range parts {
		for _, e := range p.entries {
			collect.Append(&v.clusters, p.Cluster(), e)
			collect.Append(&v.namesakes, e.key(), e)
			if e.Name != e.unhashed {
				collect.Append(&v.namesakes, kindName{e.Group, e.Kind, e.Name}, e)
			}
		}
	}
	return v
}

// Problems returns the warnings, each once however many clusters have it.
func (v *Inventory) Problems() report.Results {
	var log report.Log
	for _, e := range v.referrers() {
		for _, ref := range e.references {
			if result := v.Dangling(e.part.Cluster(), ref); result != nil {
				log.Add(result.About(e.Ref(), ""))
			}
		}
	}
	for _, result := range slices.Concat(v.cycles(), v.conflicts()) {
		log.Add(result)
	}
	return log.Results()
}

// referrers returns the resources that are surely deployed, and name others.
func (v *Inventory) referrers() (referrers []*entry) {
	for _, p := range v.parts {
		for _, e := range p.entries {
			if len(e.references) > 0 && !p.site.Doubtful {
				referrers = append(referrers, e)
			}
		}
	}
	return referrers
}

// shareAnObject reports whether two groups of resources have a Flux or Argo CD object of one name,
// which shows that they are meant for two clusters.
func (v *Inventory) shareAnObject(some, others []*entry) bool {
	objects := map[resource.ID]bool{}
	for _, e := range some {
		if v.controllers.IsObject(e.ID) {
			objects[e.ID] = true
		}
	}
	return slices.ContainsFunc(others, func(e *entry) bool { return objects[e.ID] })
}
