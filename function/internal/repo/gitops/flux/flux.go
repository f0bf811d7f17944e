// Package flux builds what Flux's controllers would, and knows their rules.
package flux

import (
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

const (
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
	sourceGroup    = "source.toolkit.fluxcd.io"
)

var (
	kustomizationKind = gitops.Kind{Group: kustomizeGroup, Name: "Kustomization", Deploys: true, ReadsAnyFile: true}
	gitRepositoryKind = gitops.Kind{Group: sourceGroup, Name: "GitRepository"}
	secretKind        = gitops.Kind{Name: "Secret"}
	kinds             = []gitops.Kind{kustomizationKind, gitRepositoryKind, gitops.ConfigMap, secretKind}
)

// Controller is Flux.
type Controller struct{}

// Kinds implements gitops.Controller.
func (Controller) Kinds() []gitops.Kind { return kinds }

// Plan implements gitops.Controller.
func (Controller) Plan(o *gitops.Object) gitops.Plan { return planKustomization(o) }
