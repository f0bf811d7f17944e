package source

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
)

// Options say what a Loader may do. The zero Options read the FS and nothing else.
type Options struct {
	// Context ends downloads and other programs early. It may be nil.
	Context context.Context
	// Unrestricted lets a local layer read files outside its folder (LoadRestrictionsNone).
	Unrestricted bool
	Network      Network
	Helm         Helm
	// Carried holds remote files and inflated charts to use in place of the network and helm.
	Carried Carried
}

// Network says how remote resources are fetched.
type Network struct {
	// Allowed is false inside the function, which has only what was carried.
	Allowed bool
	// Offline leaves only the cache and repositories on this machine.
	Offline bool
	// CacheDir keeps pinned commits from one run to the next; "" keeps nothing.
	CacheDir string
	// Progress, if set, is told when each fetch starts and ends, from several goroutines.
	Progress func(what string, done bool)
}

// Helm holds kustomize's flags for helm.
type Helm struct {
	Enabled bool
	// Command is the program to run; "" is "helm".
	Command string
	// APIVersions and KubeVersion apply to a chart that names none of its own.
	APIVersions []string
	KubeVersion string
	Debug       bool
}

// Loader reads and parses each file once, for any number of builds at a time.
type Loader struct {
	options Options
	ctx     context.Context
	cancel  context.CancelFunc
	local   *tree
	parsed  atomic.Int64

	repositories memo[checkout, *tree]
	downloads    memo[string, *download]
	inflations   memo[inflationKey, *inflation]
	pulls        memo[string, string]

	// working is held for reading while a program writes to the scratch folder.
	working sync.RWMutex
	scratch func() (string, error)
	cleanUp func()
}

// NewLoader makes a Loader of the files in fsys. The caller must Close it.
func NewLoader(fsys FS, options Options) *Loader {
	l := &Loader{options: options, cleanUp: func() {}}
	if options.Context == nil {
		options.Context = context.Background()
	}
	l.ctx, l.cancel = context.WithCancel(options.Context)
	l.local = &tree{loader: l, fs: fsys}
	l.scratch = sync.OnceValues(func() (string, error) {
		dir, err := os.MkdirTemp("", "laminate-")
		if err == nil {
			l.cleanUp = func() { _ = os.RemoveAll(dir) }
		}
		return dir, err
	})
	return l
}

// Root returns the folder to build: a name in the FS, a path on the Disk or a git URL.
func (l *Loader) Root(name string) (*Dir, error) {
	if repo, ok := parseGitURL(name); ok {
		return l.remoteDir(repo, l.local)
	}
	start := "/"
	if d, ok := l.local.fs.(*disk); ok {
		start = d.workDir
	}
	entry, err := l.local.fs.Stat(join(start, name))
	switch {
	case err != nil:
		return nil, l.local.explain(err, start, name, Parsed)
	case !entry.IsDir:
		return nil, l.local.notAFolder(entry.Name)
	}
	return l.local.dir(entry.Name), nil
}

// FilesParsed counts the files that were parsed as YAML.
func (l *Loader) FilesParsed() int { return int(l.parsed.Load()) }

// Close ends the work under way and removes what was fetched for this run alone.
func (l *Loader) Close() {
	l.cancel()
	l.working.Lock()
	defer l.working.Unlock()
	l.cleanUp()
}

// inScratch does work in a new folder that lasts until Close.
func (l *Loader) inScratch(work func(dir string) error) error {
	l.working.RLock()
	defer l.working.RUnlock()
	if err := l.ctx.Err(); err != nil {
		return err
	}
	scratch, err := l.scratch()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return err
	}
	return work(dir)
}
