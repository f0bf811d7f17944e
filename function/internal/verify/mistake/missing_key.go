package mistake

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// readsKeys reports whether a reference needs its target to have certain keys.
func (ref *reference) readsKeys() bool {
	return (ref.holder.Get("key") != nil || ref.holder.Get("valuesKey") != nil || ref.holder.Get("items") != nil) && ref.holder.Get("optional").Text() != "true"
}

// checkKeys reports the keys that a reference takes from a ConfigMap or a Secret that lacks them.
func (v *review) checkKeys(ref *reference) {
	if !ref.readsKeys() || !v.hasFixedKeys(ref.target) {
		return
	}
	holderPath := ref.path[:len(ref.path)-1]
	for _, key := range [...]string{"key", "valuesKey"} {
		v.checkKey(ref, field{holderPath.Key(key), ref.holder.Get(key)})
	}
	for i, item := range ref.holder.Get("items").Items() {
		v.checkKey(ref, field{holderPath.Key("items").Index(i).Key("key"), item.Get("key")})
	}
}

func (v *review) checkKey(ref *reference, key field) {
	wanted, target := stringOf(key.value), ref.target
	if wanted == "" || strings.Contains(wanted, "$") || v.keysOf(target)[wanted] {
		return
	}
	result := report.Warnf(report.ReferenceBroken, key.value.Origin(), "%s reads the key %s, which %s %s does not have", ref.from, wanted, target.ID().Kind, target.Unhashed()).
		About(ref.from.Ref(), key.path.Unescaped()).Notef(target.At(), "its keys are set here").
		Suggestf("add the key, or give the reference optional: true")
	// The keys of a generated Secret may be the lines of a value that was pasted into a .env file.
	if keys := v.keysOf(target); target.ID().Kind == "ConfigMap" && len(keys) <= mostCandidates {
		result.Propose(wanted, report.Nearest(wanted, slices.Sorted(maps.Keys(keys))))
	}
	v.report(result)
}

// hasFixedKeys is false for what a controller fills: a Secret that a resource of the build writes
// to, or a stub without values.
func (v *review) hasFixedKeys(r *resource.Resource) bool {
	if !holdsData(r) || r.Root().Get("type").Text() == "kubernetes.io/service-account-token" {
		return false
	}
	isWritten := r.ID().Kind == "Secret" && v.madeSecrets()[qualifiedName{namespaceOf(r), r.ID().Name}]
	return !isWritten && (hasValues(r.Root()) || hasValues(r.AsRead))
}

func holdsData(r *resource.Resource) bool {
	id := r.ID()
	return id.Group == "" && (id.Kind == "ConfigMap" || id.Kind == "Secret")
}

func hasValues(root *node.Node) bool {
	for _, name := range dataFields {
		for _, value := range root.Get(name).Fields() {
			if !value.IsNull() && value.Text() != "" {
				return true
			}
		}
	}
	return false
}

func hasDataKey(r *resource.Resource, key string) bool {
	return holdsData(r) && slices.ContainsFunc(dataFields[:], func(name string) bool {
		data := r.Root().Get(name)
		return data.Len() <= mostCandidates && data.Get(key) != nil
	})
}

var dataFields = [...]string{"data", "binaryData", "stringData"}

func (v *review) keysOf(r *resource.Resource) map[string]bool {
	keys, known := v.dataKeys[r]
	if !known {
		keys = map[string]bool{}
		for _, name := range dataFields {
			for key := range r.Root().Get(name).Fields() {
				keys[key.Text()] = true
			}
		}
		v.dataKeys[r] = keys
	}
	return keys
}
