package fetch

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/input/git"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// Repository checks out a repository, or finds it in the cache.
func (n *Network) Repository(ctx context.Context, repo remoteurl.Git) (source.FS, error) {
	if n.CacheDir != "" {
		n.cleanCache.Do(func() { save.RemoveOldDrafts(filepath.Join(n.CacheDir, "git")) })
	}
	dir := n.cachePath(repo.Checkout)
	if save.FolderExists(dir) {
		return source.Folder(dir), nil
	}
	if err := n.mayFetch(repo); err != nil {
		return nil, err
	}
	defer n.ShowProgress(repo.String())()
	dir, err := n.checkOut(ctx, repo, dir)
	if err != nil {
		return nil, report.From(fspath.WithoutPath(err), report.RemoteFailed, report.Place{})
	}
	return source.Folder(dir), nil
}

// checkOut fetches into the cache path, or into a temporary folder if that is "" or cannot be written.
func (n *Network) checkOut(ctx context.Context, repo remoteurl.Git, cachePath string) (string, error) {
	if cachePath != "" {
		if draft, err := save.DraftFolder(cachePath); err == nil {
			defer func() { _ = os.RemoveAll(draft) }()
			if err := n.fetch(ctx, repo, draft); err != nil {
				return "", err
			}
			return cachePath, save.CommitFolder(draft, cachePath)
		}
	}
	dir, err := n.tempDir()
	if err != nil {
		return "", err
	}
	return dir, n.fetch(ctx, repo, dir)
}

func (n *Network) mayFetch(repo remoteurl.Git) error {
	switch {
	case strings.HasPrefix(repo.Ref, "-"):
		return report.Errorf(report.SpecInvalid, report.Place{}, "the ref %q starts with a dash, as no branch, tag or commit does", repo.Ref)
	case !n.Offline || repo.IsLocal():
		return nil
	case isPinned(repo.Ref):
		return OfflineError(repo.String()).Suggestf("build once without --offline, which puts this commit in the cache")
	}
	return OfflineError(repo.String()).Suggestf("leave out --offline, or set ref to a full commit hash, which is cached once it has been fetched")
}

// isPinned reports whether the ref is a whole SHA-1 or SHA-256 hash, whose files never change.
func isPinned(ref string) bool {
	hash, err := hex.DecodeString(ref)
	return err == nil && (len(hash) == 20 || len(hash) == 32)
}

// cachePath returns where a checkout is kept between runs, or "" if it is not.
func (n *Network) cachePath(c remoteurl.Checkout) string {
	if n.CacheDir == "" || !isPinned(c.Ref) {
		return ""
	}
	return filepath.Join(n.CacheDir, "git", c.Ref+"-"+digest.Of(remoteurl.Redact(c.URL), strconv.FormatBool(c.Submodules)))
}

// fetch checks the ref out in dir. It then removes .git, whose config holds the URL with its credentials.
func (n *Network) fetch(ctx context.Context, repo remoteurl.Git, dir string) error {
	err := n.Hosts.Proxied(ctx, func(proxyURL string) error {
		c := checkout{repo: repo, git: n.gitIn(dir), hosts: n.Hosts}
		c.git.Timeout, c.git.Detached = repo.Timeout, true
		if proxyURL != "" {
			c.git = c.git.Set("http.proxy=" + proxyURL).With(hosts.ProxyVariables(proxyURL)...)
		}
		return c.fetch(ctx)
	})
	if failure, ok := errors.AsType[*git.Error](err); ok {
		return gitFailure(repo, failure.Step, failure.Cause, program.Sanitize(failure.Stderr, dir, "."))
	}
	return cmp.Or(err, os.RemoveAll(filepath.Join(dir, ".git")))
}

// gitIn keeps the user's environment, with terminal prompts off; askpass programs still run, as CI
// systems pass tokens through them. It drops the variables by which a git hook names the
// user's own repository, since a checkout would overwrite that.
func (n *Network) gitIn(dir string) git.Runner {
	runner := git.In(dir).With("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "LC_ALL=C").Without(
		"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
	)
	if n.Offline { // a local repository may have remote submodules
		for _, protocol := range []string{"http", "https", "ssh", "git"} {
			runner = runner.Set("protocol." + protocol + ".allow=never")
		}
	}
	return runner
}

func gitFailure(repo remoteurl.Git, step string, err error, stderr string) *report.Result {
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
		return program.WithStderr(failed("a submodule of %s cannot be fetched", repo), "git", stderr).
			Suggestf("if the layer does not need it, add submodules=false to the URL's query")
	case repo.Ref != "" && says("couldn't find remote ref", "not our ref", "unadvertised object"):
		return failed("%s has no ref %q", remoteurl.Redact(repo.URL), repo.Ref).Suggestf("ref takes a branch, a tag or a full commit hash")
	case says("could not read Username", "could not read Password", "Authentication failed", "Permission denied (", "Host key verification failed"):
		return program.WithStderr(failed("%s does not exist, or git has no access to it", remoteurl.Redact(repo.URL)), "git", stderr).
			Suggestf("git has no terminal to ask on: give it the credentials through a credential helper, GIT_ASKPASS or an ssh agent")
	case stderr == "":
		return failed("%s cannot be fetched: git %s failed: %v", repo, step, err)
	}
	return program.WithStderr(failed("%s cannot be fetched", repo), "git", stderr)
}
