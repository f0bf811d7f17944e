package schema

import "strings"

// SplitImage takes registry/path:tag@digest apart as kustomize does. A colon before the first slash is a port's.
func SplitImage(image string) (name, tag, digest string) {
	registry := max(strings.Index(image, "/"), 0)
	name, digest, _ = strings.Cut(image[registry:], "@")
	name, tag, _ = strings.Cut(name, ":")
	return image[:registry] + name, tag, digest
}
