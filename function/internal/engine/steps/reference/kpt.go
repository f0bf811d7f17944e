package reference

import (
	"cmp"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

const mutationAnnotation = "config.kubernetes.io/apply-time-mutation"

// FollowForKpt updates what kustomize leaves behind and a kpt package needs: the annotations by which
// `kpt live apply` orders resources, and the subjects in a Namespace that was renamed.
func FollowForKpt(c *step.Context) {
	names := sync.OnceValue(func() *infer.Found { return infer.Index(c.Set) })
	for _, r := range c.Set.All() {
		f, root := follower{r, names}, r.Root()
		for key, follow := range map[string]func(string) string{
			infer.DependsOnAnnotation: f.dependencies,
			mutationAnnotation:        f.mutations,
		} {
			if value := resource.Annotation(root, key); value.Kind() == node.String {
				root = root.Put(withText(value, follow(value.Text())), "metadata", "annotations", key)
			}
		}
		if subjects := root.Get("subjects"); subjects != nil && r.ID().Group == "rbac.authorization.k8s.io" {
			root = root.With("subjects", subjects.EditChildren(f.subject))
		}
		if root != r.Root() {
			c.Set.Update(r, root)
		}
	}
}

// follower works on the references of one resource.
type follower struct {
	from  *resource.Resource
	names func() *infer.Found
}

// present returns the id that a resource has now. It keeps a namespace that the resource leaves open.
func (f follower) present(id resource.ID) resource.ID {
	if target := f.names().Meant(f.from, id); target != nil {
		if id.Name = target.ID().Name; id.Namespace != "" {
			id.Namespace = cmp.Or(target.ID().Namespace, id.Namespace)
		}
	}
	return id
}

func (f follower) dependencies(text string) string {
	entries := strings.Split(text, ",")
	for i, entry := range entries {
		if id, ok := infer.ParseDependency(strings.TrimSpace(entry)); ok && f.present(id) != id {
			entries[i] = strings.Replace(entry, strings.TrimSpace(entry), infer.Dependency(f.present(id)), 1)
		}
	}
	return strings.Join(entries, ",")
}

// mutations updates each sourceRef in a list in YAML or JSON. A text that is no such list is kpt's to report.
func (f follower) mutations(text string) string {
	doc, err := yamltext.ParseAny(mutationAnnotation, []byte(text))
	if err != nil {
		return text
	}
	followed := doc.Root.EditChildren(func(_, entry *node.Node) *node.Node {
		ref := entry.Get("sourceRef")
		id := resource.ID{
			GVK:       schema.ParseGVK(ref.Get("apiVersion").Text(), ref.Get("kind").Text()),
			Namespace: ref.Get("namespace").Text(),
			Name:      ref.Get("name").Text(),
		}
		if id.Group = cmp.Or(ref.Get("group").Text(), id.Group); id.Name == "" {
			return entry
		}
		id = f.present(id)
		return entry.With("sourceRef", withField(withField(ref, "name", id.Name), "namespace", id.Namespace))
	})
	if followed == doc.Root {
		return text
	}
	if data, err := doc.Rewrite(followed); err == nil {
		return string(data)
	}
	return string(node.AppendJSON(nil, followed))
}

// subject moves an account, or a group of accounts, with its Namespace. An account that the build has
// stays where that is.
func (f follower) subject(_, subject *node.Node) *node.Node {
	kind, name := subject.Get("kind").Text(), subject.Get("name").Text()
	namespaceNow := func(name string) string {
		return f.present(resource.ID{GVK: schema.GVK{Kind: "Namespace"}, Name: name}).Name
	}
	account := resource.ID{GVK: schema.GVK{Kind: "ServiceAccount"}}
	switch parts := strings.Split(name, ":"); {
	case kind == account.Kind:
		account.Namespace, account.Name = subject.Get("namespace").Text(), name
		if account.Namespace != "" && f.names().Meant(f.from, account) == nil {
			return withField(subject, "namespace", namespaceNow(account.Namespace))
		}
	case kind == "Group" && len(parts) == 3 && strings.HasPrefix(name, "system:serviceaccounts:"):
		return withField(subject, "name", "system:serviceaccounts:"+namespaceNow(parts[2]))
	case kind == "User" && len(parts) == 4 && strings.HasPrefix(name, "system:serviceaccount:"):
		if account.Namespace, account.Name = parts[2], parts[3]; f.names().Meant(f.from, account) == nil {
			account.Namespace = namespaceNow(account.Namespace)
		} else {
			account = f.present(account)
		}
		return withField(subject, "name", "system:serviceaccount:"+account.Namespace+":"+account.Name)
	}
	return subject
}

func withField(holder *node.Node, key, text string) *node.Node {
	if old := holder.Get(key); old != nil {
		return holder.With(key, withText(old, text))
	}
	return holder
}

func withText(old *node.Node, text string) *node.Node {
	if old.Text() == text {
		return old
	}
	return resource.Overwrite(old, node.NewString(text, old.Origin()))
}
