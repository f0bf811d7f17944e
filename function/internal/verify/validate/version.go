package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/rules"
)

// Version is a minor version of Kubernetes. It decides which kinds, fields and rules there are.
type Version int

// ParseVersion reads "1.30", or what a cluster reports, such as "v1.30.2-gke.1". "" is the default.
func ParseVersion(text string) (Version, error) {
	if text == "" {
		return builtin.Release, nil
	}
	rest, found := strings.CutPrefix(strings.TrimPrefix(text, "v"), "1.")
	digits, _, _ := strings.Cut(rest, ".")
	minor, err := strconv.ParseUint(digits, 10, 8)
	const oldest = 16 // an older one is more likely 1.30 that has lost its zero
	if !found || err != nil || minor < oldest {
		return 0, fmt.Errorf("%q is not a Kubernetes version from 1.%d on, such as %s", text, oldest, Version(builtin.Release))
	}
	return Version(minor), nil
}

func (v Version) String() string { return "1." + strconv.Itoa(int(v)) }

// judges reports whether inspect can tell if a resource of a kind would be accepted.
func (v Version) judges(gvk schema.GVK) bool {
	if kind := builtin.Find(gvk); kind != nil {
		return kind.HasSchema() || !kind.ServedBy(int(v))
	}
	// A built-in kind in an API version that it never had. A group with a dot in its name may be a
	// CRD's, and the releases before the tables had alpha versions that they lack.
	if isInOwnGroup(gvk) {
		return v >= builtin.Oldest || !strings.Contains(gvk.Version, "alpha")
	}
	return len(builtin.Versions(gvk.Kind)) > 0 && !strings.Contains(gvk.Group, ".")
}

func isInOwnGroup(gvk schema.GVK) bool {
	return slices.ContainsFunc(builtin.Versions(gvk.Kind), func(kind *builtin.Kind) bool {
		return kind.Group == gvk.Group
	})
}

// inspect checks a resource of a built-in kind.
func (v Version) inspect(doc inspect.Document) []*inspect.Finding {
	doc.Release = int(v)
	root, gvk := inspect.New(doc), resource.IDOf(doc.Root).GVK
	apiVersion := root.Get("apiVersion")
	switch kind := builtin.Find(gvk); {
	case !v.judges(gvk):
	case kind == nil:
		finding := apiVersion.Reject("must be one in which Kubernetes has this kind")
		finding.MayBeNewer = v > builtin.Release && isInOwnGroup(gvk)
		v.proposeSuccessor(finding, builtin.Versions(gvk.Kind))
	case int(v) < kind.Introduced:
		apiVersion.Reject("%s", kind.Absence(int(v)))
	case !kind.ServedBy(int(v)):
		isSuccessor := func(other *builtin.Kind) bool { return other.Group == kind.SuccessorGroup }
		successors := collect.Filter(builtin.Versions(gvk.Kind), isSuccessor)
		v.proposeSuccessor(apiVersion.Reject("%s", kind.Absence(int(v))), successors)
	default:
		kind.Check(root, rules.All())
		rules.BuiltinMetadata(root.Get("metadata"), kind)
	}
	return root.Findings()
}

// doubt makes info of a refusal that this version, which is later than the tables, may not share.
func (v Version) doubt(result *report.Result) {
	result.Severity = report.Info
	result.Notef(report.Place{}, "that holds for Kubernetes %s, the newest that laminate knows, and %s may accept it",
		Version(builtin.Release), v)
}

// proposeSuccessor proposes the newest of some versions that is served, and a stable one first.
func (v Version) proposeSuccessor(finding *inspect.Finding, versions []*builtin.Kind) {
	var best *builtin.Kind
	for _, kind := range versions {
		isStable := kind.Removed == 0
		if kind.ServedBy(int(v)) && (best == nil || isStable && best.Removed != 0 || isStable == (best.Removed == 0) && kind.Introduced > best.Introduced) {
			best = kind
		}
	}
	if best == nil {
		finding.Suggestion = "the kind has no successor, so remove the resource"
		return
	}
	finding.Proposed = best.APIVersion()
}
