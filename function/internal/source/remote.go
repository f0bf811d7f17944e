package source

import (
	"cmp"
	"maps"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/report"
)

const recarry = "run `laminate pack` or `laminate adopt` on the tree, which carry it along"

// remoteDir returns a folder of a git repository, for a layer in the tree from.
func (l *Loader) remoteDir(repo gitURL, from *tree) (*Dir, error) {
	if repo.isLocal() && from.remote != nil && !from.remote.isLocal() {
		return nil, report.Errorf(report.FileOutsideRoot, report.Place{}, "a layer of %s names a repository on this machine", from.remote).
			Suggestf("a remote layer can use only its own repository and other remote ones")
	}
	t, err := l.repositories.get(repo.checkout, func() (*tree, error) {
		files, err := l.open(repo)
		return &tree{loader: l, fs: files, remote: &repo.checkout}, err
	})
	if err != nil {
		return nil, err
	}
	return t.folder("/", repo.folder)
}

// open returns a repository's files from the first place that has them: what was carried, the
// cache, the repository itself.
func (l *Loader) open(repo gitURL) (FS, error) {
	if files, ok := l.carriedRemote(Remote{Repo: Redact(repo.url), Ref: repo.ref}); ok {
		carried := newMemory(files)
		carried.advice = recarry
		return carried, nil
	}
	if !l.options.Network.Allowed {
		return nil, notCarried(repo.String())
	}
	dir, err := l.checkOut(repo)
	if err != nil {
		return nil, err
	}
	return Folder(dir), nil
}

func (l *Loader) carriedRemote(wanted Remote) (Files, bool) {
	remotes := l.options.Carried.Remotes
	if i := slices.IndexFunc(remotes, func(r Remote) bool { return compareRemotes(r, wanted) == 0 }); i >= 0 {
		return remotes[i].Files, true
	}
	return Files{}, false
}

func compareRemotes(a, b Remote) int {
	return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Ref, b.Ref))
}

func (l *Loader) usedRemotes() []Remote {
	var used []Remote
	for _, t := range l.repositories.values() {
		used = append(used, Remote{Repo: Redact(t.remote.url), Ref: t.remote.ref, Files: t.store("/")})
	}
	for _, d := range l.downloads.values() {
		if d.used.Load() {
			used = append(used, d.remote())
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

// track tells the user that a fetch starts, and returns the function that ends it.
func (l *Loader) track(what string) (done func()) {
	progress := l.options.Network.Progress
	if progress == nil {
		return func() {}
	}
	progress(what, false)
	return func() { progress(what, true) }
}

func notCarried(what string) error {
	return report.Errorf(report.NotEnabled, report.Place{}, "%s is remote, and the function never uses the network", what).Suggestf(recarry)
}

func offline(what string) *report.Result {
	return report.Errorf(report.NotEnabled, report.Place{}, "%s needs the network, which --offline refuses", what)
}
