package gitops

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/input/git"
)

// BootstrapSource is the GitRepository that flux bootstrap makes for the repository that it runs on.
const BootstrapSource = "flux-system"

// Clone is what git knows that tells this repository from others.
type Clone struct {
	// Remotes are URLs.
	Remotes, Tags []string
	// Branch is the one that is checked out, if any.
	Branch string
	// Commit returns the id of the one that is checked out, or "".
	Commit func() string
	// Sparse is set if some folders are not checked out.
	Sparse bool
}

// ReadClone asks git about the clone in a folder. It contacts no remote.
func ReadClone(ctx context.Context, folder string) (Clone, error) {
	runner := git.In(folder)
	remotes, err := runner.Remotes(ctx)
	// These fail only if that has, or for a setting that is missing.
	tags, _ := runner.Records(ctx, "for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
	branch, _ := runner.Records(ctx, "branch", "--show-current")
	sparse, _ := runner.Records(ctx, "config", "--bool", "core.sparseCheckout")
	commit := sync.OnceValue(func() string {
		id, _ := runner.Records(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
		return strings.Join(id, "")
	})
	return Clone{
		Remotes: remotes, Tags: tags, Branch: strings.Join(branch, ""), Commit: commit,
		Sparse: slices.Contains(sparse, "true"),
	}, err
}

// HasRemote reports whether a URL names one of the remotes.
func (c Clone) HasRemote(url string) bool {
	key := repositoryKey(url)
	return key != "" && slices.ContainsFunc(c.Remotes, func(remote string) bool { return repositoryKey(remote) == key })
}

// repositoryKey is the same for the ssh and https spellings of a repository's URL.
func repositoryKey(url string) string {
	url = strings.ToLower(strings.TrimSpace(url))
	separators := "/"
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	} else {
		separators = ":/" // as in git@example.com:team/app
	}
	host, name := url, ""
	if end := strings.IndexAny(url, separators); end >= 0 {
		host, name = url[:end], url[end+1:]
	}
	host = host[strings.LastIndex(host, "@")+1:]
	host, _, _ = strings.Cut(host, ":")
	name = strings.TrimSuffix(strings.Trim(name, "/"), ".git")

	// Some servers have another host for ssh, or a word in the path for one protocol only.
	host = strings.TrimPrefix(strings.TrimPrefix(host, "ssh."), "altssh.")
	if host == "dev.azure.com" {
		name = strings.Replace(strings.TrimPrefix(name, "v3/"), "/_git/", "/", 1)
	} else if rest, ok := strings.CutPrefix(name, "scm/"); ok && strings.Contains(rest, "/") { // Bitbucket Data Center
		name = rest
	}
	if name == "" {
		return ""
	}
	return host + "/" + name
}

// Relation says how the revision that an object deploys relates to the files that are checked out.
type Relation uint8

// The relations that a revision can have.
const (
	// Pinned is a tag or a commit, which no change to these files alters.
	Pinned Relation = iota
	// OtherBranch may have folders that these files lack.
	OtherBranch
	SameBranch
)

// commitOrVersion matches a commit's id, a version, or a range of versions.
var commitOrVersion = pattern.Lazy(`^[0-9a-f]{7,64}$|^v?\d+\.[\dx]|^[<>=~^]|\*`)

// RelationTo takes a revision that may be a branch, a tag, a commit or a range of versions.
func (c Clone) RelationTo(revision string) Relation {
	if relation := c.RelationToBranch(revision); relation == SameBranch {
		return relation
	}
	if strings.HasPrefix(revision, "refs/tags/") || slices.Contains(c.Tags, revision) || commitOrVersion().MatchString(revision) {
		return Pinned
	}
	return OtherBranch
}

// RelationToBranch takes the name of a branch, or "" for the default one.
func (c Clone) RelationToBranch(branch string) Relation {
	// A pull request is checked out on no branch, and is nearly always meant for main or master.
	if slices.Contains([]string{"", "HEAD", "main", "master", c.Branch}, strings.TrimPrefix(branch, "refs/heads/")) {
		return SameBranch
	}
	return OtherBranch
}
