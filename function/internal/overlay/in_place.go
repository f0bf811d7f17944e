package overlay

import (
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/step"
)

// withoutExempt returns the context for a step that sets a namespace, an affix, labels or
// annotations. In place, those pass over local-config resources, which are the user's settings.
func (l *layer) withoutExempt() *step.Context {
	if !l.InPlace {
		return l.Context
	}
	return l.Except((*resource.Resource).LocalConfig)
}

// moveGenerated puts generated resources in the namespaces that later steps gave them last time,
// which is where the items that refer to them are by now.
func (l *layer) moveGenerated() {
	if len(l.movedTo) == 0 || l.spec.Namespace.Value != "" {
		return
	}
	for _, r := range l.Set.All() {
		if namespace := l.movedTo[r.Original()]; namespace != "" && r.Key().Namespace == r.Original().Namespace {
			l.Set.RecordID(r)
			l.Set.Update(r, r.Root().Put(resource.Text(namespace, r.Entry), "metadata", "namespace"))
		}
	}
}
