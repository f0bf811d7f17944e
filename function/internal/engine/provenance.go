package engine

import (
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/generate"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// transformationsAnnotation lists the steps that have run. With any option of buildMetadata,
// kustomize keeps it and the origin during the build, where patches and plugins can see them.
// It grows with each step, so laminate keeps it only if it is asked for, or in an imitation.
const transformationsAnnotation = "alpha.config.kubernetes.io/transformations"

// stepSource is what asks for a step: an entry of the spec, or a plugin's config.
type stepSource struct {
	name string
	at   report.Place
	// kind is the built-in plugin that kustomize runs for an entry, and runs is how often.
	kind   string
	runs   int
	config *resource.Resource
}

func builtin(kind, field string, at report.Place) stepSource {
	return stepSource{name: field, at: at, kind: kind, runs: 1}
}

func configured(config *resource.Resource) stepSource {
	return stepSource{name: config.ID().Kind, at: config.At(), runs: 1, config: config}
}

func (s stepSource) times(runs int) stepSource {
	s.runs = runs
	return s
}

// includePath is the way from the root to a layer, as its entries spell it.
type includePath struct{ repo, ref, path string }

func (t includePath) into(ref string, dir *source.Dir) includePath {
	if repo, gitRef, inRepo, remote := dir.Repo(); remote && remoteurl.IsGit(ref) {
		return includePath{repo, gitRef, inRepo}
	}
	t.path = path.Join(t.path, ref)
	return t
}

// provenance is the value of the origin annotation, and each entry of the transformations.
type provenance struct {
	Path         string                  `yaml:"path,omitempty"`
	Repo         string                  `yaml:"repo,omitempty"`
	Ref          string                  `yaml:"ref,omitempty"`
	ConfiguredIn string                  `yaml:"configuredIn,omitempty"`
	ConfiguredBy yaml.ResourceIdentifier `yaml:"configuredBy,omitempty"`
}

func (p provenance) String() string {
	text, _ := yaml.Marshal(p) // a struct of strings always encodes
	return string(text)
}

func (p provenance) asListEntry() string {
	text, _ := yaml.Marshal([]provenance{p})
	return string(text)
}

func (b *build) keepsProvenance() bool { return len(b.root.BuildMetadata) > 0 }

// ownFile names the layer's kustomization file as one of its entries would.
func (l *layer) ownFile() spec.Text {
	name, _, _ := strings.Cut(l.spec.At.Path(), "?ref=") // a remote file is shown as a URL
	return spec.Text{Value: path.Base(name)}
}

func (l *layer) provenanceOf(s stepSource) provenance {
	if s.config == nil {
		p := provenance{Repo: l.includePath.repo, Ref: l.includePath.ref, ConfiguredIn: path.Join(l.includePath.path, l.ownFile().Value)}
		p.ConfiguredBy.APIVersion, p.ConfiguredBy.Kind = "builtin", s.kind
		return p
	}
	var p provenance
	_ = yaml.Unmarshal([]byte(resource.Annotation(s.config.Root(), resource.OriginAnnotation).Text()), &p) // written by markRead
	id := s.config.ID()
	return provenance{Repo: p.Repo, Ref: p.Ref, ConfiguredIn: p.Path, ConfiguredBy: yaml.ResourceIdentifier{
		TypeMeta: yaml.TypeMeta{APIVersion: id.APIVersion(), Kind: id.Kind},
		NameMeta: yaml.NameMeta{Name: id.Name, Namespace: id.Namespace},
	}}
}

func (l *layer) markRead(doc *node.Node, file spec.Text) *node.Node {
	if !l.keepsProvenance() {
		return doc
	}
	p := provenance{Path: path.Join(l.includePath.path, file.Value), Repo: l.includePath.repo, Ref: l.includePath.ref}
	// Unlike Annotate, this leaves the other annotations as they were written.
	return doc.Put(resource.Text(p.String(), doc.Origin()), "metadata", "annotations", resource.OriginAnnotation)
}

// markGenerated leaves a merging generator's object alone, so that the base's origin stands.
func (l *layer) markGenerated(object generate.Object, s stepSource) *node.Node {
	if !l.keepsProvenance() || object.Behavior == "merge" || resource.Annotation(object.Doc, resource.OriginAnnotation) != nil {
		return object.Doc
	}
	return resource.Annotate(object.Doc, resource.OriginAnnotation, l.provenanceOf(s).String(), s.at)
}

// markTransformed notes a step on every resource, changed or not. For one that the step made, it is the origin.
func (l *layer) markTransformed(s stepSource) {
	if !l.keepsProvenance() {
		return
	}
	p := l.provenanceOf(s)
	origin, entry := p.String(), p.asListEntry()
	for _, r := range l.Set.All() {
		r.UnshareAnnotations()
		doc := resource.TidyMetadata(r.Root(), "annotations")
		if resource.Annotation(doc, resource.OriginAnnotation) == nil {
			doc = resource.Annotate(doc, resource.OriginAnnotation, origin, s.at)
		} else if l.root.Asks(spec.TransformerAnnotations) || l.Imitating {
			sofar := resource.Annotation(doc, transformationsAnnotation).Text()
			doc = resource.Annotate(doc, transformationsAnnotation, sofar+strings.Repeat(entry, s.runs), s.at)
		}
		l.Set.Update(r, doc)
	}
}

// withoutUnaskedProvenance drops each of the two annotations unless buildMetadata asks for it.
func (b *build) withoutUnaskedProvenance(doc *node.Node) *node.Node {
	if !b.root.Asks(spec.OriginAnnotations) {
		doc = resource.Unannotate(doc, resource.OriginAnnotation)
	}
	if !b.root.Asks(spec.TransformerAnnotations) {
		doc = resource.Unannotate(doc, transformationsAnnotation)
	}
	return doc
}
