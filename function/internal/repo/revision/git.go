package revision

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/git"
)

// repository is a work tree, or one of its submodules.
type repository struct {
	git.Runner
	ctx context.Context
}

func (r repository) submodule(top string) repository {
	r.Runner, r.Dir = r.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"), top
	return r
}

// resolve returns the id of a ref's commit, which is all that later commands see of the ref.
func (r repository) resolve(ref string) (string, error) {
	unknown := fmt.Errorf("git knows no commit %q; a shallow clone may have to fetch it first", ref)
	if strings.HasPrefix(ref, "-") {
		return "", unknown
	}
	// A suffix would become part of the pattern in ":/text", so peeling is a second step.
	id, err := r.Records(r.ctx, "rev-parse", "--verify", "--quiet", ref)
	if err == nil && len(id) == 1 {
		id, err = r.Records(r.ctx, "rev-parse", "--verify", "--quiet", id[0]+"^{commit}")
	}
	if err != nil && r.isBeforeFirstCommit(ref) {
		id, err = r.Records(r.ctx, "hash-object", "-t", "tree", os.DevNull) // the empty tree
	}
	if err != nil || len(id) != 1 || strings.HasPrefix(id[0], "^") {
		return "", unknown
	}
	return id[0], nil
}

// isBeforeFirstCommit reports whether a ref that names no commit is the HEAD of a branch that has
// none yet, or the parent of a first commit. A commit at the edge of a shallow clone has a parent.
func (r repository) isBeforeFirstCommit(ref string) bool {
	for _, suffix := range []string{"^", "^1", "~", "~1"} {
		if child, found := strings.CutSuffix(ref, suffix); found {
			text, err := r.Run(r.ctx, "cat-file", "commit", child)
			header, _, _ := strings.Cut(string(text), "\n\n")
			return err == nil && !strings.Contains(header, "\nparent ")
		}
	}
	return ref == "HEAD"
}

// The modes of git's tree entries.
const (
	modeAbsent     = "000000"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// object is a path's entry in a commit or in the index.
type object struct {
	mode, id string
}

// difference is how a path of the work tree may differ from a commit.
type difference struct {
	// old is the commit's entry.
	old object
	// deleted tells a file that was deleted from one that a sparse checkout leaves out.
	deleted bool
}

// differences compares the work tree with a commit, by path. It goes by way of the index, where git
// compares ids, so it needs the content of no file of the commit.
func (r repository) differences(commit string) (map[string]difference, error) {
	staged, err := r.Records(r.ctx, "diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev",
		"--ignore-submodules=none", commit, "--")
	if err != nil {
		return nil, err
	}
	found := map[string]difference{}
	for pair := range slices.Chunk(staged, 2) {
		facts := strings.Fields(pair[0][1:]) // ":oldMode newMode oldID newID status"
		found[pair[1]] = difference{old: object{facts[0], facts[2]}, deleted: facts[1] == modeAbsent}
	}
	unstaged, err := r.Records(r.ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all",
		"--ignore-submodules=none")
	for _, record := range unstaged {
		path, d, ok := parseStatus(record)
		if !ok {
			continue
		}
		if earlier, known := found[path]; known {
			d.old = earlier.old
		}
		found[path] = d
	}
	return found, err
}

// parseStatus reads a record of git status that tells how the work tree differs from the index.
func parseStatus(record string) (path string, d difference, ok bool) {
	if untracked, ok := strings.CutPrefix(record, "? "); ok {
		return strings.TrimSuffix(untracked, "/"), difference{old: object{mode: modeAbsent}}, true
	}
	// "1 XY submodule headMode indexMode workMode headID indexID path", where Y is "." for no difference
	facts := strings.SplitN(record, " ", 9)
	if len(facts) < 9 || facts[0] != "1" || strings.HasSuffix(facts[1], ".") {
		return "", difference{}, false
	}
	return facts[8], difference{old: object{facts[4], facts[7]}, deleted: facts[5] == modeAbsent}, true
}

// index returns the entries of the index and of each submodule's, by path.
func (r repository) index() (map[string]object, error) {
	records, err := r.Records(r.ctx, "ls-files", "--stage", "--recurse-submodules", "-z")
	entries := make(map[string]object, len(records))
	for _, record := range records {
		facts, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(facts, " ")
		entries[path] = object{mode: mode}
	}
	return entries, err
}

// has reports whether the clone holds an object, and fetches nothing.
func (r repository) has(file object) bool {
	_, err := r.With("GIT_ALLOW_PROTOCOL=none").Run(r.ctx, "cat-file", "-e", file.id)
	return err == nil
}

// content returns a file as a checkout would write it, with its line ends converted and its filters run.
func (r repository) content(path string, file object) ([]byte, error) {
	if file.mode == modeSymlink {
		return r.Run(r.ctx, "cat-file", "blob", file.id)
	}
	return r.Run(r.ctx, "cat-file", "--filters", "--path="+path, file.id)
}
