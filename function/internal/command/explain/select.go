package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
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
func (t Target) pick(build *engine.Output) (*resource.Resource, error) {
	t.kind = kindCalled(t.kind, build.Resources)
	var now, once []*resource.Resource
	for _, r := range build.Resources {
		if t.names(r.Key()) {
			now = append(now, r)
		} else if t.onceNamed(r) {
			once = append(once, r)
		}
	}
	if len(now) == 0 {
		now = once
	}
	switch len(now) {
	case 0:
		return nil, errors.New(build.Secrets.Mask(t.unknown(build).Error()))
	case 1:
		return now[0], nil
	}
	return nil, fmt.Errorf("%s could be any of %s", t, build.Secrets.Mask(strings.Join(fullNames(now), ", ")))
}

func (t Target) onceNamed(r *resource.Resource) bool {
	return slices.ContainsFunc(formerKeys(r), t.names)
}

// Targets returns a name for each resource that finds it alone.
func Targets(resources []*resource.Resource) []string {
	short := func(r *resource.Resource) string { return r.ID().Kind + "/" + r.ID().Name }
	namesakes := map[string][]*resource.Resource{}
	for _, r := range resources {
		namesakes[short(r)] = append(namesakes[short(r)], r)
	}
	var names []string
	for _, r := range resources {
		if group := namesakes[short(r)]; len(group) == 1 {
			names = append(names, short(r))
		} else if group[0] == r {
			names = append(names, fullNames(group)...)
		}
	}
	return names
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

func (t Target) unknown(build *engine.Output) error {
	for _, removal := range build.Removals {
		switch r := removal.Resource; {
		case !t.names(r.Key()) && !t.onceNamed(r):
		case r.LocalConfig():
			return fmt.Errorf("%s, from %s, is local-config, so it is not in the output", r, r.At())
		default:
			return fmt.Errorf("%s was deleted by the step %s at %s", r, removal.By.Step, removal.By.At)
		}
	}
	return report.WithGuess(fmt.Errorf("the build has no %s", t), t.nearest(build.Resources))
}

func (t Target) nearest(resources []*resource.Resource) string {
	known := Targets(resources)
	for _, r := range resources {
		for _, key := range formerKeys(r) {
			known = append(known, key.Kind+"/"+key.Name)
		}
	}
	// A name that is right, under a kind that is cut short or wrong, is further in spelling but likelier.
	named := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !strings.HasSuffix(name, "/"+t.name) })
	start := strings.ToLower(t.kind[:min(len(t.kind), 3)])
	ofKind := collect.Filter(named, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), start) })
	if len(ofKind) > 0 {
		return slices.MinFunc(ofKind, func(a, b string) int { return report.Distance(t.String(), a) - report.Distance(t.String(), b) })
	}
	if nearest := report.Nearest(t.kind+"/"+t.name, known); nearest != "" || len(named) == 0 {
		return nearest
	}
	return named[0]
}
