// Package argo builds what Argo CD would, and knows its rules.
package argo

import (
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

const group = "argoproj.io"

var (
	applicationKind    = gitops.Kind{Group: group, Name: "Application", Deploys: true}
	applicationSetKind = gitops.Kind{Group: group, Name: "ApplicationSet", Deploys: true, Generates: true}
	projectKind        = gitops.Kind{Group: group, Name: "AppProject"}
	kinds              = []gitops.Kind{applicationKind, applicationSetKind, gitops.Secret}
)

// Controller is Argo CD.
type Controller struct{}

// Kinds implements gitops.Controller.
func (Controller) Kinds() []gitops.Kind { return kinds }

// Plan implements gitops.Controller.
func (Controller) Plan(o *gitops.Object) gitops.Plan {
	if applicationSetKind.Has(o.ID) {
		return planSet(o)
	}
	return planApplication(o)
}
