package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/reference"
	"github.com/laminate-fn/laminate/function/internal/engine/steps/transform"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// An InPlace build is one layer of a longer one: earlier builds have run the layers below it, and
// later ones may add more. Past is what it takes over, and Edited what it hands on.

// Past is what the earlier layers would have left in the engine. An item is known by its file.
type Past struct {
	Items map[*report.File]History
	// Copied are the sources of the links in the items, by the links' ids.
	Copied []CopiedName
	// Specs are those of the earlier layers, by package.
	Specs map[string][]Input
	// MovedTo has the namespace that someone gave a resource which this layer generated last time, by
	// the key that it was generated with.
	MovedTo map[resource.ID]string
	// Writable are the objects of the package context that a replacement may write to.
	Writable map[*report.File]bool
	// Others are the items that the spec does not apply to. Only their setters are filled.
	Others []*node.Node
	// Rewound has the items that had edits to undo, as they are without them.
	Rewound map[*report.File]*node.Node
}

// History is what the earlier layers did to one item.
type History struct {
	// Package is the folder of the subpackage that holds the item, which is an inner layer.
	Package              string
	Formers              []resource.Former
	Affixes              resource.Affixes
	Generated, NeedsHash bool
}

// CopiedName is a name or a namespace that a replacement copied. Source is nil if it is not among the items.
type CopiedName struct {
	Source      *report.File
	IsNamespace bool
	At          report.Place
}

// Edited is what an InPlace build gives besides its resources.
type Edited struct {
	Unfinished map[*resource.Resource]Unfinished
	// Others are those of the Past that a setter or a replacement wrote to.
	Others []*resource.Resource
	// HasCopies is set if any value may have a link, and CopiedFrom returns a link's source.
	HasCopies  bool
	CopiedFrom func(node.LinkID) (source *resource.Resource, isNamespace bool)
}

// Unfinished is a resource as the layer left it, before hashes, references and vars.
type Unfinished struct {
	Root    *node.Node
	Formers []resource.Former
}

// addItems adds the input's items, as any earlier layers left them.
func (l *layer) addItems(docs []*node.Node) {
	if !l.InPlace {
		for _, doc := range docs {
			l.Set.Add(doc, doc.Origin())
		}
		return
	}
	byPackage, byFile := map[string][]*node.Node{}, map[*report.File]*resource.Resource{}
	for _, doc := range docs {
		pkg := l.past.Items[doc.Origin().File].Package
		byPackage[pkg] = append(byPackage[pkg], doc)
	}
	l.resumePackage("", byPackage, byFile)
	l.fillOthers()
	l.configTargets.Writable = l.past.Writable
	for _, name := range l.past.Copied {
		l.copies.Resume(byFile[name.Source], name.IsNamespace, name.At)
	}
	for i := 0; i < len(l.Set.All()) && len(l.past.Copied) > 0; i++ {
		l.copies.MayHoldLinks(l.Set.All()[i])
	}
}

func (l *layer) resumePackage(
	pkg string, byPackage map[string][]*node.Node, byFile map[*report.File]*resource.Resource,
) {
	for _, doc := range byPackage[pkg] {
		r, h := l.Set.Add(doc, doc.Origin()), l.past.Items[doc.Origin().File]
		r.Resume(h.Formers, h.Affixes)
		r.Generated, r.NeedsHash = r.Generated || h.Generated, r.NeedsHash || h.NeedsHash
		byFile[doc.Origin().File] = r
	}
	delete(byPackage, pkg)
	for _, sub := range slices.Sorted(maps.Keys(byPackage)) {
		if _, isLeft := byPackage[sub]; isLeft && (pkg == "" || strings.HasPrefix(sub, pkg+"/")) {
			inner := l.newLayer(l, l.folder, spec.Text{})
			inner.id.Path = sub
			inner.resumePackage(sub, byPackage, byFile)
			inner.id.Last = l.Build.Work.Layers
			l.Absorb(inner.Context)
			l.mergeFields(inner.fields, report.Place{})
		}
	}
	for _, earlier := range l.past.Specs[pkg] {
		l.inherit(surveyForFinish(earlier), true)
	}
}

