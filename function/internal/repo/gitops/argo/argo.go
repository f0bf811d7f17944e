// Package argo builds what Argo CD would, and knows its rules.
package argo

import (
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
)

const group = "argoproj.io"

var (
	applicationKind = gitops.Kind{Group: group, Name: "Application", Deploys: true}
	kinds           = []gitops.Kind{applicationKind}
)

// Controller is Argo CD.
type Controller struct{}

// Kinds implements gitops.Controller.
func (Controller) Kinds() []gitops.Kind { return kinds }

// Plan implements gitops.Controller.
func (Controller) Plan(o *gitops.Object) gitops.Plan { return planApplication(o) }
