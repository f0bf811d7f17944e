package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
	"github.com/laminate-fn/laminate/function/internal/input/source/spelling"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// explain turns an FS's error about a reference in a folder into a result.
func (t *tree) explain(err error, folder, ref string, use Use) error {
	if result, ok := errors.AsType[*report.Result](err); ok {
		return result
	}
	name := fspath.Join(folder, ref)
	shown := t.display(name)
	switch {
	case errors.Is(err, ErrOutside) && t.remote != nil:
		return report.Errorf(report.FileOutsideRoot, report.Place{}, "%s leads out of the repository %s", fspath.Relative(folder, name), t.remote).
			Suggestf("a remote layer can use only its repository's own files, whatever --load-restrictor says")
	case errors.Is(err, ErrOutside):
		return report.Errorf(report.FileOutsideRoot, report.Place{}, "%s is reached by a symbolic link that leads out of the root", shown)
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(ref, "://"):
		return report.Errorf(report.FileMissing, report.Place{}, "%s is not a URL that can be fetched here", remoteurl.Redact(ref)).
			Suggestf("a file's URL starts with https:// or http://; a repository's may also start with ssh:// or file://")
	case errors.Is(err, fs.ErrNotExist):
		missing := report.Errorf(report.FileMissing, report.Place{}, "%s does not exist", shown)
		missing.Suggestion = t.fs.Advice(name, use)
		if meant := t.spelling.Correct(name); meant != "" {
			return missing.Propose(ref, spelling.Respell(ref, name, meant))
		}
		return missing
	case errors.Is(err, osfile.ErrTooLarge):
		return tooLarge(shown)
	}
	return report.Errorf(report.FileUnreadable, report.Place{}, "%s cannot be read: %v", shown, fspath.WithoutPath(err))
}

func (t *tree) notAFolder(name string) error {
	result := report.Errorf(report.FileUnreadable, report.Place{}, "%s is a file, where a folder is needed", t.display(name))
	if IsKustomization(name) {
		return result.Suggestf("name the folder that holds it")
	}
	return result
}

func (d *Dir) noKustomization() error {
	usual := path.Join(d.name, KustomizationNames()[0])
	result := report.Errorf(report.FileMissing, report.Place{}, "%s has no kustomization.yaml", d.Path())
	result.Suggestion = d.tree.fs.Advice(usual, Parsed)
	if near := d.tree.spelling.Correct(usual); near != "" {
		return result.Suggestf("rename %s to kustomization.yaml", path.Base(near))
	}
	return result
}

func (d *Dir) outsideRoot(name string) error {
	result := report.Errorf(report.FileOutsideRoot, report.Place{}, "%s is outside %s, the folder of the kustomization that names it",
		d.tree.display(name), d.Path())
	if d.tree.remote != nil {
		return result.Suggestf("a remote layer can read only files in its own folder, whatever --load-restrictor says")
	}
	return result.Suggestf("move the file into that folder, or allow it with --load-restrictor LoadRestrictionsNone (in an Overlay, loadRestrictor: none)")
}

func emptyReference() error {
	return report.Errorf(report.SpecInvalid, report.Place{}, "the path is empty")
}

// checkPath refuses a folder's path with ".." inside a element. A wrongly indented list runs two
// entries together like that, and the result often names some other folder.
func checkPath(ref string) error {
	if ref == "" {
		return emptyReference()
	}
	for element := range strings.SplitSeq(strings.ReplaceAll(ref, `\`, "/"), "/") {
		if element != ".." && strings.Contains(element, "..") {
			return report.Errorf(report.SpecInvalid, report.Place{}, "%q is not a file, and a folder's path cannot have \"..\" inside a name", remoteurl.Redact(ref)).
				Suggestf("if these are two entries of a list, indent them alike")
		}
	}
	return nil
}

func tooLarge(what string) *report.Result {
	return report.Errorf(report.LimitExceeded, report.Place{}, "%s is larger than the limit of %d MiB", what, node.MaxInputSize>>20)
}
