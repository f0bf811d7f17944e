// Package flux builds what Flux's controllers would, and knows their rules.
package flux

import (
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	helmGroup      = "helm.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"
)

var (
	kustomizationKind  = gitops.Kind{Group: kustomizeGroup, Name: "Kustomization", Deploys: true, ReadsAnyFile: true}
	gitRepositoryKind  = gitops.Kind{Group: sourceGroup, Name: "GitRepository"}
	helmReleaseKind    = gitops.Kind{Group: helmGroup, Name: "HelmRelease", Installs: true}
	helmRepositoryKind = gitops.Kind{Group: sourceGroup, Name: "HelmRepository"}
	ociRepositoryKind  = gitops.Kind{Group: sourceGroup, Name: "OCIRepository"}
	helmChartKind      = gitops.Kind{Group: sourceGroup, Name: "HelmChart"}
	secretKind         = gitops.Kind{Name: "Secret"}
	kinds              = []gitops.Kind{
		kustomizationKind, helmReleaseKind,
		gitRepositoryKind, helmRepositoryKind, ociRepositoryKind, helmChartKind, gitops.ConfigMap, secretKind,
	}
)

// Controller is Flux.
type Controller struct{}

// Kinds implements gitops.Controller.
func (Controller) Kinds() []gitops.Kind { return kinds }

// Plan implements gitops.Controller.
func (Controller) Plan(o *gitops.Object) gitops.Plan {
	if helmReleaseKind.Has(o.ID) {
		return planRelease(o)
	}
	return planKustomization(o)
}
