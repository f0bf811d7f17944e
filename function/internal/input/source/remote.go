package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// remoteDir returns a folder of a git repository, for a layer in the tree from, or for the user if that is nil.
func (l *Loader) remoteDir(repo remoteurl.Git, from *tree) (*Dir, error) {
	if repo.IsLocal() && from != nil && from.remote != nil && !from.remote.IsLocal() {
		return nil, report.Errorf(report.FileOutsideRoot, report.Place{}, "a layer of %s names a repository on this machine", from.remote).
			Suggestf("a remote layer can use only its own repository and other remote ones")
	}
	if err := l.checkLocalRepository(repo); err != nil && from != nil {
		return nil, err
	}
	t, err := l.repositories.Get(repo.Checkout, func() (*tree, error) {
		if l.options.Fetcher == nil {
			return nil, noNetwork(repo.String())
		}
		files, err := l.options.Fetcher.Repository(l.options.Context, repo)
		if err != nil {
			return nil, err
		}
		return l.newTree(files, &repo.Checkout), nil
	})
	if err != nil {
		return nil, err
	}
	return t.folder("/", repo.Folder)
}

// download is a file fetched over HTTP.
type download struct {
	url   string
	data  []byte
	files parallel.Memo[Use, *File]
	used  atomic.Bool // a repository's web page is fetched, but not used
}

// DownloadName is the name of the one file in a carried download.
const DownloadName = "content"

// webEntry returns the file or the repository folder at an HTTP URL.
func (l *Loader) webEntry(ref string, from *tree) (*File, *Dir, error) {
	var dir *Dir
	isFile, err := remoteurl.TryFileAndRepository(ref, func() ([]byte, []*node.Node, error) {
		d, err := l.download(ref)
		if err != nil {
			return nil, nil, err
		}
		file, err := d.file(Parsed)
		return d.data, file.Documents, err
	}, func(repo remoteurl.Git) (err error) {
		dir, err = l.remoteDir(repo, from)
		return err
	})
	if !isFile {
		return nil, dir, err
	}
	file, err := l.webFile(ref, Parsed)
	return file, nil, err
}

func (l *Loader) webFile(ref string, use Use) (*File, error) {
	d, err := l.download(ref)
	if err != nil {
		return nil, err
	}
	d.used.Store(true)
	return d.file(use)
}

func (d *download) file(use Use) (*File, error) {
	return d.files.Get(use, func() (*File, error) { return NewFile(remoteurl.Redact(d.url), Content{Data: d.data}, use) })
}

func (l *Loader) download(ref string) (*download, error) {
	return l.downloads.Get(ref, func() (*download, error) {
		if l.options.Fetcher == nil {
			return nil, noNetwork(remoteurl.Redact(ref))
		}
		data, err := l.options.Fetcher.Download(l.options.Context, ref)
		if errors.Is(err, osfile.ErrTooLarge) {
			err = tooLarge(remoteurl.Redact(ref))
		}
		return &download{url: ref, data: data}, err
	})
}

func compareRemotes(a, b Remote) int {
	return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Ref, b.Ref))
}

func (l *Loader) usedRemotes() []Remote {
	var used []Remote
	for _, t := range l.repositories.Values() {
		used = append(used, Remote{Repo: remoteurl.Redact(t.remote.URL), Ref: t.remote.Ref, Files: t.store("/")})
	}
	for _, d := range l.downloads.Values() {
		if d.used.Load() {
			used = append(used, Remote{URL: remoteurl.StoredKey(d.url)})
			used[len(used)-1].Add(DownloadName, d.data)
		}
	}
	slices.SortFunc(used, compareRemotes)

	// Fetches that differ only in credentials or submodules are carried as one.
	var remotes []Remote
	for _, remote := range used {
		if last := len(remotes) - 1; last >= 0 && compareRemotes(remotes[last], remote) == 0 {
			remotes[last].merge(remote.Files)
		} else {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

func (f *Files) merge(other Files) {
	union := func(a, b map[string]string) map[string]string {
		if a == nil {
			return b
		}
		maps.Copy(a, b)
		return a
	}
	f.Text, f.Binary, f.Links = union(f.Text, other.Text), union(f.Binary, other.Binary), union(f.Links, other.Links)
}

func noNetwork(what string) error {
	return report.Errorf(report.NotEnabled, report.Place{}, "%s is remote, and this build does not use the network", what)
}
