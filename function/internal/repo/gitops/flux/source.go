package flux

import (
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// origin is where the files of a Kustomization or a chart come from.
type origin struct {
	// leftAlone is empty if they are this repository's.
	leftAlone gitops.Reason
	relation  gitops.Relation
	// gitRepository is nil if the repository does not hold it.
	gitRepository *node.Node
}

func originOf(o *gitops.Object, ref gitops.Reference) origin {
	if ref.Kind != gitRepositoryKind {
		return origin{leftAlone: gitops.OtherSource}
	}
	from := origin{gitRepository: o.LookUp(ref), relation: gitops.SameBranch}
	settings, revision := from.gitRepository.Get("spec"), from.gitRepository.Get("spec", "ref")
	isTenants := ref.Namespace != gitops.BootstrapSource && ref.Namespace != "" &&
		from.gitRepository.Get("metadata", "namespace").Text() == ref.Namespace
	switch {
	case !settings.Get("include").IsEmpty(): // other repositories supply some of its folders
		from.leftAlone = gitops.OtherSource
	case ref.Name == gitops.BootstrapSource && !isTenants:
	case from.gitRepository == nil || !o.Repo.Clone().HasRemote(settings.Get("url").Text()):
		from.leftAlone = gitops.OtherRepository
	case !edit.Only(revision, "commit", "semver", "tag").IsEmpty():
		from.relation = gitops.Pinned
	case revision.Get("name") != nil:
		from.relation = o.Repo.Clone().RelationTo(revision.Get("name").Text())
	default:
		from.relation = o.Repo.Clone().RelationToBranch(revision.Get("branch").Text())
	}
	if from.relation == gitops.Pinned {
		from.leftAlone = gitops.PinnedSource
	}
	return from
}
