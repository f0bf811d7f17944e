package host

import (
	"io/fs"
	"path"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// rootFolder is the folder that --root names, as the top of the package.
type rootFolder struct {
	source.FS
	// digests are those that adopt recorded upstream, by the file's name.
	digests map[string]string
}

func inRoot(name string) (string, bool) {
	return path.Clean("/" + strings.TrimPrefix(name, packageRoot)), within(packageRoot, name)
}

func (r rootFolder) Stat(name string) (source.Entry, error) {
	name, ok := inRoot(name)
	if !ok {
		return source.Entry{}, fs.ErrNotExist
	}
	entry, err := r.FS.Stat(name)
	entry.Name = path.Join(packageRoot, entry.Name)
	return entry, err
}

func (r rootFolder) Read(name string, use source.Use) (source.Content, error) {
	// Another layer may have resolved the name, so Stat must still check the symlinks on disk.
	entry, err := r.Stat(name)
	if err != nil {
		return source.Content{}, err
	}
	onDisk, _ := inRoot(entry.Name)
	content, err := r.FS.Read(onDisk, use)
	if digest := r.digests[entry.Name]; err == nil && digest != "" && digest != config.Digest(content.Data) {
		content.Result = Outdated(display(entry.Name))
	}
	return content, err
}

// Outdated is the error for an ignored file that is not the one that the package was adopted with.
func Outdated(file string) *report.Result {
	return report.Errorf(report.FileOutdated, report.InFile(file),
		"this differs from what the package was adopted with, "+
			"and `kpt pkg update` skips the YAML files that .krmignore lists").
		Suggestf("copy it from the upstream package; if the change is your own, run `laminate adopt` with --keep-local")
}

func (r rootFolder) List(name string) []string {
	if name, ok := inRoot(name); ok {
		return r.FS.List(name)
	}
	return nil
}
