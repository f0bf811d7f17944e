package adopt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/host/config"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
	"github.com/laminate-fn/laminate/function/internal/spec"
)

// planCargo carries all that was read and that kpt will not send. It returns the Carried, or nil if none is needed.
func (a *adoption) planCargo(loader *source.Loader, top *source.Dir, sent sentFiles) (*node.Node, error) {
	cargo := config.Cargo{Files: loader.FilesFrom(top), Carried: loader.Carried()}
	isSent := func(name, _ string) bool { return sent[name] != nil }
	maps.DeleteFunc(cargo.Text, isSent)
	maps.DeleteFunc(cargo.Binary, isSent)
	if a.Exec {
		for _, read := range loader.Reads() {
			if strings.HasPrefix(read.Path, "../") {
				return nil, report.Errorf(report.FileOutsideRoot, placeOf(read.Path), "this file is outside the package, where --exec cannot read it").
					Suggestf("adopt a folder that holds it too, or use --image, which carries it")
			}
		}
		cargo.Files = source.Files{}
	}
	a.Carried, a.Secrets = count(cargo.Files)+len(cargo.Charts), carriedSecrets(loader.Reads(), cargo.Files)
	for _, remote := range cargo.Remotes {
		a.Carried += count(remote.Files)
	}

	if err := a.checkCarriedFile(); err != nil {
		return nil, err
	}
	if a.Carried+len(cargo.Links) == 0 {
		if a.exists(CarriedFile) {
			a.Changes = append(a.Changes, Change{Path: CarriedFile})
		}
		return nil, nil
	}
	doc := cargo.Document("carried")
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

// carriedSecrets returns the carried files that feed a secretGenerator.
func carriedSecrets(reads []source.Read, carried source.Files) []string {
	var secrets []string
	for _, read := range reads {
		for _, ref := range secretInputs(read.Documents) {
			// A plugin's config names files from the folder of some kustomization above it.
			for folder := read.Path; folder != "." && path.Base(folder) != ".."; {
				folder = path.Dir(folder)
				if name := path.Join(folder, ref); has(carried, name) {
					secrets = append(secrets, name)
					break
				}
			}
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

func has(files source.Files, name string) bool {
	return files.Text[name] != "" || files.Binary[name] != "" || files.Links[name] != ""
}

// secretInputs returns the files that a kustomization's secretGenerators, or SecretGenerator configs, name.
func secretInputs(docs []*node.Node) []string {
	var refs []string
	for _, doc := range docs {
		var found struct {
			spec.SecretGenerator
			Listed []spec.SecretGenerator `yaml:"secretGenerator"`
		}
		switch doc.Get("kind").Text() {
		case "", "Kustomization", "Component", "SecretGenerator":
			spec.DecodeLoosely(doc, &found) // the build has reported what is wrong with it
		}
		for _, generator := range append(found.Listed, found.SecretGenerator) {
			for _, ref := range slices.Concat(generator.Files, generator.Envs, []spec.Text{generator.Env}) {
				if ref.Value != "" {
					refs = append(refs, ref.Value[strings.Index(ref.Value, "=")+1:])
				}
			}
		}
	}
	return refs
}
