package adopt

import (
	"bytes"
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const carriedName = "carried"

// planCarried copies every input that kpt will not send into a Carried. It returns nil if none is needed.
func (a *adoption) planCarried(
	ctx context.Context, loader *source.Loader, top *source.Dir, sent sentFiles,
) (*node.Node, error) {
	saved, err := a.readCarried()
	if err != nil {
		return nil, err
	}
	carried := config.Carried{Digests: map[string]string{}}
	carried.Carried = loader.Carried()
	helmchart.KeepLegacyDigests(carried.Charts, saved.Charts)
	a.checkUpdated(saved, loader.Reads(), carried.Charts)
	if !a.Exec {
		carried.Files = loader.FilesFrom(top)
		isSent := func(name, _ string) bool { return sent[name] != nil }
		maps.DeleteFunc(carried.Text, isSent)
		maps.DeleteFunc(carried.Binary, isSent)
	}
	public := a.checkSecrets(ctx, loader.Reads(), &carried, saved)
	for _, read := range loader.Reads() {
		if a.Exec && strings.HasPrefix(read.Path, "../") {
			return nil, report.Errorf(report.FileOutsideRoot, report.InFile(read.Path),
				"this file is outside the package, where --exec cannot read it").
				Suggestf("adopt a folder that holds it too, or use --image, which carries it")
		}
		// A short secret could be guessed from its digest, so only a file that is known to be public gets one.
		isPublic := public[read.Path] || public == nil && (!read.Secret || saved.Digests[read.Path] != "")
		if a.Exec && sent[read.Path] == nil && fspath.IsYAML(read.Path) && isPublic {
			carried.Digests[read.Path] = config.Digest(read.Data)
		}
	}
	carried.Fetched = a.fetchedFiles(saved, carried.SkippedFiles())
	a.Carried = count(carried.Files) + len(carried.Charts)
	for _, remote := range carried.Remotes {
		a.Carried += count(remote.Files)
	}
	if a.Carried+len(carried.Links)+len(carried.Digests) == 0 {
		if a.exists(CarriedFile) {
			a.Changes = append(a.Changes, Change{Path: CarriedFile})
		}
		return nil, nil
	}
	if len(carried.Digests) == 0 {
		carried.Digests = nil // so that the key is left out
	}
	return carried.Document(carriedName), a.planDocument(CarriedFile, saved.updated(carried))
}

func count(files source.Files) int { return len(files.Text) + len(files.Binary) }

// savedCarried is the Carried that the package has now. Its doc is nil if there is none.
type savedCarried struct {
	config.Carried
	doc *node.Node
	// hasCRLF means that the checkout has converted line ends, in the carried files' originals too.
	hasCRLF bool
}

// readCarried refuses a file of the user's that has the Carried's name. A damaged Carried counts as none.
func (a *adoption) readCarried() (saved savedCarried, err error) {
	data, err := a.read(CarriedFile)
	if err != nil || len(data) == 0 {
		return saved, err
	}
	if text, err := node.DecodeText(data); err != nil || !bytes.Contains(text, []byte(config.APIVersion)) {
		return saved, report.Errorf(report.OutputConflict, report.InFile(CarriedFile),
			"adopt needs this file's name for what it carries").
			Suggestf("rename the file")
	}
	if docs, _ := node.Parse(&report.File{Text: data}); len(docs) == 1 && resource.IDOf(docs[0]).Kind == config.CarriedKind {
		if carried, problems := config.DecodeCarried(docs[0]); len(problems) == 0 {
			saved = savedCarried{Carried: carried, doc: docs[0], hasCRLF: bytes.Contains(data, []byte("\r\n"))}
		}
	}
	return saved, nil
}

// checkUpdated refuses to record, in a package from `kpt pkg get`, the files that an update may have skipped.
func (a *adoption) checkUpdated(saved savedCarried, reads []source.Read, charts []helmchart.Carried) {
	if a.KeepLocal || resource.Annotation(saved.doc, host.UpstreamIdentifier) == nil {
		return
	}
	digests := saved.SkippedFiles()
	for _, read := range reads {
		if digest := digests[read.Path]; digest != "" && digest != config.Digest(read.Data) {
			a.log.Add(host.Outdated(read.Path))
		}
	}
	for _, chart := range charts {
		if slices.ContainsFunc(saved.Charts, func(old helmchart.Carried) bool {
			return old.Inputs == chart.Inputs && old.Folder == chart.Folder && old.Source != chart.Source
		}) {
			a.log.Add(host.Outdated(chart.Folder).Notef(report.Place{}, "the files of its chart %s differ", chart.Name))
		}
	}
}

// updated returns the document with a new spec. It keeps the metadata, where kpt puts its merge
// marks, and in a CRLF checkout it keeps each copy that differs from its original only in line ends.
func (s savedCarried) updated(carried config.Carried) *node.Node {
	if s.doc == nil {
		return carried.Document(carriedName)
	}
	if s.hasCRLF {
		carried.Text = keepSameText(carried.Text, s.Text, func(text string) []byte { return []byte(text) })
		carried.Binary = keepSameText(carried.Binary, s.Binary, func(text string) []byte {
			data, _ := base64.StdEncoding.DecodeString(text) // DecodeCarried has checked it
			return data
		})
	}
	return s.doc.With("spec", carried.Document(carriedName).Get("spec"))
}

func keepSameText(current, saved map[string]string, decode func(string) []byte) map[string]string {
	kept := maps.Clone(current)
	for name, text := range current {
		if old, ok := saved[name]; ok && config.Digest(decode(old)) == config.Digest(decode(text)) {
			kept[name] = old
		}
	}
	return kept
}
