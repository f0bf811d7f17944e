package mistake

import (
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/verify/infer"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func isBinding(r *resource.Resource) bool {
	return r.ID().Kind == "RoleBinding" || r.ID().Kind == "ClusterRoleBinding"
}

// strandedSubject is for a subject that stays in its namespace, while the only account of its name
// is moved to another, where nothing binds it.
func (v *review) strandedSubject(ref *infer.Reference) *report.Result {
	if !isBinding(ref.From) || ref.Kind() != "ServiceAccount" || ref.Namespace == "" || ref.Name == "default" || strings.Contains(ref.Namespace, "$") {
		return nil
	}
	account := v.Nearest(ref, func(r *resource.Resource) bool { return r.Original().Namespace != r.Key().Namespace && !v.bound()[r] })
	if account == nil {
		return nil
	}
	written := ref.Holder.Get("namespace")
	return report.Warnf(report.NamespaceMismatch, written.Origin(), "%s binds ServiceAccount %s/%s, but the build's account is %s",
		ref.From, ref.Namespace, ref.Name, account.ID().QualifiedName()).
		About(ref.From.Ref(), ref.Path[:len(ref.Path)-1].Key("namespace").Unescaped()).
		Notef(account.Root().Get("metadata", "namespace").Origin(), "this moves the account, but not a subject that names another namespace").
		Suggestf("leave out the subject's namespace, so that it follows the account")
}

// checkMovedSubjects reports an account called default that the namespace step has pulled from a
// namespace that is not the build's own.
func (v *review) checkMovedSubjects(r *resource.Resource) {
	if !isBinding(r) {
		return
	}
	subjects := r.Root().Get("subjects").Items()
	for i, asRead := range r.AsRead.Get("subjects").Items() {
		if i >= len(subjects) || asRead.Get("name").Text() != "default" || subjects[i].Get("name").Text() != "default" {
			continue
		}
		was, now := asRead.Get("namespace"), subjects[i].Get("namespace")
		if was.Text() == now.Text() || isPlaceholder(infer.StringOf(was)) || !v.isSetByNamespaceField(r, now) || v.namespacesAsRead()[was.Text()] {
			continue
		}
		v.report(report.Warnf(report.NamespaceMismatch, was.Origin(), "%s now binds the account default of %s, not that of %s", r, now.Text(), was.Text()).
			About(r.Ref(), fieldpath.Of("subjects").Index(i).Key("namespace").Unescaped()).
			Notef(now.Origin(), "this moves every subject that is called default").
			Suggestf("set the namespace with a NamespaceTransformer that has setRoleBindingSubjects: none"))
	}
}

func (v *review) isSetByNamespaceField(r *resource.Resource, value *node.Node) bool {
	return slices.ContainsFunc(v.kustomizationsOver(r), func(k *spec.Kustomization) bool {
		return k.Namespace.Value != "" && k.Namespace.At() == value.Origin()
	})
}

// isPlaceholder reports whether a namespace was written to be overwritten.
func isPlaceholder(namespace string) bool {
	return namespace == "" || namespace == "default" || namespace == "system" ||
		strings.Trim(namespace, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" ||
		slices.ContainsFunc([]string{"placeholder", "namespace", "change", "replace", "patch", "kustomize"}, func(word string) bool { return strings.Contains(namespace, word) })
}

// ownNamespaces returns the namespaces that the build's resources were written with.
func (v *review) ownNamespaces() map[string]bool {
	own := map[string]bool{}
	for _, r := range v.Deployed {
		id := resource.IDOf(r.AsRead)
		if own[id.Namespace] = true; id.Kind == "Namespace" {
			own[id.Name] = true
		}
	}
	return own
}
