// Package fetch has the two kinds of source.Fetcher: Network uses git and HTTP, and Carried serves
// the copies that `laminate pack` and `laminate adopt` stored.
package fetch

import (
	"os"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
)

// Network fetches from git repositories and web servers.
type Network struct {
	// Offline leaves only the cache and repositories on this machine.
	Offline bool
	// Hosts says which hosts may be contacted; nil allows all.
	Hosts *hosts.Rule
	// CacheDir keeps pinned commits, schemas and charts from one run to the next; "" keeps nothing.
	CacheDir string
	// Progress, if set, is told when each fetch starts and ends, from several goroutines.
	Progress func(what string, done bool)

	cleanCache  sync.Once
	trimEntries sync.Once
	mu          sync.Mutex
	tempDirs    []string
}

// Close removes the checkouts that are not in the cache.
func (n *Network) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, dir := range n.tempDirs {
		_ = os.RemoveAll(dir)
	}
}

// tempDir makes a folder that lasts until Close.
func (n *Network) tempDir() (string, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	dir, err := os.MkdirTemp("", "laminate-")
	n.tempDirs = append(n.tempDirs, dir)
	return dir, err
}

// ShowProgress tells the user that a fetch starts, and returns the function to call when it ends.
func (n *Network) ShowProgress(what string) (done func()) {
	if n.Progress == nil {
		return func() {}
	}
	n.Progress(what, false)
	return func() { n.Progress(what, true) }
}

// OfflineError says that --offline refuses a fetch.
func OfflineError(what string) *report.Result {
	return report.Errorf(report.NotEnabled, report.Place{}, "%s needs the network, which --offline refuses", what)
}
