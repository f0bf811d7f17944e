package host

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Version is what a package was last fetched or updated from: a digest of the upstream's place, "@",
// and the commit. It is "" for a package that has no upstream.
type Version string

// VersionOf returns the version in a Kptfile's upstreamLock.
func VersionOf(kptfile *node.Node) Version {
	lock := kptfile.Get("upstreamLock", "git")
	if lock.Get("commit").Text() == "" {
		return ""
	}
	return Version(digest.Of(lock.Get("repo").Text(), lock.Get("directory").Text()) + "@" + lock.Get("commit").Text())
}

// SameUpstream reports whether a stored version is of this upstream. If not, the upstream has stored it.
func (v Version) SameUpstream(stored string) bool {
	upstream, _, found := strings.Cut(string(v), "@")
	return found && strings.HasPrefix(stored, upstream+"@")
}

// CheckFetched reports the files of a package's folder that were fetched at another version.
func (v Version) CheckFetched(folder string, fetched map[string]string, log *report.Log) {
	for _, name := range slices.Sorted(maps.Keys(fetched)) {
		if v.SameUpstream(fetched[name]) && fetched[name] != string(v) {
			log.Add(report.Errorf(report.FileOutdated, report.InFile(path.Join(folder, name)),
				"the package has been updated, but `kpt pkg update` skips this file, so it may be behind").
				Suggestf("copy it from the upstream package if that has another version; " +
					"then run `laminate adopt` with --keep-local"))
		}
	}
}
