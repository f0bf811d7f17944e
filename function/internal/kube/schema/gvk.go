// Package schema holds what laminate knows about Kubernetes kinds: their scope, how their lists
// merge, and which of their fields hold labels, images and references.
package schema

import "strings"

// GVK names a kind of resource. Used as a filter, an empty part matches anything.
type GVK struct {
	Group   string `yaml:"group"`
	Version string `yaml:"version"`
	Kind    string `yaml:"kind"`
}

// ParseGVK splits an apiVersion such as "apps/v1".
func ParseGVK(apiVersion, kind string) GVK {
	group, version, found := strings.Cut(apiVersion, "/")
	if !found {
		group, version = "", apiVersion
	}
	return GVK{Group: group, Version: version, Kind: kind}
}

// APIVersion joins the group and the version.
func (g GVK) APIVersion() string {
	if g.Group == "" {
		return g.Version
	}
	return g.Group + "/" + g.Version
}

// Selects reports whether other agrees with every part that g gives.
func (g GVK) Selects(other GVK) bool {
	return (g.Kind == "" || g.Kind == other.Kind) &&
		(g.Group == "" || g.Group == other.Group) &&
		(g.Version == "" || g.Version == other.Version)
}

// Plural returns the kind's name in the API's paths. It is right for all built-in kinds, and for most others.
func (g GVK) Plural() string {
	name := strings.ToLower(g.Kind)
	switch stem, endsInY := strings.CutSuffix(name, "y"); {
	case name == "endpoints":
		return name
	case strings.HasSuffix(name, "s"):
		return name + "es"
	case endsInY && strings.TrimRight(stem, "aeiou") == stem:
		return stem + "ies"
	}
	return name + "s"
}
