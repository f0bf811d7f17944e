package host

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// withUnambiguousHistory annotates finished resources with their former names, so that kustomize's
// outer layers can patch and refer to them by those. It leaves out a name that several resources have
// had, or that is still in use: kustomize would redirect references that laminate has already resolved.
func withUnambiguousHistory(resources []*resource.Resource) []*node.Node {
	type name struct{ kind, name string }
	released := releaseHashes(resources)
	holders := map[name]*resource.Resource{} // nil for an ambiguous name
	for _, res := range resources {
		for _, former := range res.Former() {
			key := name{former.Kind, former.Name}
			if holder, known := holders[key]; known && holder != res {
				holders[key] = nil
			} else {
				holders[key] = res
			}
		}
		holders[name{res.ID().Kind, res.ID().Name}] = nil
	}
	docs := make([]*node.Node, len(resources))
	for i, res := range resources {
		for _, former := range slices.Clone(res.Former()) {
			if holders[name{former.Kind, former.Name}] == nil {
				res.Forget(former.Name)
			}
		}
		res.NeedsHash = released[res]
		if docs[i] = res.WithHistory(); res.NeedsHash {
			docs[i] = withoutHash(docs[i], res, res.Former())
		}
	}
	return docs
}

// withoutHash returns a document under its name without the hash. The name with the hash becomes a
// former one, so that kustomize moves the references to it.
func withoutHash(doc *node.Node, res *resource.Resource, formers []resource.Former) *node.Node {
	key := res.Key()
	doc = doc.Put(resource.Text(res.Unhashed(), res.Entry), "metadata", "name")
	hashed := resource.Former{Kind: key.Kind, Namespace: key.Namespace, Name: key.Name}
	return resource.WithFormerIDs(doc, append(slices.Clip(formers), hashed))
}

// releaseHashes returns the generated resources whose hash kustomize can compute anew, after its outer
// layers have changed them. Such a resource's name is unique without the hash, and appears only in
// fields that kustomize knows.
func releaseHashes(resources []*resource.Resource) map[*resource.Resource]bool {
	bareKey := func(res *resource.Resource) resource.ID {
		key := res.Key()
		key.Name = res.Unhashed()
		return key
	}
	uses := map[resource.ID]int{}
	for _, res := range resources {
		uses[bareKey(res)]++
	}
	released, byHash := map[*resource.Resource]bool{}, map[string][]*resource.Resource{}
	docs := collect.Map(resources, func(res *resource.Resource) *node.Node {
		id := res.ID()
		hash, isHashed := strings.CutPrefix(id.Name, res.Unhashed()+"-")
		if !isHashed || uses[bareKey(res)] > 1 || id.Kind != "ConfigMap" && id.Kind != "Secret" {
			return res.Root()
		}
		released[res], byHash[hash] = true, append(byHash[hash], res)
		return withoutHash(res.Root(), res, nil)
	})
	if len(released) == 0 {
		return nil
	}
	const hashLength = 10
	var search func(key, value *node.Node) *node.Node
	search = func(key, value *node.Node) *node.Node {
		for _, text := range []string{key.Text(), value.Text()} {
			for part := range strings.SplitSeq(text, "-") {
				for _, res := range byHash[part[:min(len(part), hashLength)]] {
					released[res] = released[res] && !strings.Contains(text, res.ID().Name)
				}
			}
		}
		return value.EditChildren(search)
	}
	for _, doc := range engine.Relink(docs, nil) {
		search(nil, doc)
	}
	return released
}
