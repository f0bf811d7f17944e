package builtin

import (
	"cmp"
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

//go:embed defaults.yaml
var defaultsText []byte

var defaultsByType = sync.OnceValue(func() map[string]*node.Node {
	docs, err := node.Parse(&report.File{Path: "defaults.yaml", Text: defaultsText})
	if err != nil {
		panic(err)
	}
	return docs[0].FieldMap()
})

// WithDefaults is a Defaulter for pods, volumes, and the other fields that an update may not change.
func WithDefaults(typeName string, n *node.Node) *node.Node {
	n = Filled(n, defaultsByType()[typeName])
	switch typeName {
	case "core/v1.Container":
		return Fill(n, "imagePullPolicy", pullPolicyOf(n.Get("image")))
	case "core/v1.ImageVolumeSource":
		return Fill(n, "pullPolicy", pullPolicyOf(n.Get("reference")))
	case "core/v1.Volume":
		if n.Len() == 1 {
			return Fill(n, "emptyDir", node.NewMap(n.Origin()))
		}
	case "core/v1.PodSpec":
		if account := cmp.Or(n.Get("serviceAccountName"), n.Get("serviceAccount")); account != nil {
			return n.With("serviceAccountName", account).With("serviceAccount", account)
		}
	case "core/v1.Pod":
		onHost := n.Get("spec", "hostNetwork").Bool()
		return n.With("spec", EditContainers(n.Get("spec"), func(c *node.Node) *node.Node { return inPod(c, onHost) }))
	case "resource/v1.ExactDeviceRequest", "resource/v1beta2.ExactDeviceRequest", "resource/v1beta1.DeviceRequest",
		"resource/v1.DeviceSubRequest", "resource/v1beta2.DeviceSubRequest", "resource/v1beta1.DeviceSubRequest":
		if n.Get("allocationMode").Text() != "All" {
			n = Fill(n, "allocationMode", node.NewString("ExactCount", n.Origin()))
			return Fill(n, "count", node.Infer("1", n.Origin()))
		}
	}
	return n
}

// Filled adds what a map lacks of some defaults, at any depth.
func Filled(n, defaults *node.Node) *node.Node {
	if n.IsNull() {
		return defaults
	}
	if n.Kind() == node.Map {
		for key, value := range defaults.Fields() {
			n = n.With(key.Text(), Filled(n.Get(key.Text()), value))
		}
	}
	return n
}

// Fill gives a field of a map a default, which may be nil.
func Fill(n *node.Node, key string, value *node.Node) *node.Node {
	if value == nil || n.Kind() != node.Map {
		return n
	}
	return n.With(key, Filled(n.Get(key), value))
}

// EditContainers returns a pod's spec with each container and init container edited.
func EditContainers(spec *node.Node, edit func(container *node.Node) *node.Node) *node.Node {
	for _, key := range []string{"containers", "initContainers"} {
		if list := spec.Get(key); list.Kind() == node.List {
			spec = spec.With(key, list.EditChildren(func(_, item *node.Node) *node.Node { return edit(item) }))
		}
	}
	return spec
}

// pullPolicyOf gives the image itself if a variable in it hides the tag.
func pullPolicyOf(image *node.Node) *node.Node {
	name, _, hasDigest := strings.Cut(image.Text(), "@")
	switch _, tag, hasTag := strings.Cut(path.Base(name), ":"); {
	case strings.Contains(name, "${"):
		return image
	case tag == "latest" || name != "" && !hasTag && !hasDigest:
		return node.NewString("Always", image.Origin())
	}
	return node.NewString("IfNotPresent", image.Origin())
}

// inPod adds the defaults that a container gets in a Pod, but not in a template.
func inPod(container *node.Node, onHost bool) *node.Node {
	if resources := container.Get("resources"); resources.Get("limits") != nil {
		container = container.With("resources", Fill(resources, "requests", resources.Get("limits")))
	}
	if ports := container.Get("ports"); ports.Kind() == node.List && onHost {
		withHostPort := func(_, port *node.Node) *node.Node { return Fill(port, "hostPort", port.Get("containerPort")) }
		container = container.With("ports", ports.EditChildren(withHostPort))
	}
	return container
}
