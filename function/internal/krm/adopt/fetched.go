package adopt

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// fetchedFiles returns the version of each skipped file that may be upstream's although upstream keeps no
// digest of it, or nil if there is none. It refuses to renew a version after an update.
func (a *adoption) fetchedFiles(saved savedCarried, skipped map[string]string) map[string]string {
	var version host.Version
	data, _ := a.read(kptfileName) // readKptfile has reported its faults
	if docs, _ := node.Parse(&report.File{Text: data}); len(docs) > 0 {
		version = host.VersionOf(docs[0])
	}
	if !a.KeepLocal {
		version.CheckFetched(".", saved.Fetched, &a.log)
	}
	// An update marks the local Overlays too, so a mark counts only while no version is stored.
	adoptedUpstream := !slices.ContainsFunc(slices.Collect(maps.Values(saved.Fetched)), version.SameUpstream) &&
		slices.ContainsFunc(a.Overlays, func(o *Overlay) bool {
			return resource.Annotation(o.doc, host.UpstreamIdentifier) != nil
		})
	fetched := map[string]string{}
	for name := range skipped {
		switch stored := saved.Fetched[name]; {
		case stored != "" && !version.SameUpstream(stored):
			fetched[name] = stored
		case version != "" && !adoptedUpstream && filepath.IsLocal(name):
			fetched[name] = string(version)
		}
	}
	if len(fetched) == 0 {
		return nil
	}
	return fetched
}

// isFromUpstream reports whether `kpt pkg get` has marked a file, as it does with each that it can update.
func isFromUpstream(data []byte) bool { return bytes.Contains(data, []byte(host.UpstreamIdentifier)) }
