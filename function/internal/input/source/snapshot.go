package source

import (
	"cmp"
	"net/url"
	"path"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Snapshot is all that some builds read, so that they can run again without disk, network or helm.
// Its parts are stored in users' repositories, so later releases must keep reading them.
type Snapshot struct {
	// Root is the path, among the files, of the folder that was built; or its git URL.
	Root string
	Files
	Carried
}

// Carried stands in for the network and for helm.
type Carried struct {
	Remotes []Remote            `json:"remotes,omitempty" yaml:"remotes,omitempty"`
	Charts  []helmchart.Carried `json:"charts,omitempty" yaml:"charts,omitempty"`
}

// Remote is what was read of one git repository at one ref, or one downloaded file.
type Remote struct {
	// Repo is set for a repository and URL for a download. Neither holds credentials.
	Repo  string `json:"repo,omitempty" yaml:"repo,omitempty"`
	Ref   string `json:"ref,omitempty" yaml:"ref,omitempty"`
	URL   string `json:"url,omitempty" yaml:"url,omitempty"`
	Files `json:",inline" yaml:",inline"`
}

// Read is a local file that was read.
type Read struct {
	// Name is the real name in the FS, and Path is how results show it.
	Name, Path string
	// OSPath is the absolute path, if the FS is this machine's.
	OSPath string
	// Use is Exact if any use was.
	Use  Use
	Data []byte
	// Documents is set if the file was parsed.
	Documents []*node.Node
	// Secret is set if the file has fed a Secret.
	Secret bool
}

// Reads lists the local files that were read so far, by name.
func (l *Loader) Reads() []Read { return l.local.reads() }

func (t *tree) reads() []Read {
	used := t.files.Values()
	slices.SortFunc(used, func(a, b usedFile) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.use, b.use)) })
	reads := make([]Read, 0, len(used))
	for i, u := range used {
		if i == 0 || used[i-1].name != u.name {
			reads = append(reads, Read{Name: u.name, Path: u.file.Source.Path, Documents: u.file.Documents})
		}
		read := &reads[len(reads)-1]
		read.Use, read.Data, read.Secret = u.use, u.file.Data, u.file.Source.Secret.Load()
		if d, ok := t.fs.(*disk); ok {
			read.OSPath = d.osPath(u.name)
		}
	}
	return reads
}

// Snapshot returns all that was read so far. The local files are put under the deepest folder
// that holds them all and the root, whose own name is kept.
func (l *Loader) Snapshot(root *Dir) Snapshot {
	snapshot := Snapshot{Carried: l.Carried()}
	for i := range snapshot.Charts {
		snapshot.Charts[i].Source = "" // the charts' own files stay behind
	}
	if remote := root.tree.remote; remote != nil {
		snapshot.Root = remoteurl.Redact(remote.URL) + "/" + root.name + "?ref=" + url.QueryEscape(remote.Ref)
		return snapshot
	}
	top := l.local.topWith(path.Dir(root.name))
	snapshot.Root, snapshot.Files = fspath.Relative(top, root.name), l.local.store(top)
	return snapshot
}

// FilesFrom returns the local files that were read so far, with paths that start at a folder.
// The path of a file outside the folder starts with "../".
func (l *Loader) FilesFrom(folder *Dir) Files { return l.local.store(folder.name) }

// Carried returns the remote files and the charts that were used so far, in a fixed order.
func (l *Loader) Carried() Carried {
	carried := Carried{Remotes: l.usedRemotes()}
	if l.options.Inflater != nil {
		carried.Charts = l.options.Inflater.Inflated()
	}
	return carried
}

func (t *tree) topWith(folder string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return fspath.CommonFolder(folder, cmp.Or(t.top, folder))
}

// absoluteFolder holds the files that only an absolute reference reaches. Storing them by their
// real path would move the top up to "/", and reveal where the tree is on this machine.
const absoluteFolder = ".absolute"

func (t *tree) store(folder string) Files {
	top, reads := t.topWith(folder), t.reads()
	pathOf := func(name string) string {
		if fspath.Within(top, name) {
			return fspath.Relative(folder, name)
		}
		return absoluteFolder + name
	}
	var files Files
	for _, read := range reads {
		files.Add(pathOf(read.Name), read.Data)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, target := range t.links {
		collect.Put(&files.Links, pathOf(name), pathOf(target))
	}
	for name, target := range t.absolute {
		collect.Put(&files.Links, name, pathOf(target))
	}
	return files
}
