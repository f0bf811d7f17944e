package host

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/private"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// reading is the loader of one build, with its config.
type reading struct {
	loader  *source.Loader
	overlay *config.Config
}

// checkSecrets keeps the values of files that git ignores out of the files that it would commit.
func (r *run) checkSecrets(ctx context.Context, reply []*yaml.Node) {
	isGuessed := r.files.disk == nil
	if isGuessed {
		r.files.disk = r.workingFolder()
	}
	inputs, vetted := r.inputFiles(), map[string]bool{}
	if disk := r.files.disk; disk != nil {
		ignored, committed, err := private.Sort(ctx, disk.dir, inputs)
		if err == nil && len(ignored) > 0 {
			err = r.checkIgnored(ctx, reply, ignored, committed)
		}
		for _, file := range slices.Concat(ignored, committed) {
			vetted[file.Path] = err == nil && !isGuessed && !file.Unversioned
		}
	}
	r.checkUnvetted(reply, inputs, vetted)
}

// checkUnvetted refuses the values that a generator has put into a Secret from a file which git was not
// asked about, in that Secret and wherever a step has copied them.
func (r *run) checkUnvetted(reply []*yaml.Node, inputs []private.File, vetted map[string]bool) {
	var sources []private.File
	for _, reading := range r.files.readings {
		for _, read := range reading.loader.Reads() {
			if read.Secret && !reading.overlay.AllowSecretFiles && !vetted[read.Path] {
				sources = append(sources, private.File{Path: read.Path, Data: read.Data})
				inputs = slices.DeleteFunc(inputs, func(file private.File) bool { return file.Path == read.Path })
			}
		}
	}
	if len(sources) == 0 {
		return
	}
	inSecrets, elsewhere := private.ValuesOf(sources, nil), r.privateValues(sources, inputs)
	for _, file := range r.changedFiles(reply) {
		doc := file.Documents[0]
		from := elsewhere.SourceOf(doc)
		if doc.Get("kind").Text() == "Secret" {
			from = inSecrets.SourceOf(doc.Without("metadata"))
		}
		if from != "" {
			r.log.Add(private.Unvetted(from, file.Path))
		}
	}
}

func (r *run) checkIgnored(ctx context.Context, reply []*yaml.Node, ignored, committed []private.File) error {
	// An earlier step's output may be ignored. Its values are no secret if that step's sources have them.
	if slices.ContainsFunc(ignored, func(file private.File) bool {
		return r.files.byPath[file.Path] != nil && r.files.byPath[file.Path].isOutput()
	}) {
		items := collect.Map(slices.Sorted(maps.Keys(r.files.byPath)), r.fileAt)
		_, sources, err := private.Sort(ctx, r.files.disk.dir, items)
		if err != nil {
			return err
		}
		committed = append(committed, sources...)
	}
	return r.privateValues(ignored, committed).CheckWritten(ctx, r.files.disk.dir, r.changedFiles(reply), &r.log)
}

// privateValues returns the values that some files have and the others do not.
func (r *run) privateValues(files, others []private.File) *private.Values {
	// That a value was once carried does not make it public.
	others = slices.DeleteFunc(others, func(file private.File) bool {
		return r.files.byPath[file.Path] != nil && r.files.byPath[file.Path].kind() == config.CarriedKind
	})
	files = r.withItemDocuments(files)
	public, _ := private.WithCarried(r.files.carried, files, r.withItemDocuments(others))
	return private.ValuesOf(files, public)
}

// inputFiles returns the files that the builds may have taken values from. Items have no content yet.
func (r *run) inputFiles() (files []private.File) {
	takesItems := false
	for _, reading := range r.files.readings {
		takesItems = takesItems || reading.overlay.Path.Value == ""
		for _, read := range reading.loader.Reads() {
			file := r.fileAt(read.Path)
			if file.Data, file.Documents = read.Data, read.Documents; r.files.root != nil && read.Data != nil {
				file.OSPath = filepath.Join(r.rootDir(), read.Path)
			}
			files = append(files, file)
		}
	}
	listed := map[string]bool{"": true}
	for _, it := range r.items {
		if !listed[it.path] && !it.isOutput() && (takesItems || it.group() == config.Group) {
			listed[it.path], files = true, append(files, r.fileAt(it.path))
		}
	}
	if !listed[r.config.path] || r.config.path == "" {
		file := r.fileAt(r.config.file.Path)
		file.Documents, _ = documents([]*item{r.config})
		files = append(files, file)
	}
	return files
}

func (r *run) withItemDocuments(files []private.File) []private.File {
	for i, file := range files {
		if read := r.files.items.readers[packageRoot+"/"+file.Path]; read != nil && file.Data == nil {
			files[i].Documents, _ = read() // an item that cannot be read gives no value
		}
	}
	return files
}

// changedFiles returns each document of a reply that its file does not have yet, as a file of its own.
func (r *run) changedFiles(reply []*yaml.Node) (files []private.File) {
	sent := map[string][]*node.Node{}
	for _, it := range r.items {
		doc, _ := it.document()
		sent[it.path] = append(sent[it.path], doc)
	}
	for i, raw := range reply {
		it := newItem(raw, unnamedItems, i)
		it.locate(r.top)
		doc, err := it.document()
		isSame := func(old *node.Node) bool { return node.Equal(old, doc) }
		if err == nil && !slices.ContainsFunc(sent[it.path], isSame) {
			file := r.fileAt(it.file.Path)
			file.Documents = []*node.Node{WithoutOutputMarks(doc)}
			files = append(files, file)
		}
	}
	return files
}

func (r *run) fileAt(name string) private.File {
	if r.files.disk == nil {
		return private.File{Path: name}
	}
	return private.File{Path: name, OSPath: filepath.Join(r.files.disk.dir, name)}
}
