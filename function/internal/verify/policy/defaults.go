package policy

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"path"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

//go:embed defaults.yaml
var defaultsText []byte

// groupsWithDefaults are the built-in groups whose defaults are all in this file or in defaults.yaml.
var groupsWithDefaults = []string{
	"", "apps", "batch", "autoscaling", "policy", "networking.k8s.io", "rbac.authorization.k8s.io", "storage.k8s.io",
}

// defaultsRow has the defaults of the values in which a field has some text, or of all if it names none.
type defaultsRow struct {
	field, text string
	defaults    *node.Node
}

var defaultsByType = sync.OnceValue(func() (rows map[string][]defaultsRow) {
	docs, err := node.Parse(&report.File{Path: "defaults.yaml", Text: defaultsText})
	if err != nil {
		panic(err)
	}
	for key, defaults := range docs[0].Fields() {
		typeName, condition, _ := strings.Cut(key.Text(), " ")
		field, text, _ := strings.Cut(condition, "=")
		collect.Append(&rows, typeName, defaultsRow{field, text, defaults})
	}
	return rows
})

// withDefaults completes a value of a built-in type.
func withDefaults(typeName string, n *node.Node) *node.Node {
	n = withDerivedDefaults(typeName, n)
	for _, row := range defaultsByType()[typeName] {
		if row.field == "" || n.Get(row.field).Text() == row.text {
			n = filled(n, row.defaults)
		} else if isUnknown(n.Get(row.field)) {
			n = n.With(unknownText, unknown)
		}
	}
	return n
}

// filled adds what a map lacks of some defaults, at any depth.
func filled(n, defaults *node.Node) *node.Node {
	if n.IsNull() {
		return defaults
	}
	if n.Kind() == node.Map {
		for key, value := range defaults.Fields() {
			n = n.With(key.Text(), filled(n.Get(key.Text()), value))
		}
	}
	return n
}

// fill gives a field a default, which may be nil.
func fill(n *node.Node, key string, value *node.Node) *node.Node {
	if value == nil || n.Kind() != node.Map {
		return n
	}
	return n.With(key, filled(n.Get(key), value))
}

// withDerivedDefaults adds the defaults that follow from other fields.
func withDerivedDefaults(typeName string, n *node.Node) *node.Node {
	switch typeName {
	case "core/v1.Container":
		return fill(n, "imagePullPolicy", pullPolicyOf(n.Get("image")))
	case "core/v1.Volume":
		if n.Len() == 1 {
			return fill(n, "emptyDir", node.NewMap(n.Origin()))
		}
	case "core/v1.PodSpec":
		account := cmp.Or(n.Get("serviceAccountName"), n.Get("serviceAccount"))
		return fill(fill(n, "serviceAccountName", account), "serviceAccount", account)
	case "core/v1.Pod":
		return editContainers(n, func(container *node.Node) *node.Node { return inPod(container, n.Get("spec")) })
	case "core/v1.ServicePort":
		return fill(n, "targetPort", n.Get("port"))
	case "core/v1.ServiceSpec":
		if n.Get("externalIPs") != nil {
			return fill(n, "externalTrafficPolicy", text("Cluster"))
		}
	case "core/v1.Secret":
		return withStringDataEncoded(n)
	case "core/v1.Namespace":
		return n.Put(cmp.Or(n.Get("metadata", "name"), unknown), "metadata", "labels", nameLabel)
	case "batch/v1.Job":
		return withJobDefaults(n)
	case "networking/v1.NetworkPolicySpec":
		types := []*node.Node{text("Ingress")}
		if n.Get("egress") != nil {
			types = append(types, text("Egress"))
		}
		return fill(n, "policyTypes", node.NewList(n.Origin(), types...))
	}
	return n
}

func pullPolicyOf(image *node.Node) *node.Node {
	name, _, hasDigest := strings.Cut(image.Text(), "@")
	switch _, tag, hasTag := strings.Cut(path.Base(name), ":"); {
	case isUnknown(image):
		return unknown
	case tag == "latest" || !hasTag && !hasDigest:
		return text("Always")
	}
	return text("IfNotPresent")
}

func editContainers(pod *node.Node, edit func(container *node.Node) *node.Node) *node.Node {
	for _, key := range []string{"containers", "initContainers"} {
		if list := pod.Get("spec", key); list.Kind() == node.List {
			pod = pod.Put(list.EditChildren(func(_, item *node.Node) *node.Node { return edit(item) }), "spec", key)
		}
	}
	return pod
}

// inPod adds the defaults that a container gets in a Pod, but not in a template.
func inPod(container, spec *node.Node) *node.Node {
	if container.Kind() != node.Map {
		return container
	}
	if resources := container.Get("resources"); resources.Get("limits") != nil {
		container = container.With("resources", fill(resources, "requests", resources.Get("limits")))
	}
	if ports := container.Get("ports"); ports != nil && spec.Get("hostNetwork").Bool() {
		onHost := func(_, port *node.Node) *node.Node { return fill(port, "hostPort", port.Get("containerPort")) }
		container = container.With("ports", ports.EditChildren(onHost))
	}
	return withDefaults("container", container)
}

func withStringDataEncoded(secret *node.Node) *node.Node {
	for key, value := range secret.Get("stringData").Fields() {
		if !isUnknown(value) {
			value = text(base64.StdEncoding.EncodeToString([]byte(value.Text()))).AsSecret()
		}
		secret = secret.Put(value, "data", key.Text())
	}
	return secret.Without("stringData")
}

func withJobDefaults(job *node.Node) *node.Node {
	spec := job.Get("spec")
	if spec.Get("completions") == nil && spec.Get("parallelism") == nil {
		spec = fill(spec, "completions", node.Infer("1", spec.Origin()))
	}
	retries := "6"
	if spec.Get("backoffLimitPerIndex") != nil {
		retries = "2147483647"
	}
	job = job.With("spec", fill(spec, "backoffLimit", node.Infer(retries, spec.Origin())))
	if labels := spec.Get("template", "metadata", "labels"); labels != nil && job.Get("metadata", "labels") == nil {
		job = job.Put(labels, "metadata", "labels")
	}
	return job
}
