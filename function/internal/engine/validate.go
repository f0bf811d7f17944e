package engine

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/validate"
)

// Validator returns the validator that the options describe, or nil and the errors in them.
func (o *Options) Validator(severity report.Severity) (*validate.Validator, report.Results) {
	version, err := validate.ParseVersion(o.KubeVersion)
	if err != nil {
		return nil, report.Results{*report.From(err, report.ConfigInvalid, report.Place{})}
	}
	validator := &validate.Validator{Version: version, Severity: severity}
	if o.ReadCRDs != nil {
		var problems report.Results
		if validator.CRDs, problems = o.ReadCRDs(); problems.Failed() {
			return nil, problems
		}
	}
	return validator, nil
}

// Rejections returns an error for each thing in a build's resources that a cluster would refuse.
func (o *Options) Rejections(resources []*resource.Resource) report.Results {
	validator, problems := o.Validator(report.Error)
	if validator == nil {
		return problems
	}
	outcome := validator.Build(resources)
	validator.Complete(outcome)
	return outcome.Results
}

// rejectInvalid fails the build if a cluster would refuse one of its resources. After an error they
// are incomplete, and would be refused for that.
func (b *build) rejectInvalid(resources []*resource.Resource) {
	if !b.Validates() || b.log.Failed() {
		return
	}
	results := b.Rejections(resources)
	for i := range results {
		b.log.Report(&results[i])
	}
}
