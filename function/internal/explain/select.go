package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
)

// Target is how a user names a resource: Kind[.group]/[namespace/]name.
type Target struct {
	kind, group, namespace, name string
}

// ParseTarget reads a Target.
func ParseTarget(text string) (Target, error) {
	parts := strings.SplitN(text, "/", 3)
	if len(parts) < 2 || slices.Contains(parts, "") {
		return Target{}, fmt.Errorf("%q does not name a resource; write Kind/name or Kind/namespace/name", text)
	}
	target := Target{name: parts[len(parts)-1]}
	target.kind, target.group, _ = strings.Cut(parts[0], ".")
	if len(parts) == 3 {
		target.namespace = parts[1]
	}
	return target, nil
}

func (t Target) String() string {
	kind := strings.TrimSuffix(t.kind+"."+t.group, ".")
	return kind + "/" + resource.ID{Namespace: t.namespace, Name: t.name}.QualifiedName()
}

func (t Target) names(key resource.ID) bool {
	return key.Name == t.name && strings.EqualFold(key.Kind, t.kind) &&
		(t.group == "" || t.group == key.Group) && (t.namespace == "" || t.namespace == key.Namespace)
}

// pick prefers the resource that has the name now to those that once had it.
func (t Target) pick(resources []*resource.Resource) (*resource.Resource, error) {
	var now, once []*resource.Resource
	for _, r := range resources {
		if t.names(r.Key()) {
			now = append(now, r)
		} else if slices.ContainsFunc(formerKeys(r), t.names) {
			once = append(once, r)
		}
	}
	if len(now) == 0 {
		now = once
	}
	switch len(now) {
	case 0:
		return nil, t.unknown(resources)
	case 1:
		return now[0], nil
	}
	return nil, fmt.Errorf("%s could be any of %s", t, strings.Join(fullNames(now), ", "))
}

func formerKeys(r *resource.Resource) []resource.ID {
	unhashed := r.Key()
	unhashed.Name = r.Unhashed()
	keys := []resource.ID{unhashed}
	for _, former := range r.Former() {
		key := r.KeyWhen(former)
		moved := key
		moved.Namespace = unhashed.Namespace // people know an old name and the present namespace
		keys = append(keys, key, moved)
	}
	return keys
}

// fullNames spells out as much as it takes to tell resources apart.
func fullNames(resources []*resource.Resource) []string {
	groupsDiffer := slices.ContainsFunc(resources, func(r *resource.Resource) bool { return r.ID().Group != resources[0].ID().Group })
	names := make([]string, len(resources))
	for i, r := range resources {
		key := r.Key()
		target := Target{kind: key.Kind, namespace: key.Namespace, name: key.Name}
		if groupsDiffer {
			target.group = key.Group
		}
		names[i] = target.String()
	}
	return names
}

func (t Target) unknown(resources []*resource.Resource) error {
	var known []string
	for _, r := range resources {
		for _, key := range append(formerKeys(r), r.Key()) {
			known = append(known, key.Kind+"/"+key.Name)
		}
	}
	short := t.kind + "/" + t.name
	// A name that is right but for its kind is further in spelling, and likelier.
	nearest := report.Nearest(short, known)
	if i := slices.IndexFunc(known, func(name string) bool { return strings.HasSuffix(name, "/"+t.name) }); nearest == "" && i >= 0 {
		nearest = known[i]
	}
	if nearest == "" {
		return fmt.Errorf("the build has no %s", t)
	}
	return fmt.Errorf("the build has no %s; did you mean %s?", t, nearest)
}
