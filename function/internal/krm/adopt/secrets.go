package adopt

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/private"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkSecrets keeps the files that git ignores, and their values, out of a Carried. It returns the
// paths of the files that git would commit, or nil if git cannot be asked.
func (a *adoption) checkSecrets(
	ctx context.Context, reads []source.Read, carried *config.Carried, saved savedCarried,
) map[string]bool {
	inputs := append(a.chartFiles(carried), private.File{Path: CarriedFile, OSPath: filepath.Join(a.Dir, CarriedFile)})
	for _, read := range reads {
		inputs = append(inputs, private.File{Path: read.Path, OSPath: read.OSPath, Data: read.Data})
	}
	ignored, committed, err := private.Sort(ctx, a.Dir, inputs)
	isCommitted := !slices.ContainsFunc(ignored, func(file private.File) bool { return file.Path == CarriedFile })
	public := map[string]bool{}
	for _, file := range committed {
		public[file.Path] = !file.Unversioned
	}
	isUnknown := func(name string) bool {
		return !public[name] && !slices.ContainsFunc(ignored, func(file private.File) bool { return file.Path == name })
	}
	allowed := !slices.ContainsFunc(a.Overlays, func(o *Overlay) bool {
		return !o.config.AllowSecretFiles && slices.ContainsFunc(o.built, isSecret)
	})
	for _, read := range reads {
		switch {
		case !read.Secret || allowed || !has(carried.Files, read.Path):
		case isCommitted && isUnknown(read.Path) && !has(saved.Files, read.Path):
			a.log.Add(private.Unvetted(read.Path, CarriedFile))
		default:
			a.Secrets = append(a.Secrets, read.Path)
		}
	}
	if err != nil {
		return nil
	}

	for _, file := range ignored {
		if isCommitted && has(carried.Files, file.Path) {
			a.log.Add(private.Exposed(file.Path, CarriedFile).Suggestf("use --exec, which copies no file"))
		}
	}
	if len(ignored) > 0 {
		known, exposing := private.WithCarried(carried.Carried, ignored, committed)
		for _, chart := range exposing {
			if isCommitted {
				a.log.Add(private.Exposed(chart.From, CarriedFile).
					Suggestf("give the chart %s the name of a Secret that is made elsewhere", chart.Name))
			}
		}
		if !a.Exec && !a.log.Failed() {
			a.checkOutputs(ctx, private.ValuesOf(ignored, known))
		}
	}
	return public
}

// checkOutputs makes the check that a render cannot make in a container.
func (a *adoption) checkOutputs(ctx context.Context, values *private.Values) {
	var outputs []private.File
	for _, adopted := range a.Overlays {
		for i, file := range adopted.outputs {
			outputs = append(outputs,
				private.File{Path: file, OSPath: filepath.Join(a.Dir, file), Documents: adopted.built[i : i+1]})
		}
	}
	if err := values.CheckWritten(ctx, a.Dir, outputs, &a.log); err != nil {
		a.log.Add(report.From(err, report.SecretExposed, report.Place{}))
	}
}

func isSecret(doc *node.Node) bool { return doc.Get("kind").Text() == "Secret" }

func has(files source.Files, name string) bool {
	_, isText := files.Text[name]
	_, isBinary := files.Binary[name]
	return isText || isBinary
}

// chartFiles returns the files of the local charts, which helm has read. Their dependencies are downloads.
func (a *adoption) chartFiles(carried *config.Carried) (files []private.File) {
	top := source.Disk(a.Dir)
	for _, chart := range carried.Charts {
		if chart.LocalFolder == "" {
			continue
		}
		_ = fs.WalkDir(os.DirFS(chart.LocalFolder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == ".git" && entry.IsDir() {
				return fs.SkipDir
			}
			osPath := filepath.Join(chart.LocalFolder, name)
			file, err := top.Stat(fspath.FromOS(osPath))
			if err == nil && !file.IsDir && !file.IsPipe && filepath.Ext(name) != ".tgz" {
				content, _ := top.Read(file.Name, source.Exact)
				files = append(files, private.File{
					Path: top.Display(file.Name), OSPath: fspath.ToOS(file.Name), Data: content.Data, InChart: true,
				})
			}
			return nil
		})
	}
	return files
}
