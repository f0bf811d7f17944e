package reference

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// reach is the namespaces that a resource can refer into. Nil stands for all of them.
type reach struct {
	namespaces []string
	has        map[string]bool
}

// reachOf gives a RoleBinding the namespaces of its ServiceAccounts, besides its own.
func (res *resolver) reachOf(r *resource.Resource) (*reach, error) {
	if r.ClusterScoped() {
		return nil, nil
	}
	namespaces := []string{r.Key().Namespace}
	for _, subject := range r.Root().Get("subjects").Items() {
		switch namespace := subject.Get("namespace"); {
		case r.ID().Kind != "RoleBinding" || namespace == nil || subject.Get("kind").Text() != "ServiceAccount":
		case namespace.Kind() != node.String:
			return nil, report.Errorf(report.ResourceInvalid, namespace.Origin(), "the namespace of a subject of %s is %s, but must be a string", r, namespace.Kind()).
				Suggestf("give the namespace, or leave the key out")
		default:
			namespaces = append(namespaces, namespace.Text())
		}
	}
	return res.reaches.Get(joined(namespaces), func() (*reach, error) {
		return newReach(append([]string{namespaces[0], resource.NoNamespace}, namespaces[1:]...)), nil
	})
}

func newReach(namespaces []string) *reach {
	r := &reach{has: make(map[string]bool, len(namespaces))}
	for _, namespace := range namespaces {
		if !r.has[namespace] {
			r.has[namespace], r.namespaces = true, append(r.namespaces, namespace)
		}
	}
	return r
}

// includesAny reports whether one of some namespaces is within reach.
func (r *reach) includesAny(namespaces map[string]bool) bool {
	if r == nil {
		return len(namespaces) > 0
	}
	smaller, larger := namespaces, r.has
	if len(smaller) > len(larger) {
		smaller, larger = larger, smaller
	}
	for namespace := range smaller {
		if larger[namespace] {
			return true
		}
	}
	return false
}
