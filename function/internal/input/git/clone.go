package git

import (
	"context"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// Locate finds the work tree around a folder, where "" is the working directory. It returns a Runner
// for its top that leaves the index alone, and the folder's path from there.
func Locate(ctx context.Context, folder string) (top Runner, prefix string, err error) {
	here := In(folder).Without("GIT_INDEX_FILE").With("GIT_OPTIONAL_LOCKS=0")
	// A linked worktree's hooks get GIT_DIR alone, with which git takes any working directory for the top.
	candidates := []Runner{here.Without("GIT_DIR"), here}
	if os.Getenv("GIT_WORK_TREE") != "" {
		candidates = candidates[1:]
	}
	for _, top = range candidates {
		var lines []string
		lines, err = top.Records(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix")
		if err == nil {
			top.Dir = lines[0]
			return top.With("GIT_WORK_TREE="+lines[0], "GIT_DIR="+lines[1]), strings.Join(lines[2:], "\n"), nil
		}
	}
	return Runner{}, "", err
}

// Remotes returns the URLs of a clone's remotes, both as they are written and as insteadOf rewrites them.
func (r Runner) Remotes(ctx context.Context) (urls []string, err error) {
	rewritten, err := r.Records(ctx, "remote", "--verbose")
	for _, line := range rewritten {
		if words := strings.Fields(line); len(words) > 1 {
			urls = append(urls, words[1])
		}
	}
	written, _ := r.Records(ctx, "config", "--get-regexp", `^remote\..*\.url$`) // it fails if there is none
	for _, line := range written {
		_, url, _ := strings.Cut(line, " ")
		urls = append(urls, url)
	}
	return urls, err
}

// Ignored returns a test for whether git ignores a file, by its path from the working directory.
// It asks git once, at its first use. Without git or a repository, no file is ignored.
func Ignored(ctx context.Context) func(file string) bool {
	list := sync.OnceValues(func() (prefix string, ignored map[string]bool) {
		top, prefix, err := Locate(ctx, "")
		if err != nil {
			return "", nil
		}
		names, _ := top.With("GIT_ALLOW_PROTOCOL=file").
			Records(ctx, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
		return prefix, collect.Set(names, func(name string) string { return strings.TrimSuffix(name, "/") })
	})
	return func(file string) bool {
		prefix, ignored := list()
		for name := path.Join(prefix, file); name != path.Dir(name); name = path.Dir(name) {
			if ignored[name] {
				return true
			}
		}
		return false
	}
}
