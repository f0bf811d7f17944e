package config

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// takeEntries makes a kustomization of a ConfigMap's keys labels.KEY, annotations.KEY, images.NAME and
// values.NAME, and returns the other keys too. It goes by the keys' sorted order, since hosts keep no other.
func takeEntries(data *node.Node) (others, kustomization *node.Node, problems []*report.Result) {
	others = data
	var labels *node.Node
	var images []*node.Node
	for _, key := range slices.Sorted(slices.Values(data.Keys())) {
		list, name, isEntry := strings.Cut(key, ".")
		if !isEntry || !slices.Contains([]string{"labels", "annotations", "images", "values"}, list) {
			continue
		}
		others = others.Without(key)
		value := data.Get(key)
		switch text := resource.Text(value.Text(), value.Origin()); {
		case name == "":
			problems = append(problems, invalid(data.Key(key), "the key %s needs a name after its dot", key))
		case !value.IsScalar():
			problems = append(problems, invalid(value, "%s is %s, but must be a string", key, value.Kind()))
		case list == "labels":
			labels = labels.With(name, text)
		case list == "annotations":
			kustomization = kustomization.Put(text, "commonAnnotations", name)
		case list == "values": // this only declares it: see givenValues
			kustomization = kustomization.Put(node.NewScalar(node.Null, "null", value.Origin()), "values", name)
		case value.IsNull() || value.Text() == "":
			problems = append(problems, invalid(value, "%s is empty", key).
				Suggestf("write NEWNAME[:TAG][@DIGEST], or :TAG alone"))
		default:
			images = append(images, imageEntry(name, text))
		}
	}
	if labels != nil {
		entry := node.NewMap(labels.Origin()).With("pairs", labels)
		kustomization = kustomization.With("labels", node.NewList(labels.Origin(), entry))
	}
	if images != nil {
		kustomization = kustomization.With("images", node.NewList(images[0].Origin(), images...))
	}
	return others, kustomization, problems
}

// givenValues returns a ConfigMap's keys values.NAME as entries of --set, since they too are bare text.
func givenValues(data *node.Node) (entries []string) {
	for _, key := range slices.Sorted(slices.Values(data.Keys())) {
		if name, isValue := strings.CutPrefix(key, "values."); isValue {
			entries = append(entries, name+"="+data.Get(key).TextOrEmpty())
		}
	}
	return entries
}

func imageEntry(name string, image *node.Node) (entry *node.Node) {
	newName, tag, digest := schema.SplitImage(image.Text())
	for _, field := range [][2]string{{"name", name}, {"newName", newName}, {"newTag", tag}, {"digest", digest}} {
		if field[1] != "" {
			entry = entry.With(field[0], resource.Text(field[1], image.Origin()))
		}
	}
	return entry
}
