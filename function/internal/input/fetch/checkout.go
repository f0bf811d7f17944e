package fetch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/git"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// checkout is the git commands that fill one folder with a repository, or with one of its submodules.
type checkout struct {
	repo  remoteurl.Git
	git   git.Runner
	hosts *hosts.Rule
}

func (c checkout) fetch(ctx context.Context) error {
	if _, err := c.git.Run(ctx, "init", "--quiet"); err != nil {
		return err
	}
	if err := c.checkHost(ctx, c.repo.URL); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"remote", "add", "--", "origin", c.repo.URL}, // a submodule's relative URL starts from it
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", c.repo.URL, cmp.Or(c.repo.Ref, "HEAD")},
		{"checkout", "--quiet", "FETCH_HEAD"},
	} {
		if _, err := c.git.Run(ctx, args...); err != nil {
			return err
		}
	}
	return c.fetchSubmodules(ctx)
}

// fetchSubmodules goes level by level, to see each URL before git contacts it.
func (c checkout) fetchSubmodules(ctx context.Context) error {
	if _, err := os.Lstat(filepath.Join(c.git.Dir, ".gitmodules")); err != nil || !c.repo.Submodules {
		return nil
	}
	if _, err := c.git.Run(ctx, "submodule", "--quiet", "init"); err != nil {
		return err
	}
	settings, err := c.git.Records(ctx, "config", "--local", "--list", "-z")
	for _, setting := range settings {
		if key, url, _ := strings.Cut(setting, "\n"); strings.HasPrefix(key, "submodule.") &&
			strings.HasSuffix(key, ".url") {
			err = cmp.Or(err, c.checkHost(ctx, url))
		}
	}
	if err != nil {
		return err
	}
	if _, err := c.git.Run(ctx, "submodule", "--quiet", "update"); err != nil {
		return err
	}
	folders, err := c.git.Records(ctx, "submodule", "--quiet", "foreach", `printf '%s\n' "$sm_path"`)
	for _, folder := range folders {
		if submodule := c; err == nil {
			submodule.git.Dir = filepath.Join(c.git.Dir, folder)
			err = submodule.fetchSubmodules(ctx)
		}
	}
	return err
}

// checkHost judges the transports that do not go through the proxy.
func (c checkout) checkHost(ctx context.Context, url string) error {
	if isLocal(url) && !c.repo.IsLocal() {
		return report.Errorf(report.FileOutsideRoot, report.Place{},
			"a submodule of %s names a repository on this machine", c.repo).
			Suggestf("if the layer does not need it, add submodules=false to the URL's query")
	}
	if c.hosts == nil {
		return nil
	}
	output, err := c.git.Run(ctx, "ls-remote", "--get-url", "--", url) // as the user's insteadOf rules rewrite it
	if url = strings.TrimSuffix(string(output), "\n"); err != nil || isLocal(url) || remoteurl.IsWeb(url) {
		return err
	}
	return c.hosts.Check(ctx, url)
}

// isLocal follows git, to which all is a path that has no colon before its first slash.
func isLocal(url string) bool {
	first, _, _ := strings.Cut(url, "/")
	return strings.HasPrefix(url, "file://") || filepath.IsAbs(url) || !strings.Contains(first, ":")
}
