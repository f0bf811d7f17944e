package gitops

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/input/program"
)

// Clone is what git knows that tells this repository from others.
type Clone struct {
	// Remotes are URLs.
	Remotes, Tags []string
	// Branch is the one that is checked out, if any.
	Branch string
	// Sparse is set if some folders are not checked out.
	Sparse bool
}

// ReadClone asks git about the clone in a folder. It contacts no remote.
func ReadClone(ctx context.Context, folder string) (Clone, error) {
	var err error
	lines := func(args ...string) []string {
		var output program.Output
		if err == nil {
			output, err = program.Command{Path: "git", Args: args, Dir: folder}.Run(ctx)
		}
		return strings.FieldsFunc(string(output.Stdout), func(r rune) bool { return r == '\n' })
	}
	clone := Clone{Tags: lines("for-each-ref", "--format=%(refname:strip=2)", "refs/tags"), Branch: strings.Join(lines("branch", "--show-current"), "")}
	for _, line := range lines("config", "--list") {
		switch key, value, _ := strings.Cut(line, "="); {
		case key == "core.sparsecheckout":
			clone.Sparse = value == "true"
		case strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url"):
			clone.Remotes = append(clone.Remotes, value)
		}
	}
	// A URL also counts as insteadOf rewrites it.
	for _, line := range lines("remote", "--verbose") {
		if words := strings.Fields(line); len(words) > 1 {
			clone.Remotes = append(clone.Remotes, words[1])
		}
	}
	return clone, err
}

func (c Clone) hasRemote(url string) bool {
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

// relation says how the revision that an object deploys relates to the files that are checked out.
type relation uint8

const (
	// unrelated is another repository, or a tag or a commit, which no change to these files alters.
	unrelated relation = iota
	// otherBranch may have folders that these files lack.
	otherBranch
	sameBranch
)

// commitOrVersion matches a commit's id, a version, or a range of versions.
var commitOrVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{7,64}$|^v?\d+\.[\dx]|^[<>=~^]|\*`)
})

// relationTo takes a revision that may be a branch, a tag, a commit or a range of versions.
func (c Clone) relationTo(revision string) relation {
	if relation := c.relationToBranch(revision); relation == sameBranch {
		return relation
	}
	if strings.HasPrefix(revision, "refs/tags/") || slices.Contains(c.Tags, revision) || commitOrVersion().MatchString(revision) {
		return unrelated
	}
	return otherBranch
}

func (c Clone) relationToBranch(branch string) relation {
	// A pull request is checked out on no branch, and is nearly always meant for main or master.
	if slices.Contains([]string{"", "HEAD", "main", "master", c.Branch}, strings.TrimPrefix(branch, "refs/heads/")) {
		return sameBranch
	}
	return otherBranch
}
