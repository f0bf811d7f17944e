package revision

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// repository runs git for one work tree. No command writes to the index or runs a hook.
type repository struct {
	ctx context.Context
	// top is the work tree's real path, or "" until it is known.
	top string
	env []string
}

// locate finds the repository around the working directory, and the directory's path within it.
func locate(ctx context.Context, offline bool) (repo *repository, prefix string, err error) {
	env := append(without(os.Environ(), "GIT_INDEX_FILE"), "GIT_OPTIONAL_LOCKS=0")
	if offline {
		env = append(env, "GIT_ALLOW_PROTOCOL=file") // a partial clone fetches the files that it lacks
	}
	// A linked worktree's hooks get GIT_DIR alone, with which git takes any working directory for the top.
	candidates := [][]string{without(env, "GIT_DIR"), env}
	if os.Getenv("GIT_WORK_TREE") != "" {
		candidates = candidates[1:]
	}
	for _, env := range candidates {
		repo = &repository{ctx: ctx, env: env}
		var answer string
		if answer, err = repo.text("rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"); err == nil {
			top, rest, _ := strings.Cut(answer, "\n")
			gitDir, prefix, _ := strings.Cut(rest, "\n")
			repo.top, repo.env = top, append(slices.Clip(env), "GIT_DIR="+gitDir, "GIT_WORK_TREE="+top)
			return repo, prefix, nil
		}
	}
	return nil, "", err
}

func without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

func (r *repository) submodule(top string) *repository {
	return &repository{ctx: r.ctx, top: top, env: without(r.env, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")}
}

func (r *repository) run(args ...string) ([]byte, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	output, err := program.Command{Path: "git", Args: append(settings, args...), Dir: r.top, Env: r.env}.Run(r.ctx)
	if err != nil {
		complaint, _, _ := strings.Cut(remoteurl.Redact(output.Stderr), "\n")
		return nil, fmt.Errorf("git %s failed: %s", args[0], cmp.Or(strings.TrimPrefix(complaint, "fatal: "), err.Error()))
	}
	return output.Stdout, nil
}

func (r *repository) text(args ...string) (string, error) {
	output, err := r.run(args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// records runs a command that ends each record with a zero byte.
func (r *repository) records(args ...string) ([]string, error) {
	output, err := r.run(args...)
	records := strings.Split(string(output), "\x00")
	return records[:len(records)-1], err
}

// resolve returns the id of a ref's commit, which is all that later commands see of the ref.
func (r *repository) resolve(ref string) (string, error) {
	unknown := fmt.Errorf("git knows no commit %q; a shallow clone may have to fetch it first", ref)
	if strings.HasPrefix(ref, "-") {
		return "", unknown
	}
	// A suffix would become part of the pattern in ":/text", so peeling is a second step.
	id, err := r.text("rev-parse", "--verify", "--quiet", ref)
	if err == nil {
		id, err = r.text("rev-parse", "--verify", "--quiet", id+"^{commit}")
	}
	if err != nil || strings.HasPrefix(id, "^") {
		return "", unknown
	}
	return id, nil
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
func (r *repository) differences(commit string) (map[string]difference, error) {
	staged, err := r.records("diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none", commit, "--")
	if err != nil {
		return nil, err
	}
	found := map[string]difference{}
	for pair := range slices.Chunk(staged, 2) {
		facts := strings.Fields(pair[0][1:]) // ":oldMode newMode oldID newID status"
		found[pair[1]] = difference{old: object{facts[0], facts[2]}, deleted: facts[1] == modeAbsent}
	}
	unstaged, err := r.records("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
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
func (r *repository) index() (map[string]object, error) {
	records, err := r.records("ls-files", "--stage", "--recurse-submodules", "-z")
	entries := make(map[string]object, len(records))
	for _, record := range records {
		facts, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(facts, " ")
		entries[path] = object{mode: mode}
	}
	return entries, err
}

// has reports whether the clone holds an object, and fetches nothing.
func (r *repository) has(file object) bool {
	offline := *r
	offline.env = append(slices.Clip(r.env), "GIT_ALLOW_PROTOCOL=none")
	_, err := offline.run("cat-file", "-e", file.id)
	return err == nil
}

// content returns a file as a checkout would write it, with its line ends converted and its filters run.
func (r *repository) content(path string, file object) ([]byte, error) {
	if file.mode == modeSymlink {
		return r.run("cat-file", "blob", file.id)
	}
	return r.run("cat-file", "--filters", "--path="+path, file.id)
}
