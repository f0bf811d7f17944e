package appset

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/repo/project"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The cluster that Argo CD runs in.
const (
	LocalName   = "in-cluster"
	LocalServer = "https://kubernetes.default.svc"
)

const secretTypeLabel = "argocd.argoproj.io/secret-type"

func (e *expander) clusterRows(g generator) (rows []fill.Row, err error) {
	selector, err := parseSelector(g.settings.Get("selector"), func(value string) string { return value })
	if err != nil {
		return nil, err
	}
	known := e.knownClusters()
	if err := e.Spend(len(known)); err != nil {
		return nil, err
	}
	for _, cluster := range known {
		if selector.Matches(labels.Set(cluster.Labels)) {
			row, err := e.clusterRow(cluster)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	isLocal := func(c cluster) bool { return c.Server == LocalServer }
	if selector.Empty() && !slices.ContainsFunc(known, isLocal) {
		local := fill.Row{"name": LocalName, "nameNormalized": LocalName, "server": LocalServer, "project": ""}
		rows = append(rows, local)
	}
	if len(known) == 0 && len(rows) == 0 {
		e.LeftOut = cmp.Or(e.LeftOut, gitops.NoClusters)
	}
	for _, row := range rows {
		if err := e.addValues(row, g); err != nil {
			return nil, err
		}
	}
	if g.settings.Get("flatList").Bool() {
		return []fill.Row{{"clusters": rows}}, nil
	}
	return rows, nil
}

// cluster is one that Argo CD has a Secret for.
type cluster struct {
	project.Cluster
	project string
}

func (e *expander) clusterRow(c cluster) (fill.Row, error) {
	row := fill.Row{"name": c.Name, "nameNormalized": fill.Normalize(c.Name), "server": c.Server, "project": c.project}
	metadata := fill.Row{"labels": maps.Clone(c.Labels)}
	if len(c.Annotations) > 0 {
		metadata["annotations"] = maps.Clone(c.Annotations)
	}
	if !e.GoTemplate {
		return row, e.flatten(row, "metadata.", metadata)
	}
	row["metadata"] = metadata
	return row, nil
}

// knownClusters returns those of the project file and of the Secrets, in the order of their names.
func (e *expander) knownClusters() []cluster {
	if e.clusters != nil {
		return e.clusters
	}
	byName := map[string]cluster{}
	for _, declared := range e.set.Repo.Clusters {
		declared.Labels = labels.Merge(declared.Labels, labels.Set{secretTypeLabel: "cluster"})
		byName[declared.Name] = cluster{Cluster: declared}
	}
	for _, secret := range e.set.LookUpLabelled(gitops.Secret, e.namespace, secretTypeLabel, "cluster") {
		c := clusterOf(secret)
		if isEncrypted := strings.HasPrefix(c.Name, "ENC[") || strings.HasPrefix(c.Server, "ENC["); !isEncrypted {
			byName[c.Name] = c
		} else if len(e.set.Repo.Clusters) == 0 {
			e.LeftOut = cmp.Or(e.LeftOut, gitops.EncryptedCluster)
		}
	}
	e.clusters = slices.AppendSeq([]cluster{}, maps.Values(byName))
	slices.SortFunc(e.clusters, func(a, b cluster) int { return strings.Compare(a.Name, b.Name) })
	return e.clusters
}

// clusterOf reads all that a template can see of a Secret, which is none of its credentials.
func clusterOf(secret *node.Node) cluster {
	value := func(key string) string {
		if plain := secret.Get("stringData", key); plain != nil {
			return plain.TextOrEmpty()
		}
		encoded := secret.Get("data", key).TextOrEmpty()
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return string(decoded)
		}
		return encoded
	}
	pairs := func(field string) (texts map[string]string) {
		for key, value := range object.WithSecretsMarked(secret).Get("metadata", field).Fields() {
			if !value.IsSecret() { // kubectl keeps a copy of the whole Secret in an annotation
				collect.Put(&texts, key.Text(), value.TextOrEmpty())
			}
		}
		return texts
	}
	c := cluster{project: value("project")}
	c.Name, c.Server, c.Labels, c.Annotations = value("name"), value("server"), pairs("labels"), pairs("annotations")
	return c
}
