package adopt

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Overlay is one adopted overlay. Each has a file in the config folder.
type Overlay struct {
	// Folder is what it builds, and Output the folder that it writes.
	Folder, Output string

	file   string
	doc    *node.Node
	config *config.Config
	built  []*node.Node
	// outputs are the files that it writes.
	outputs []string
}

func (a *adoption) planOverlays() error {
	for _, name := range source.Folder(a.Dir).List("/" + configFolder) {
		if path.Ext(name) == ".yaml" {
			if err := a.readOverlay(path.Join(configFolder, name)); err != nil {
				return err
			}
		}
	}
	added := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(a.Folders))), func(folder string) bool {
		return slices.ContainsFunc(a.Overlays, func(o *Overlay) bool { return o.Folder == folder })
	})
	for i := range added {
		name := a.nameFor(added, i)
		var overlay config.Overlay
		overlay.Path.Value = added[i]
		a.addOverlay(configFile(name), overlay.Document(name))
	}
	if len(a.Overlays) == 0 && !a.log.Failed() {
		return report.Errorf(report.ConfigInvalid, report.Place{}, "no overlay has been adopted here").Suggestf("name the overlays, or give --all")
	}
	slices.SortFunc(a.Overlays, func(x, y *Overlay) int { return cmp.Compare(x.file, y.file) })
	for _, adopted := range a.Overlays {
		if err := a.planDocument(adopted.file, adopted.doc); err != nil {
			return err
		}
	}
	return nil
}

func (a *adoption) readOverlay(file string) error {
	data, err := a.read(file)
	if err != nil {
		return err
	}
	docs, err := node.Parse(&report.File{Path: file, Text: data})
	if err != nil {
		return err
	}
	if len(docs) != 1 || docs[0].Get("kind").Text() != config.OverlayKind || docs[0].Get("spec", "path").Text() == "" {
		return report.Errorf(report.ConfigInvalid, report.InFile(file),
			"a file in %s must hold one Overlay, with a path", configFolder).
			Suggestf("keep other configs in another folder")
	}
	a.addOverlay(file, docs[0])
	return nil
}

func (a *adoption) addOverlay(file string, doc *node.Node) {
	folder := path.Clean(doc.Get("spec", "path").Text())
	if slices.Contains(a.Folders, folder) {
		given := config.Overlay{Options: a.Options, Delivery: config.Delivery{AllowSecretFiles: a.AllowSecretFiles}}
		for key, value := range given.Document("").Get("spec").Fields() {
			doc = doc.Put(value, "spec", key.Text())
		}
	}
	decoded, problems := config.Decode(doc)
	for _, problem := range problems {
		a.log.Add(problem)
	}
	if decoded.Mode.Value == config.Replace {
		a.log.Add(report.Errorf(report.ConfigInvalid, decoded.Mode.At(), "in mode replace, a render would delete every source of the package").Suggestf("remove mode"))
	}
	adopted := &Overlay{Folder: folder, Output: host.OutputFolder(decoded), file: file, doc: doc, config: decoded}
	if i := slices.IndexFunc(a.Overlays, func(o *Overlay) bool { return o.Output == adopted.Output }); i >= 0 {
		a.log.Add(report.Errorf(report.OutputConflict, report.InFile(file),
			"%s and %s both render into %s", a.Overlays[i].Folder, folder, adopted.Output).
			Suggestf("give one of the Overlays another name or output"))
	}
	a.Overlays = append(a.Overlays, adopted)
}

// explainMissing explains why an overlay's folder cannot be opened.
func (o *Overlay) explainMissing(err error) *report.Result {
	result := report.From(err, report.FileMissing, o.config.Path.At())
	if missing, ok := errors.AsType[*report.Result](err); ok && missing.Code == report.FileMissing && result.Place.File != nil {
		result.Notef(report.Place{}, "if the overlay is gone, delete %s and %s", o.file, o.Output)
	}
	return result
}

// nameFor names folders[i] by the shortest end of its path that no other overlay shares.
func (a *adoption) nameFor(folders []string, i int) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(a.Overlays, func(o *Overlay) bool {
			return o.config.Name == name || o.file == configFile(name) || path.Base(o.Output) == name
		})
	}
	var name string
	for count := 1; count <= strings.Count(folders[i], "/")+1; count++ {
		name = lastWords(folders[i], count)
		if !taken(name) && !slices.ContainsFunc(folders, func(other string) bool { return other != folders[i] && lastWords(other, count) == name }) {
			return name
		}
	}
	for stem, n := name, 2; taken(name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

func lastWords(folder string, count int) string {
	words := strings.Split(folder, "/")
	if len(words) > 1 {
		// "app-prod" says all that "app-overlays-prod" does.
		words = append(slices.DeleteFunc(slices.Clone(words[:len(words)-1]), func(word string) bool { return word == "overlays" }), path.Base(folder))
	}
	return objectName(strings.Join(words[max(0, len(words)-count):], "-"))
}

// objectName returns text as a name that Kubernetes allows.
func objectName(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return cmp.Or(strings.Join(words, "-"), "default")
}

func configFile(name string) string { return path.Join(configFolder, name+".yaml") }
