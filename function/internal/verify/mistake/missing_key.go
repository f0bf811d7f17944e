package mistake

import (
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkKeys reports the keys that a reference takes from a ConfigMap or a Secret that lacks them.
func (v *review) checkKeys(ref *infer.Reference) {
	if !ref.ReadsKeys() || !v.hasFixedKeys(ref.Target) {
		return
	}
	holderPath := ref.Path[:len(ref.Path)-1]
	for _, key := range [...]string{"key", "valuesKey"} {
		v.checkKey(ref, infer.Field{Path: holderPath.Key(key), Value: ref.Holder.Get(key)})
	}
	for i, item := range ref.Holder.Get("items").Items() {
		v.checkKey(ref, infer.Field{Path: holderPath.Key("items").Index(i).Key("key"), Value: item.Get("key")})
	}
}

func (v *review) checkKey(ref *infer.Reference, key infer.Field) {
	wanted, target := infer.StringOf(key.Value), ref.Target
	if wanted == "" || strings.Contains(wanted, "$") || v.keysOf(target)[wanted] {
		return
	}
	result := report.Warnf(report.ReferenceBroken, key.Value.Origin(),
		"%s reads the key %s, which %s %s does not have", ref.From, wanted, target.ID().Kind, target.Unhashed()).
		About(ref.From.Ref(), key.Path.Unescaped()).Notef(target.At(), "its keys are set here").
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
	if !infer.HoldsData(r) || r.Root().Get("type").Text() == "kubernetes.io/service-account-token" {
		return false
	}
	isWritten := r.ID().Kind == "Secret" && v.IsMadeByController(r)
	return !isWritten && (hasValues(r.Root()) || hasValues(r.AsRead))
}

func hasValues(root *node.Node) bool {
	for _, name := range infer.DataFields {
		for _, value := range root.Get(name).Fields() {
			if value.TextOrEmpty() != "" {
				return true
			}
		}
	}
	return false
}

func (v *review) keysOf(r *resource.Resource) map[string]bool {
	keys, known := v.dataKeys[r]
	if !known {
		keys = map[string]bool{}
		for _, name := range infer.DataFields {
			for key := range r.Root().Get(name).Fields() {
				keys[key.Text()] = true
			}
		}
		collect.Put(&v.dataKeys, r, keys)
	}
	return keys
}
