package cli

import (
	"sync"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/input/git"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/revision"
)

// reachFlags widen what check and diff let a change read and contact. No project file can set them.
type reachFlags struct {
	paths []string
	hosts hostList
}

func addReachFlags(cmd *cobra.Command) *reachFlags {
	r := &reachFlags{}
	cmd.Flags().StringArrayVar(&r.paths, "allow-path", nil,
		"a `folder` outside the repository that layers may read (repeatable)")
	cmd.Flags().Var(&r.hosts, "allow-host",
		"a HOST[:PORT] that a change may name although it is not public (repeatable)")
	return r
}

// limit sets the boundary for some paths, and the rule on hosts if refFlag names a commit to compare with.
func (r *reachFlags) limit(cmd *cobra.Command, f *buildFlags, paths []string, refFlag string) {
	f.boundary = source.BoundaryOf(source.Disk(""), orHere(paths), r.paths)
	f.gitIgnores = git.Ignored(cmd.Context())
	ref := cmd.Flags().Lookup(refFlag)
	if !ref.Changed {
		return
	}
	f.hosts = &hosts.Rule{Allowed: r.hosts, Known: sync.OnceValue(func() []hosts.Host {
		commit, err := revision.Open(cmd.Context(), ref.Value.String(), revision.Options{Offline: f.offline})
		if err != nil {
			return nil // the comparison has reported it
		}
		defer commit.Close()
		return commit.Hosts(f.crds)
	})}
}

// hostList is a flag that gathers hosts.
type hostList []hosts.Host

func (*hostList) String() string { return "" }

func (*hostList) Type() string { return "host" }

func (l *hostList) Set(text string) error {
	host, err := hosts.Parse(text)
	*l = append(*l, host)
	return err
}
