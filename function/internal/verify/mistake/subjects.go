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
	if !isBinding(ref.From) || ref.Kind() != "ServiceAccount" ||
		ref.Namespace == "" || ref.Name == "default" || strings.Contains(ref.Namespace, "$") {
		return nil
	}
	account := v.Nearest(ref, func(r *resource.Resource) bool {
		return r.Original().Namespace != r.Key().Namespace && !v.bound()[r]
	})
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
	for i, subject := range r.Root().Get("subjects").Items() {
		now := subject.Get("namespace")
		if subject.Get("name").Text() != "default" || !v.isSetByNamespaceField(r, now) {
			continue
		}
		was := v.namespaceAsWritten(r, i)
		if was.Text() == now.Text() || isPlaceholder(infer.StringOf(was)) || v.isOwnNamespace(r, was.Text()) {
			continue
		}
		v.report(report.Warnf(report.NamespaceMismatch, was.Origin(), "%s now binds the account default of %s, not that of %s", r, now.Text(), was.Text()).
			About(r.Ref(), fieldpath.Of("subjects").Index(i).Key("namespace").Unescaped()).
			Notef(now.Origin(), "this moves every subject that is called default").
			Suggestf("set the namespace with a NamespaceTransformer that has setRoleBindingSubjects: none"))
	}
}

// namespaceAsWritten returns the last namespace that a file or a patch gave a subject called default.
func (v *review) namespaceAsWritten(r *resource.Resource, subject int) *node.Node {
	for _, change := range slices.Backward(v.labels.changes[r]) {
		was := fieldpath.Of("subjects").Index(subject).Get(change.before)
		if was.Get("name").Text() != "default" {
			return nil
		}
		if namespace := was.Get("namespace"); !v.isSetByNamespaceField(r, namespace) {
			return namespace
		}
	}
	return nil
}

func (v *review) isOwnNamespace(r *resource.Resource, namespace string) bool {
	isSet := func(k *spec.Kustomization) bool { return k.Namespace.Value == namespace }
	return v.namespacesAsRead()[namespace] || slices.ContainsFunc(v.kustomizationsOver(r), isSet)
}

func (v *review) isSetByNamespaceField(r *resource.Resource, value *node.Node) bool {
	return slices.ContainsFunc(v.kustomizationsOver(r), func(k *spec.Kustomization) bool {
		return k.Namespace.Value != "" && k.Namespace.At() == value.Origin()
	})
}

// isPlaceholder reports whether a namespace was written to be overwritten.
func isPlaceholder(namespace string) bool {
	return isStandIn(namespace) || namespace == "default" || namespace == "system" ||
		strings.Trim(namespace, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" ||
		strings.Contains(namespace, "namespace")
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
