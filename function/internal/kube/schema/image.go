package schema

import "strings"

// SplitImage takes registry/path:tag@digest apart as kustomize does. A colon before the first slash is a port's.
func SplitImage(image string) (name, tag, digest string) {
	registry := max(strings.Index(image, "/"), 0)
	name, digest, _ = strings.Cut(image[registry:], "@")
	name, tag, _ = strings.Cut(name, ":")
	return image[:registry] + name, tag, digest
}

// ImageOverride reads an argument of kustomize edit set image, [NAME=]IMAGE[:TAG][@DIGEST]. It returns
// the name of an entry of images and its other keys and values, or none if the argument sets nothing.
func ImageOverride(argument string) (name string, fields [][2]string) {
	name, image, renames := strings.Cut(argument, "=")
	if !renames {
		name, image = "", argument
	}
	newName, tag, digest := SplitImage(image)
	if newName == argument {
		return "", nil
	}
	if name == "" {
		name, newName = newName, ""
	}
	return name, [][2]string{{"newName", newName}, {"newTag", tag}, {"digest", digest}}
}
