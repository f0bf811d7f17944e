package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Unlisted is an object that deploys nothing, since the kustomization around it does not list it.
type Unlisted struct {
	// Place is the file that holds it.
	Place report.Place
	// Apps are what it would deploy.
	Apps []App
	// Warning is nil if the object seems to be left out on purpose.
	Warning *report.Result
}

// unlistedStart is a file or an overlay that the layer around it leaves out, with its objects.
type unlistedStart struct {
	name, lister string
	objects      []*Object
}

// listedObjects returns the objects of a start, and sets aside those that deploy nothing.
func (f *finder) listedObjects(start string) []*Object {
	rendered := f.render(start)
	objects := collect.Map(rendered.objects, func(doc *node.Node) *Object { return f.newObject(start, doc, rendered) })
	lister, needsListing := f.listerOf(start)
	if !needsListing {
		return objects
	}
	// An object that deploys its own start, or the layer around that, is a root that is applied by hand.
	if reach := reachOf(objects); slices.Contains(reach, start) || slices.Contains(reach, lister) {
		return objects
	}
	f.unlisted = append(f.unlisted, unlistedStart{name: start, lister: lister, objects: objects})
	return nil
}

// dropBelowUnlisted drops the objects that only a switched-off one would deploy. They stay if that
// may be a root that is applied by hand: if the layer around it lists no apps, or they deploy that layer.
func (f *finder) dropBelowUnlisted(startedFrom map[string][]*Object) {
	for _, start := range f.unlisted {
		var below []*Object
		for _, name := range reachOf(start.objects) {
			for _, o := range startedFrom[name] {
				if len(f.readers[name]) == 0 {
					below = o.appendFamily(below)
				}
			}
		}
		if f.listsApps(start.lister) && !slices.Contains(reachOf(below), start.lister) {
			for _, o := range below {
				o.supersede()
			}
		}
	}
}

// listsApps reports whether a layer is deployed by an object, or holds some.
func (f *finder) listsApps(layer string) bool {
	return len(f.readers[layer]) > 0 || f.anyHoldsObject(f.layout.Listed(layer))
}

// unlistedObjects returns those that no build has turned out to read.
func (f *finder) unlistedObjects() (objects []*Object, unlisted []Unlisted) {
	for _, start := range f.unlisted {
		if len(f.readers[start.name]) > 0 {
			continue
		}
		for _, o := range start.objects {
			if len(o.Builds) == 0 && o.LeftAlone == "" {
				continue // it says too little to deploy anything, so it is most likely a patch
			}
			apps := f.apps([]*Object{o})
			unlisted = append(unlisted, Unlisted{Place: o.file(), Apps: apps, Warning: f.warningOf(start, o)})
			if o.LeftAlone != NeedsHelm { // listed or not, that one builds no folder
				o.LeftAlone = NotListed
			}
			objects = append(objects, o)
		}
	}
	return objects, unlisted
}

// listerOf returns the layer that would have to list a start for its objects to be deployed.
// Overlays often lie below a folder that has a kustomization, so for one of those it takes only a
// layer that is itself a deployed list of objects.
func (f *finder) listerOf(start string) (string, bool) {
	lister, found := f.layout.LayerAround(start)
	if !found || !f.layout.IsLayer(start) {
		return lister, found
	}
	isList := len(f.readers[lister]) > 0 && f.anyHoldsObject(f.layout.Listed(lister))
	return lister, isList && !slices.Contains(f.layout.Listed(start), lister)
}

// warningOf returns nil unless the object was probably meant to be listed.
func (f *finder) warningOf(u unlistedStart, o *Object) *report.Result {
	dir, err := f.open(u.lister)
	if err != nil {
		return nil
	}
	kustomization, err := dir.Kustomization()
	if err != nil {
		return nil // its build reports that
	}
	entry := strings.TrimPrefix(u.name, u.lister+"/")
	// A root is often applied by hand, after the kustomization beside it has installed the controller.
	mayStandAlone := path.Dir(u.name) != u.lister || f.anyHoldsObject(reachOf([]*Object{o}))
	if mentions(kustomization.Source.Text, entry) || !f.listsApps(u.lister) && mayStandAlone {
		return nil
	}
	return report.Warnf(report.FileUnused, o.file(), "%s deploys nothing, since no kustomization lists it", o.ID).
		Suggestf("add %s to the resources in %s, or delete it", entry, kustomization.Source.Path)
}

func (o *Object) file() report.Place { return report.Place{File: o.Doc.Origin().File} }

// mentions reports whether a text has a path as a word, as where its entry is commented out.
func mentions(text []byte, entry string) bool {
	return slices.ContainsFunc(wordsOf(string(text)), func(word string) bool {
		return path.Clean(strings.TrimLeft(word, "#-")) == entry
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',{}[]", r) })
}
