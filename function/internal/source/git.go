package source

import (
	"cmp"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source/program"
)

// checkOut returns a folder on this machine that holds a repository's files at a ref.
func (l *Loader) checkOut(repo gitURL) (string, error) {
	cached := l.cachePath(repo.checkout)
	if isFolder(cached) {
		return cached, nil
	}
	if err := l.mayFetch(repo); err != nil {
		return "", err
	}
	defer l.track(repo.String())()

	var checkedOut string
	err := l.inScratch(func(dir string) error {
		checkedOut = dir
		if draft, err := draftBeside(cached); err == nil { // a cache that cannot be written is no reason to fail
			defer func() { _ = os.RemoveAll(draft) }()
			dir, checkedOut = draft, cached
		}
		if err := l.fetch(repo, dir); err != nil {
			return err
		}
		return publish(dir, checkedOut)
	})
	if err != nil {
		return "", report.From(withoutPath(err), report.RemoteFailed, report.Place{})
	}
	return checkedOut, nil
}

func (l *Loader) mayFetch(repo gitURL) error {
	switch {
	case strings.HasPrefix(repo.ref, "-"):
		return report.Errorf(report.SpecInvalid, report.Place{}, "the ref %q starts with a dash, as no branch, tag or commit does", repo.ref)
	case !l.options.Network.Offline || repo.isLocal():
		return nil
	case repo.isPinned():
		return offline(repo.String()).Suggestf("build once without --offline, which puts this commit in the cache")
	}
	return offline(repo.String()).Suggestf("leave out --offline, or set ref to a full commit hash, which is cached once it has been fetched")
}

// isPinned reports whether the ref is a whole SHA-1 or SHA-256 hash, whose files never change.
func (c checkout) isPinned() bool {
	hash, err := hex.DecodeString(c.ref)
	return err == nil && (len(hash) == 20 || len(hash) == 32)
}

// cachePath returns where a checkout is kept between runs, or "" if it is not.
func (l *Loader) cachePath(c checkout) string {
	if l.options.Network.CacheDir == "" || !c.isPinned() {
		return ""
	}
	return filepath.Join(l.options.Network.CacheDir, "git", c.ref+"-"+digest(Redact(c.url), strconv.FormatBool(c.submodules)))
}

func isFolder(osPath string) bool {
	info, err := os.Stat(osPath)
	return err == nil && info.IsDir()
}

// draftBeside makes a folder that can be renamed to target once it is complete.
func draftBeside(target string) (string, error) {
	if target == "" {
		return "", os.ErrNotExist
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(target), ".draft-")
}

// publish gives a draft its final name, unless another process got there first.
func publish(draft, target string) error {
	if err := os.Rename(draft, target); err != nil && !isFolder(target) {
		return err
	}
	return nil
}

// fetch fills dir with the files alone. The .git folder goes, since its settings hold the URL.
func (l *Loader) fetch(repo gitURL, dir string) error {
	steps := [][]string{
		{"init", "--quiet"},
		{"remote", "add", "--", "origin", repo.url}, // a submodule's relative URL starts from it
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", repo.url, cmp.Or(repo.ref, "HEAD")},
		{"checkout", "--quiet", "FETCH_HEAD"},
	}
	for _, args := range steps {
		if err := l.git(repo, dir, args...); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); err == nil && repo.submodules {
		if err := l.git(repo, dir, "submodule", "--quiet", "update", "--init", "--recursive"); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, ".git"))
}

func (l *Loader) git(repo gitURL, dir string, args ...string) error {
	settings := []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	if l.options.Network.Offline { // a local repository may have remote submodules
		for _, protocol := range []string{"http", "https", "ssh", "git"} {
			settings = append(settings, "-c", "protocol."+protocol+".allow=never")
		}
	}
	output, err := program.Command{
		Path: "git", Args: append(settings, args...), Dir: dir, Env: gitEnvironment(), Timeout: repo.timeout, Detached: true,
	}.Run(l.ctx)
	if err != nil {
		return gitFailure(repo, args[0], err, Tidy(output.Stderr, dir, "."))
	}
	return nil
}

// gitEnvironment is the user's, with prompts off. In a git hook it points at the user's own
// repository, which a checkout would overwrite, so those variables go.
func gitEnvironment() []string {
	ofRepository := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
	}
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(ofRepository, name)
	})
	return append(kept, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "LC_ALL=C")
}

func gitFailure(repo gitURL, step string, err error, stderr string) *report.Result {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(stderr, phrase) })
	}
	failed := func(format string, args ...any) *report.Result {
		return report.Errorf(report.RemoteFailed, report.Place{}, format, args...)
	}
	switch {
	case errors.Is(err, program.ErrNotFound):
		return failed("%s needs git, which is not installed", repo).Suggestf("put git on PATH")
	case errors.Is(err, program.ErrTimeout):
		return failed("fetching %s timed out", repo).Suggestf("check that the server can be reached, or allow it longer with timeout=2m in the URL's query")
	case step == "submodule":
		return Quote(failed("a submodule of %s cannot be fetched", repo), "git", stderr).
			Suggestf("if the layer does not need it, add submodules=false to the URL's query")
	case repo.ref != "" && says("couldn't find remote ref", "not our ref", "unadvertised object"):
		return failed("%s has no ref %q", Redact(repo.url), repo.ref).Suggestf("ref takes a branch, a tag or a full commit hash")
	case says("could not read Username", "could not read Password", "Authentication failed", "Permission denied (", "Host key verification failed"):
		return Quote(failed("%s does not exist, or git has no access to it", Redact(repo.url)), "git", stderr).
			Suggestf("laminate never prompts: set up a credential helper or an ssh agent, so that `git ls-remote` works without asking")
	case stderr == "":
		return failed("%s cannot be fetched: git %s failed: %v", repo, step, err)
	}
	return Quote(failed("%s cannot be fetched", repo), "git", stderr)
}
