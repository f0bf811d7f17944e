package revision

import (
	"context"
	"path"
	"strings"
	"sync"
)

// Ignored returns a test for whether git ignores a file, by its path from the working directory.
// It asks git once, at its first use. Without git or a repository, no file is ignored.
func Ignored(ctx context.Context) func(file string) bool {
	list := sync.OnceValues(func() (prefix string, ignored map[string]bool) {
		repo, prefix, err := locate(ctx, true)
		if err != nil {
			return "", nil
		}
		names, _ := repo.records("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
		ignored = make(map[string]bool, len(names))
		for _, name := range names {
			ignored[strings.TrimSuffix(name, "/")] = true
		}
		return prefix, ignored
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
