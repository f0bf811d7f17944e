package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/source/program"
	"github.com/laminate-fn/laminate/function/internal/source/remoteurl"
)

// Export is a copy of the working directory's repository as it was at some ref.
type Export struct {
	// WorkDir is the folder of the copy that stands for the working directory.
	WorkDir string

	top, here string // of the work tree, with no symbolic link in them
	scratch   string
}

// NewExport checks a ref out into a temporary folder, through an index of its own, so that the
// repository is only read. The caller must Remove it.
func NewExport(ctx context.Context, ref string) (*Export, error) {
	git := repository{ctx: ctx}
	located, err := git.run("rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("--ref needs a git repository around the working directory: %w", err)
	}
	top, prefix, _ := strings.Cut(located, "\n")
	tree, err := git.resolve(ref)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "laminate-")
	if err != nil {
		return nil, err
	}
	// The copy has the work tree's name, which a path such as ../app/base may go through.
	copied := filepath.Join(scratch, "tree", filepath.Base(top))
	export := &Export{WorkDir: filepath.Join(copied, prefix), top: top, here: filepath.Join(top, prefix), scratch: scratch}
	git.dir = top
	apart := git
	apart.env = append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if err := errors.Join(apart.export(tree, copied), git.matchWorkTree(copied), os.MkdirAll(export.WorkDir, 0o700), os.MkdirAll(filepath.Join(copied, ".git"), 0o700)); err != nil {
		export.Remove()
		return nil, err
	}
	return export, nil
}

// Remove deletes the copy.
func (e *Export) Remove() { _ = os.RemoveAll(e.scratch) }

// Relative returns a path of the work tree in a form that means the same folder in the copy.
func (e *Export) Relative(path string) (string, error) {
	full := path
	if !filepath.IsAbs(full) {
		full = filepath.Join(e.here, full)
	}
	if resolved, err := filepath.EvalSymlinks(full); err == nil {
		full = resolved
	}
	if inside, err := filepath.Rel(e.top, full); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s is outside this git repository", path)
	}
	return filepath.Rel(e.here, full)
}

// repository runs git in one folder.
type repository struct {
	ctx context.Context
	dir string
	env []string
}

func (r repository) run(args ...string) (string, error) {
	// With these, writing an index of our own runs no hook and leaves nothing in the repository.
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}
	output, err := program.Command{Path: "git", Args: append(settings, args...), Dir: r.dir, Env: r.env}.Run(r.ctx)
	if err != nil {
		complaint, _, _ := strings.Cut(remoteurl.Redact(output.Stderr), "\n")
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(strings.TrimPrefix(complaint, "fatal: "), err.Error()))
	}
	return strings.TrimSuffix(string(output.Stdout), "\n"), nil
}

// resolve returns the id of a ref's commit, which is all that later commands see of the ref.
func (r repository) resolve(ref string) (string, error) {
	unknown := fmt.Errorf("git knows no commit %q; a shallow clone may have to fetch it first", ref)
	if strings.HasPrefix(ref, "-") {
		return "", unknown
	}
	// A suffix would become part of the pattern in ":/text", so peeling is a second step.
	id, err := r.run("rev-parse", "--verify", "--quiet", ref)
	if err == nil {
		id, err = r.run("rev-parse", "--verify", "--quiet", id+"^{commit}")
	}
	if err != nil || strings.HasPrefix(id, "^") {
		return "", unknown
	}
	return id, nil
}

// export writes a commit's files below a folder, with those of each submodule that is checked out.
func (r repository) export(commit, folder string) error {
	if _, err := r.run("read-tree", commit); err != nil {
		return err
	}
	if _, err := r.run("checkout-index", "--all", "--prefix="+filepath.ToSlash(folder)+"/"); err != nil {
		return err
	}
	listing, err := r.run("ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		const linkMode, submoduleMode = "120000 ", "160000 "
		facts, path, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(facts, linkMode) {
			if err := relink(filepath.Join(folder, path), r.dir, folder); err != nil {
				return err
			}
		}
		if !strings.HasPrefix(facts, submoduleMode) {
			continue
		}
		if _, err := os.Stat(filepath.Join(r.dir, path, ".git")); err != nil {
			continue
		}
		if err := r.submodule(path).export(strings.Fields(facts)[1], filepath.Join(folder, path)); err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

// submodule drops the variables by which git tells a hook of the outer repository.
func (r repository) submodule(path string) repository {
	r.dir = filepath.Join(r.dir, path)
	r.env = slices.DeleteFunc(slices.Clone(r.env), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
	return r
}
