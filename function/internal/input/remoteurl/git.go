// Package remoteurl parses the URLs that a kustomization may name, and removes their credentials.
package remoteurl

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
)

// Git is a folder in a git repository, as a kustomization names one.
type Git struct {
	Checkout
	Folder  string
	Timeout time.Duration
}

// Checkout is a repository at one ref.
type Checkout struct {
	URL        string // what git is given, with any credentials
	Ref        string
	Submodules bool
}

// defaultTimeout is kustomize's limit for each git command.
const defaultTimeout = 27 * time.Second

// String gives "repository@ref", without credentials.
func (c Checkout) String() string {
	if c.Ref == "" {
		return Redact(c.URL)
	}
	return Redact(c.URL) + "@" + c.Ref
}

// Display gives "repository@ref//path", which like any path ends in the file's own name.
func (c Checkout) Display(name string) string {
	if name == "/" {
		return c.String()
	}
	return c.String() + "/" + name
}

// IsLocal reports whether the repository is on this machine.
func (c Checkout) IsLocal() bool { return strings.HasPrefix(c.URL, "file://") }

// IsGit reports whether a reference to a folder is a URL, rather than a path.
func IsGit(ref string) bool {
	_, ok := ParseGit(ref)
	return ok
}

// ParseGit reads the spellings that kustomize takes, and reports whether ref is one of them.
func ParseGit(ref string) (Git, bool) {
	address, query, _ := strings.Cut(ref, "?")
	address, _ = cutPrefixFold(address, "git::")
	host, rest, ok := splitHost(address)
	if !ok {
		return Git{}, false
	}
	repo, folder := splitRepo(rest, host == "file://")
	folder = path.Clean(strings.TrimPrefix(folder, "/"))
	if _, leaves := fspath.HighestFolder("/", folder); repo == "" || leaves {
		return Git{}, false
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		values = nil
	}
	submodules, err := strconv.ParseBool(values.Get("submodules"))
	return Git{
		Checkout: Checkout{URL: host + repo, Ref: cmp.Or(values.Get("ref"), values.Get("version")), Submodules: submodules || err != nil},
		Folder:   strings.TrimPrefix(folder, "/"),
		Timeout:  ParseTimeout(values.Get("timeout")),
	}, true
}

// splitHost cuts an address after the "/" or ":" that ends its host.
func splitHost(address string) (host, rest string, ok bool) {
	scheme, rest := cutScheme(address)
	if scheme == "file://" {
		return scheme, rest, true
	}
	user, rest := cutUser(rest)
	afterGitHub, onGitHub := cutPrefixFold(rest, "github.com")
	onGitHub = onGitHub && strings.IndexAny(afterGitHub, "/:") == 0
	if scheme == "" && user == "" && !onGitHub {
		return "", "", false
	}
	separators := "/"
	if scheme == "" {
		separators = "/:"
	}
	end := strings.IndexAny(rest, separators) + 1
	switch {
	case onGitHub && (scheme == "ssh://" || user != ""):
		return user + "github.com:", rest[end:], true
	case onGitHub:
		return "https://github.com/", rest[end:], true
	}
	return scheme + user + rest[:end], rest[end:], end > 0
}

func cutScheme(address string) (scheme, rest string) {
	for _, scheme := range []string{"https://", "http://", "ssh://", "file://"} {
		if rest, ok := cutPrefixFold(address, scheme); ok {
			return scheme, rest
		}
	}
	return "", address
}

// cutUser takes a leading "name@", where the name is a letter and then letters, digits and dashes.
func cutUser(address string) (user, rest string) {
	for i, c := range address {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && ('0' <= c && c <= '9' || c == '-'):
		case i > 0 && c == '@':
			return address[:i+1], address[i+1:]
		default:
			return "", address
		}
	}
	return "", address
}

// splitRepo separates the repository from the folder in it. Without "_git/", "//" or ".git", a
// repository is "owner/name", or the whole path if it is on this machine.
func splitRepo(rest string, local bool) (repo, folder string) {
	if project, after, ok := strings.Cut(rest, "_git/"); ok {
		name, folder, _ := strings.Cut(after, "/")
		return project + "_git/" + name, folder
	}
	if repo, folder, ok := strings.Cut(rest, "//"); ok {
		return repo, folder
	}
	if repo, folder, ok := strings.Cut(rest, ".git"); ok {
		return repo + ".git", folder
	}
	if local {
		return rest, ""
	}
	owner, after, ok := strings.Cut(rest, "/")
	if !ok {
		return "", ""
	}
	name, folder, _ := strings.Cut(after, "/")
	return owner + "/" + name, folder
}

// ParseTimeout reads whole seconds or a duration such as "1m30s".
func ParseTimeout(text string) time.Duration {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	if timeout, err := time.ParseDuration(text); err == nil && timeout > 0 {
		return timeout
	}
	return defaultTimeout
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
		return s[len(prefix):], true
	}
	return s, false
}
