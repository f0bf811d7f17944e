package portable

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Crashes returns an info for each thing in a finished resource that makes kustomize panic while
// it resolves references.
func Crashes(r *resource.Resource) (infos []*report.Result) {
	for key := range r.Recorded() {
		if strings.Contains(key.Name, ",") {
			infos = append(infos, Infof(r.At(), "kustomize crashes on %s, as it has had a name with a comma", r).
				About(r.Ref(), "").Suggestf("give it a name without one"))
		}
	}
	if r.ID().Kind != "RoleBinding" {
		return infos
	}
	for _, subject := range r.Root().Get("subjects").Items() {
		if subject.Kind() != node.Map {
			infos = append(infos, Infof(subject.Origin(),
				"kustomize crashes on a subject of %s that is %s", r, subject.Kind()).
				About(r.Ref(), "subjects").Suggestf("write it as a map with a kind and a name"))
		}
	}
	return infos
}
