package source

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source/spelling"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// File is a file that a kustomization names. It is shared, so nobody may change it.
type File struct {
	// Source has the path and, unless the file came as items, the text.
	Source *report.File
	// Documents is set unless the file was read by Exact.
	Documents []*node.Node
	// Data is the file's bytes as they were saved, unless it came as items.
	Data []byte
	// Result is raised by any use of this file.
	Result *report.Result
	// Private is set for a file that git ignores, unless it is read as resources or a kustomization.
	// It may hold credentials, so its text is treated like a Secret's value.
	Private bool
}

// tree is an FS with all that was read from it: the local files, or one repository at one ref.
type tree struct {
	loader   *Loader
	fs       FS
	remote   *remoteurl.Checkout // nil for the local files
	dirs     parallel.Memo[string, *Dir]
	files    parallel.Memo[fileKey, usedFile]
	entries  sync.Map // what each reference in a folder has led to
	secrets  sync.Map // the Secret flag of each file, by its name
	spelling spelling.Corrector

	// What a Snapshot needs for each reference to resolve again as it did.
	mu       sync.Mutex
	top      string            // the deepest folder that no relative reference leaves
	links    map[string]string // real names, by the names that led to them
	absolute map[string]string // the same for absolute references
}

type fileKey struct {
	name string
	use  Use
}

type usedFile struct {
	fileKey
	file    *File
	invalid error // the file was read, but is not YAML
}

func (l *Loader) newTree(files FS, remote *remoteurl.Checkout) *tree {
	exists := func(name string) bool { _, err := files.Stat(name); return err == nil }
	return &tree{loader: l, fs: files, remote: remote, spelling: spelling.Corrector{Exists: exists, List: files.List}}
}

func (t *tree) dir(name string) *Dir {
	return t.dirs.Value(name, func() *Dir { return &Dir{tree: t, name: name} })
}

// folder returns the folder that a reference in another one names.
func (t *tree) folder(from, ref string) (*Dir, error) {
	entry, err := t.stat(from, ref)
	switch {
	case err != nil:
		return nil, t.explain(err, from, ref, Parsed)
	case !entry.IsDir:
		return nil, t.notAFolder(entry.Name)
	}
	return t.dir(entry.Name), nil
}

// lookUp finds what a reference in a folder stands for.
func (t *tree) lookUp(folder, ref string) (Entry, error) {
	if err := t.loader.options.Context.Err(); err != nil {
		return Entry{}, err
	}
	if _, aboveRoot := fspath.HighestFolder(folder, ref); t.remote != nil && (aboveRoot || fspath.IsAbsolute(ref)) {
		return Entry{}, ErrOutside
	}
	return t.fs.Stat(fspath.Join(folder, ref))
}

// stat is lookUp with a cache. It also records the symlinks and folders that a Snapshot must keep.
func (t *tree) stat(folder, ref string) (Entry, error) {
	if known, ok := t.entries.Load([2]string{folder, ref}); ok {
		return known.(Entry), nil
	}
	entry, err := t.lookUp(folder, ref)
	if err != nil {
		return Entry{}, err
	}
	defer t.entries.Store([2]string{folder, ref}, entry)
	name := fspath.Join(folder, ref)
	highest, _ := fspath.HighestFolder(folder, ref)

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.top == "" {
		t.top, t.links, t.absolute = folder, map[string]string{}, map[string]string{}
	}
	if fspath.IsAbsolute(ref) {
		t.absolute[name] = entry.Name
		return entry, nil
	}
	t.top = fspath.CommonFolder(fspath.CommonFolder(t.top, highest), entry.Name)
	if name != entry.Name {
		t.links[name] = entry.Name
	}
	return entry, nil
}

// read returns a file by its real name. If it is not YAML, it returns both the file and an error.
func (t *tree) read(name string, use Use) (*File, error) {
	key := fileKey{name, use}
	used, err := t.files.Get(key, func() (usedFile, error) {
		content, err := t.fs.Read(name, use)
		if err != nil {
			return usedFile{}, t.explain(err, "/", name, use)
		}
		if use == Parsed && content.Documents == nil {
			t.loader.parsed.Add(1)
		}
		file, invalid := NewFile(t.display(name), content, use)
		secret, _ := t.secrets.LoadOrStore(name, file.Source.Secret)
		file.Source.Secret = secret.(*atomic.Bool)
		if use == Exact || invalid != nil || !IsKustomization(name) && slices.ContainsFunc(file.Documents, isUnnamed) {
			t.markIfPrivate(file)
		}
		return usedFile{key, file, invalid}, nil
	})
	if err != nil {
		return nil, err
	}
	return used.file, used.invalid
}

func isUnnamed(doc *node.Node) bool { return doc.Get("metadata", "name") == nil && !doc.IsEmpty() }

func (t *tree) gitIgnores(path string) bool {
	return t.remote == nil && t.loader.options.GitIgnores.File(path)
}

func (t *tree) markIfPrivate(file *File) {
	if t.gitIgnores(file.Source.Path) {
		file.Private = true
		file.Source.Conceal(0, math.MaxInt)
	}
}

func (t *tree) display(name string) string {
	if t.remote != nil {
		return t.remote.Display(name)
	}
	return t.fs.Display(name)
}

// NewFile parses a file that results show as path, unless its use is Exact.
func NewFile(path string, content Content, use Use) (*File, error) {
	file := &File{
		Source:    &report.File{Path: path, Text: content.Data, Secret: new(atomic.Bool)},
		Documents: content.Documents,
		Data:      content.Data,
		Result:    content.Result,
	}
	if use == Exact || content.Documents != nil {
		return file, nil
	}
	var err error
	file.Documents, err = node.Parse(file.Source)
	remoteurl.ConcealCredentials(file.Source)
	return file, err
}
