package adopt

import (
	"maps"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/host/config"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
)

// planCarried copies every input that kpt will not send into a Carried. It returns nil if none is needed.
func (a *adoption) planCarried(loader *source.Loader, top *source.Dir, sent sentFiles) (*node.Node, error) {
	attached := config.Attachments{Files: loader.FilesFrom(top), Carried: loader.Carried()}
	isSent := func(name, _ string) bool { return sent[name] != nil }
	maps.DeleteFunc(attached.Text, isSent)
	maps.DeleteFunc(attached.Binary, isSent)
	for _, read := range loader.Reads() {
		if a.Exec && strings.HasPrefix(read.Path, "../") {
			return nil, report.Errorf(report.FileOutsideRoot, placeOf(read.Path), "this file is outside the package, where --exec cannot read it").
				Suggestf("adopt a folder that holds it too, or use --image, which carries it")
		}
		if read.Secret && !a.Exec {
			a.Secrets = append(a.Secrets, read.Path)
		}
	}
	if a.Exec {
		attached.Files = source.Files{}
	}
	a.Carried = count(attached.Files) + len(attached.Charts)
	for _, remote := range attached.Remotes {
		a.Carried += count(remote.Files)
	}

	if err := a.checkCarriedFile(); err != nil {
		return nil, err
	}
	if a.Carried+len(attached.Links) == 0 {
		if a.exists(CarriedFile) {
			a.Changes = append(a.Changes, Change{Path: CarriedFile})
		}
		return nil, nil
	}
	doc := (&config.Carried{Attachments: attached}).Document("carried")
	return doc, a.planDocument(CarriedFile, doc)
}

func count(files source.Files) int { return len(files.Text) + len(files.Binary) }

// checkCarriedFile refuses to replace a file of the user's that has the Carried's name.
func (a *adoption) checkCarriedFile() error {
	text, err := a.readText(CarriedFile)
	if err == nil && text != "" && !strings.Contains(text, config.APIVersion) {
		return report.Errorf(report.OutputConflict, placeOf(CarriedFile), "adopt needs this file's name for what it carries").Suggestf("rename the file")
	}
	return err
}
