package source

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// Options say what a Loader may do. The zero Options read the FS and nothing else.
type Options struct {
	// Context ends builds, downloads and other programs early. It may be nil.
	Context context.Context
	// Unrestricted lets a local layer read files outside its folder (LoadRestrictionsNone).
	Unrestricted bool
	// UnrestrictedWithin, if set, is the name of the only folder in which Unrestricted holds.
	UnrestrictedWithin string
	// GitIgnores tells which local files are private.
	GitIgnores GitIgnores
	// Fetcher and Inflater serve remote resources and Helm charts. Nil refuses them.
	Fetcher  Fetcher
	Inflater Inflater
}

func (o Options) liftsRestrictorFor(name string) bool {
	return o.Unrestricted && fspath.Within(cmp.Or(o.UnrestrictedWithin, "/"), name)
}

// GitIgnores reports whether git ignores a file, by its path in results. Nil ignores none.
type GitIgnores func(path string) bool

// File asks about one file.
func (ignores GitIgnores) File(path string) bool { return ignores != nil && ignores(path) }

// Fetcher gets remote files. A Loader asks once for each, from several goroutines.
type Fetcher interface {
	// Repository returns the files of a git repository, which can be read until Close.
	Repository(ctx context.Context, repo remoteurl.Git) (FS, error)
	Download(ctx context.Context, url string) ([]byte, error)
	Close()
}

// Loader reads and parses each file once, for any number of builds at a time.
type Loader struct {
	options Options
	cancel  context.CancelFunc
	local   *tree
	parsed  atomic.Int64

	repositories parallel.Memo[remoteurl.Checkout, *tree]
	downloads    parallel.Memo[string, *download]
}

// NewLoader makes a Loader of the files in fsys. The caller must Close it.
func NewLoader(fsys FS, options Options) *Loader {
	l := &Loader{options: options}
	l.options.Context, l.cancel = context.WithCancel(cmp.Or(options.Context, context.Background()))
	l.local = l.newTree(fsys, nil)
	return l
}

// Root returns the folder to build: a name in the FS, a path on the Disk or a git URL.
func (l *Loader) Root(name string) (*Dir, error) {
	if repo, ok := remoteurl.ParseGit(name); ok {
		return l.remoteDir(repo, nil)
	}
	start := l.workDir()
	entry, err := l.local.fs.Stat(fspath.Join(start, name))
	switch {
	case err != nil:
		return nil, l.local.explain(err, start, name, Parsed)
	case !entry.IsDir:
		return nil, l.local.notAFolder(entry.Name)
	}
	return l.local.dir(entry.Name), nil
}

// Display returns a path that starts where Root's do in the form in which results show it.
func (l *Loader) Display(path string) string { return l.local.display(fspath.Join(l.workDir(), path)) }

func (l *Loader) workDir() string {
	if files, ok := l.local.fs.(LocalFS); ok {
		return files.WorkDir()
	}
	return "/"
}

// FilesParsed counts the files that were parsed as YAML.
func (l *Loader) FilesParsed() int { return int(l.parsed.Load()) }

// Close ends the work under way and removes what was fetched for this run alone.
func (l *Loader) Close() {
	l.cancel()
	if l.options.Fetcher != nil {
		l.options.Fetcher.Close()
	}
}
