package mistake

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// readsKeys reports whether a reference needs its target to have certain keys.
func (ref *reference) readsKeys() bool {
	return (ref.holder.Get("key") != nil || ref.holder.Get("items") != nil) && ref.holder.Get("optional").Text() != "true"
}

// checkKeys reports the keys that a reference takes from a ConfigMap or a Secret that lacks them.
func (v *review) checkKeys(ref *reference) {
	if !ref.readsKeys() || !hasFixedKeys(ref.target) {
		return
	}
	key, items := ref.holder.Get("key"), ref.holder.Get("items")
	holderPath := ref.path[:len(ref.path)-1]
	v.checkKey(ref, field{holderPath.Key("key"), key})
	for i, item := range items.Items() {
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

// hasFixedKeys is false for what is left for a controller to fill, as an empty Secret is.
func hasFixedKeys(r *resource.Resource) bool {
	id := r.ID()
	if id.Group != "" || id.Kind != "ConfigMap" && id.Kind != "Secret" || r.Root().Get("type").Text() == "kubernetes.io/service-account-token" {
		return false
	}
	return slices.ContainsFunc(dataFields[:], func(name string) bool { return !r.Root().Get(name).IsEmpty() || !r.AsRead.Get(name).IsEmpty() })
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
