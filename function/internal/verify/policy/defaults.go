package policy

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

//go:embed defaults.yaml
var defaultsText []byte

// groupsWithDefaults are the built-in groups whose defaults are all here or in package builtin.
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
	n = withDerivedDefaults(typeName, builtin.WithDefaults(typeName, n))
	for _, row := range defaultsByType()[typeName] {
		if row.field == "" || n.Get(row.field).Text() == row.text {
			n = builtin.Filled(n, row.defaults)
		} else if isUnknown(n.Get(row.field)) {
			n = n.With(unknownText, unknown)
		}
	}
	return n
}

// withDerivedDefaults adds the defaults that follow from other fields.
func withDerivedDefaults(typeName string, n *node.Node) *node.Node {
	switch typeName {
	case "core/v1.Pod":
		return withPodDefaults(n)
	case "core/v1.PersistentVolumeClaim":
		spec := n.Get("spec")
		spec = builtin.Fill(spec, "dataSourceRef", spec.Get("dataSource"))
		if source := spec.Get("dataSourceRef"); source.Get("namespace") == nil {
			spec = builtin.Fill(spec, "dataSource", source)
		}
		return builtin.Fill(n, "spec", spec)
	case "core/v1.ServicePort":
		return builtin.Fill(n, "targetPort", n.Get("port"))
	case "core/v1.ServiceSpec":
		if n.Get("externalIPs") != nil {
			return builtin.Fill(n, "externalTrafficPolicy", text("Cluster"))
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
		return builtin.Fill(n, "policyTypes", node.NewList(n.Origin(), types...))
	}
	return n
}

// withPodDefaults marks as unknown what the server derives in a Pod, but not in a template.
func withPodDefaults(pod *node.Node) *node.Node {
	spec := builtin.EditContainers(pod.Get("spec"), func(container *node.Node) *node.Node {
		annotation := corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + container.Get("name").Text()
		if pod.Get("metadata", "annotations", annotation) != nil {
			container = builtin.Fill(container, "securityContext", mapOf("appArmorProfile", unknownText))
		}
		return withDefaults("container", container)
	})
	if spec.Get("resources", "limits") != nil {
		spec = builtin.Fill(spec, "resources", mapOf().With("requests", mapOf(unknownText, unknownText)))
	}
	return pod.With("spec", spec)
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
		spec = builtin.Fill(spec, "completions", node.Infer("1", spec.Origin()))
	}
	retries := "6"
	if spec.Get("backoffLimitPerIndex") != nil {
		retries = "2147483647"
	}
	job = job.With("spec", builtin.Fill(spec, "backoffLimit", node.Infer(retries, spec.Origin())))
	if labels := spec.Get("template", "metadata", "labels"); labels != nil && job.Get("metadata", "labels") == nil {
		generated := defaultsByType()["batch/v1.Job"][0].defaults.Get("spec", "template", "metadata", "labels")
		job = job.Put(builtin.Filled(labels, generated), "metadata", "labels")
	}
	return job
}
