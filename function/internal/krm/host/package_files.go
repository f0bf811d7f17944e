package host

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// packageFiles is what every build of one ResourceList can read, apart from its config's own files.
type packageFiles struct {
	items documentFiles
	// indexes has the positions of each file's items, in a step that has selectors.
	indexes map[string][]int
	disk    *packageDisk
	// outputs are the folders that laminate has rendered into, by their names in the file system.
	outputs map[string]source.FS
	// root is nil without --root.
	root    *rootFolder
	copies  []carriedFiles
	carried source.Carried

	byPath           map[string]*item
	subpackageOutput map[string][]string

	// mu guards readings, since the Overlays of a step are built at once.
	mu       sync.Mutex
	readings []reading
}

func (r *run) openFiles() *packageFiles {
	sources := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.path == "" || it.isOutput() })
	files := &packageFiles{items: newDocumentFiles(readersOf(sources)), byPath: map[string]*item{}, subpackageOutput: outputBySubpackage(r.items)}
	files.disk, files.indexes = r.openDisk(), map[string][]int{}
	all := &unionFS{layers: []source.FS{files.items}}
	if r.options.Root != "" {
		files.root = r.openRoot()
		all.layers = append(all.layers, files.root)
	}
	for _, it := range r.items {
		if files.byPath[it.path] = it; r.filtered {
			files.indexes[it.path] = append(files.indexes[it.path], it.index)
		}
	}
	for _, it := range r.items {
		if it.kind() == config.CarriedKind && it.group() == config.Group {
			r.openCarried(it, files)
		}
	}
	delete(files.byPath, "")
	files.outputs = outputFolders(r.items, all)
	return files
}

func (r *run) rootDir() string {
	if filepath.IsAbs(r.options.Root) {
		return r.options.Root
	}
	return filepath.Join(filepath.FromSlash(r.top), r.options.Root)
}

func (r *run) openRoot() *rootFolder {
	dir := r.rootDir()
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		r.log.Add(report.Errorf(report.FileMissing, report.Place{}, "--root or LAMINATE_ROOT does not name a folder").
			Suggestf("under `kpt fn render` a relative one starts at the package, and elsewhere at the working directory"))
	}
	return &rootFolder{FS: source.Folder(dir), digests: map[string]string{}}
}

func (r *run) openCarried(it *item, files *packageFiles) {
	doc, err := it.document()
	if err != nil {
		r.fail(err, it.place())
		return
	}
	carried, problems := config.DecodeCarried(doc)
	for _, problem := range problems {
		r.fail(problem, it.place())
	}
	folder := path.Dir(it.path)
	if kptfile := files.byPath[path.Join(folder, kptfileName)]; kptfile != nil {
		doc, _ := kptfile.document() // one that cannot be read has no version
		VersionOf(doc).CheckFetched(folder, carried.Fetched, &r.log)
	}
	// Only a package that came from `kpt pkg get` can have missed an update.
	fetched := it.annotation(UpstreamIdentifier) != ""
	files.copies = append(files.copies,
		carriedFiles{FS: mount(carried.Files, folder), at: doc.Origin(), originals: files.disk, fetched: fetched})
	files.carried = joinCarried(files.carried, carried.Carried)
	if files.root != nil && fetched {
		for name, digest := range carried.SkippedFiles() {
			files.root.digests[path.Join(packageRoot, folder, name)] = digest
		}
	}
}

func joinCarried(a, b source.Carried) source.Carried {
	return source.Carried{Remotes: slices.Concat(a.Remotes, b.Remotes), Charts: slices.Concat(a.Charts, b.Charts)}
}

// fileSystem puts together what this run's build can read, in the order of look-up.
func (r *run) fileSystem() (*unionFS, source.Carried) {
	files := &unionFS{caller: r.caller, start: path.Join(packageRoot, r.configFolder()), output: path.Join(packageRoot, r.owner()), root: r.files.root}
	var items source.FS = r.files.items
	if r.filtered {
		items = selectedFiles{documentFiles: r.files.items, run: r}
	}
	files.layers = []source.FS{
		mount(r.overlay.Files, "."),
		items,
		otherOutput{FS: memfs.Of(source.Files{}), folders: r.files.outputs, own: files.output},
	}
	if r.files.root != nil {
		files.layers = append(files.layers, r.files.root)
	}
	for _, copies := range r.files.copies {
		copies.overlay = cmp.Or(r.overlay.Path.Value, r.configFolder())
		files.layers = append(files.layers, copies)
	}
	return files, joinCarried(r.overlay.Carried, r.files.carried)
}
