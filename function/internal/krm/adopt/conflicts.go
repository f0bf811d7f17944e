package adopt

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// checkConflicts makes sure that kpt can see each config, and every existing file at an output path.
// kpt overwrites a file that it does not send, and laminate cannot prune one.
func (a *adoption) checkConflicts(list *ignoreList) {
	needed, checked := []string{CarriedFile}, map[string]bool{".": true}
	for _, adopted := range a.Overlays {
		needed = append(append(needed, adopted.file), adopted.outputs...)
	}
	isIgnored := map[string]bool{}
	for _, name := range list.ignored {
		isIgnored[name] = true
	}
	for _, file := range needed {
		if isIgnored[file] {
			a.log.Add(report.Errorf(report.OutputConflict, report.InFile(file),
				"a render would overwrite this file").
				Suggestf("move or delete it"))
		}
		var problem *report.Result
		for name := file; !checked[name]; name = path.Dir(name) {
			checked[name] = true
			if info, err := os.Lstat(filepath.Join(a.Dir, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				problem = report.Errorf(report.OutputConflict, report.InFile(name),
					"this is a symbolic link, which kpt would write through but not read").
					Suggestf("remove the link")
			} else if list.userIgnores(name, name != file) {
				problem = report.Errorf(report.ConfigInvalid, report.InFile(ignoreFile),
					"a pattern hides %s, which a render needs", name).
					Suggestf("remove or narrow that pattern")
			}
		}
		if problem != nil {
			a.log.Add(problem)
		}
	}
}