// surveyForFinish reads only those parts of a spec that outlast its layer.
func surveyForFinish(input Input) *folder {
	lasting := node.NewMap(input.Spec.Origin())
	for _, key := range []string{"components", "configurations", "crds", "openapi", "inferReferences", "vars"} {
		if value := input.Spec.Get(key); value != nil {
			lasting = lasting.With(key, value)
		}
	}
	if lasting.IsEmpty() || input.Dir == nil {
		return &folder{}
	}
	surveyor := newSurveyor()
	defer surveyor.Wait()
	return surveyor.survey(Input{Dir: input.Dir, Spec: lasting})
}

// inherit takes on a folder's field specs, schema and vars. Its own build has reported what is wrong with them.
func (l *layer) inherit(f *folder, withVars bool, ancestors ...*folder) {
	if f == nil || f.spec == nil || slices.Contains(ancestors, f) {
		return
	}
	quiet, context := *l, *l.Context
	context.Log = &step.Log{}
	quiet.folder, quiet.gathered = f, &gathered{Context: &context, fields: l.fields}
	quiet.chooseSchema()
	quiet.configure()
	l.fields, l.id.InfersReferences = quiet.fields, l.id.InfersReferences || f.spec.InferReferences
	for _, e := range f.components {
		l.inherit(e.folder, withVars, append(ancestors, f)...)
	}
	if withVars {
		l.vars.Bind(l.Context, f.spec.Vars)
	}
}

// handOn notes what a further layer would start from.
func (l *layer) handOn() {
	l.labelAsManaged()
	l.edited = &Edited{
		Unfinished: make(map[*resource.Resource]Unfinished, len(l.Set.All())),
		Others:     l.editedOthers(), HasCopies: l.copies.HasLinks(), CopiedFrom: l.copies.SourceOf,
	}
	for _, r := range l.Set.All() {
		l.edited.Unfinished[r] = Unfinished{Root: r.Root(), Formers: slices.Clone(r.Former())}
	}
	l.moveGenerated()
}

// moveGenerated puts generated resources in the namespaces that they were last given, which is where
// the items that refer to them are by now.
func (l *layer) moveGenerated() {
	if len(l.past.MovedTo) == 0 || l.spec.Namespace.Value != "" {
		return
	}
	for _, r := range l.Set.All() {
		_, isItem := l.past.Items[r.Entry.File]
		if namespace := l.past.MovedTo[r.Original()]; namespace != "" && !isItem &&
			r.Key().Namespace == r.Original().Namespace {
			l.Set.RecordID(r)
			l.Set.Update(r, r.Root().Put(resource.Text(namespace, r.Entry), "metadata", "namespace"))
		}
	}
}

// images returns the entries of images to apply.
func (l *layer) images() []spec.Image {
	if !l.InPlace {
		return l.spec.Images
	}
	return transform.ImagesLeftToSet(l.Context, l.spec.Images, l.fields.Tables[schema.Images])
}

// Relink updates the references among documents that carry their former ids, in the fields that any
// of some specs knows, and runs no other step. It drops the results, since a build reports them too.
func Relink(docs []*node.Node, specs []Input) []*node.Node {
	b := newBuild(Options{})
	l := &layer{build: b, id: &resource.Layer{}}
	l.gathered = &gathered{Context: step.NewContext(&b.shared, &b.log, l.id), fields: schema.DefaultFields()}
	for _, input := range specs {
		l.inherit(surveyForFinish(input), false)
	}
	for _, doc := range docs {
		l.Set.Add(doc, doc.Origin())
	}
	reference.Resolve(l.Context, l.fields.References, reference.Options{})
	if l.id.InfersReferences {
		reference.FollowInferred(l.Context, infer.Search(l.Set, l.fields))
	}
	return (&Output{Resources: l.Set.All()}).Documents()
}
