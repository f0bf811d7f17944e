package replace

import (
	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// sourceMatches are the resources that a source's id matches.
type sourceMatches struct {
	all, preferred []*resource.Resource
	// distinct has one of the preferred ones for each tree, which the copies of one file share.
	distinct  []*resource.Resource
	areCopies bool
}

func newSourceMatches(all, preferred []*resource.Resource) *sourceMatches {
	m := &sourceMatches{all: all, preferred: preferred, distinct: preferred}
	if len(preferred) > 1 {
		m.distinct, m.areCopies = nil, areCopies(preferred)
		seen := map[*node.Node]bool{}
		for _, r := range preferred {
			if !seen[r.Root()] {
				seen[r.Root()], m.distinct = true, append(m.distinct, r)
			}
		}
	}
	return m
}

// sourceCache remembers the sources that match several resources, as when every layer has its own
// copy of a local-config resource.
type sourceCache struct {
	byID    map[resource.ID]*sourceMatches
	members map[*resource.Resource]bool
}

func (c *sourceCache) keep(id resource.ID, m *sourceMatches) *sourceMatches {
	if len(m.all) < 2 {
		return m
	}
	collect.Put(&c.byID, id, m)
	for _, r := range m.all {
		collect.Put(&c.members, r, true)
	}
	return m
}

// noteWrite forgets everything after a write to one of the matches, or one that changed an id.
func (c *sourceCache) noteWrite(r *resource.Resource, before resource.ID) {
	if c.members[r] || r.ID() != before {
		*c = sourceCache{}
	}
}
