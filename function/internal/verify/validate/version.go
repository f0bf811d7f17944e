package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/rules"
)

// Version is a minor version of Kubernetes. It decides which API versions are served, and nothing
// else: fields and rules are always those of builtin.Release.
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

func builtinKind(gvk schema.GVK) *builtin.Kind {
	for _, kind := range builtin.Versions(gvk.Kind) {
		if kind.GVK == gvk {
			return kind
		}
	}
	return nil
}

// judges reports whether inspect can tell if a resource of a kind would be accepted.
func (v Version) judges(gvk schema.GVK) bool {
	if kind := builtinKind(gvk); kind != nil {
		return kind.HasSchema() || !kind.ServedBy(int(v))
	}
	// A built-in kind in an API version that it never had. A group with a dot in its name may be a
	// CRD's, and other releases than the table's have alpha and later versions that it lacks.
	versions := builtin.Versions(gvk.Kind)
	inOwnGroup := slices.ContainsFunc(versions, func(kind *builtin.Kind) bool { return kind.Group == gvk.Group })
	return v == builtin.Release && len(versions) > 0 && (inOwnGroup || !strings.Contains(gvk.Group, "."))
}

// inspect checks a resource of a built-in kind.
func (v Version) inspect(doc inspect.Document) []*inspect.Finding {
	root, gvk := inspect.New(doc), resource.IDOf(doc.Root).GVK
	apiVersion := root.Get("apiVersion")
	switch kind := builtinKind(gvk); {
	case !v.judges(gvk):
	case kind == nil:
		v.proposeSuccessor(apiVersion.Reject("must be one in which Kubernetes has this kind"), builtin.Versions(gvk.Kind))
	case int(v) < kind.Introduced:
		apiVersion.Reject("needs Kubernetes %s, and the target is %s", Version(kind.Introduced), v)
	case !kind.ServedBy(int(v)):
		successors := slices.DeleteFunc(slices.Clone(builtin.Versions(gvk.Kind)), func(other *builtin.Kind) bool { return other.Group != kind.SuccessorGroup })
		v.proposeSuccessor(apiVersion.Reject("was removed in Kubernetes %s", Version(kind.Removed)), successors)
	default:
		kind.Check(root, rules.All())
		rules.BuiltinMetadata(root.Get("metadata"), kind)
	}
	return root.Findings()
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
