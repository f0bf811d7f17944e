package appset

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/argo/fill"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops/edit"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const resourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// withDefaults lays a generator's own template over the set's, wherever it says something.
func withDefaults(own, shared *node.Node) *node.Node {
	if own.Kind() != node.Map || shared.Kind() != node.Map {
		isZero := own.Len() == 0 && (own.TextOrEmpty() == "" || own.Kind() == node.Bool && !own.Bool())
		if isZero && shared != nil {
			return shared
		}
		return own
	}
	for key, value := range own.Fields() {
		if key.Text() != "valuesObject" { // Argo CD holds that as one piece
			value = withDefaults(value, shared.Get(key.Text()))
		}
		shared = shared.With(key.Text(), value)
	}
	return shared
}

// application makes the Application of one row.
func (e *expander) application(template *node.Node, row fill.Row) (app *node.Node, err error) {
	at := template.Origin()
	metadata := edit.Only(template.Get("metadata"), "name", "labels", "annotations", "finalizers")
	if metadata.Kind() != node.Map {
		metadata = node.NewMap(at)
	}
	app = node.NewMap(at).With("metadata", metadata).With("spec", cmp.Or(template.Get("spec"), node.NewMap(at)))
	if len(row) > 0 {
		if app, err = e.Tree(app, row); err != nil {
			return nil, err
		}
		preserves := e.spec.Get("syncPolicy", "preserveResourcesOnDeletion").Bool()
		if !preserves && app.Get("metadata", "finalizers").Len() == 0 {
			app = app.Put(node.NewList(at, edit.Text(resourcesFinalizer, at)), "metadata", "finalizers")
		}
	} else if err := e.Spend(app.Size()); err != nil {
		return nil, err
	}
	if app, err = e.patched(app, row); err != nil {
		return nil, err
	}
	if metadata = app.Get("metadata"); metadata.Kind() == node.Map {
		app = app.With("metadata", metadata.Without("namespace"))
	}
	if e.namespace != "" {
		app = app.Put(edit.Text(e.namespace, at), "metadata", "namespace")
	}
	app = app.With("apiVersion", edit.Text("argoproj.io/v1alpha1", at)).With("kind", edit.Text("Application", at))
	return object.WithSecretsMarked(app), nil
}

// patched applies the set's templatePatch, which is filled as text and cannot change the project.
func (e *expander) patched(app *node.Node, row fill.Row) (*node.Node, error) {
	text, err := e.Scalar(e.spec.Get("templatePatch"), row)
	if err != nil || text.TextOrEmpty() == "" {
		return app, err
	}
	docs, err := node.ParseEmbedded(text)
	if err != nil || len(docs) == 0 || docs[0].IsNull() {
		return app, err
	}
	if err := decode(docs[0], "the filled templatePatch", &patchTypes{}); err != nil {
		return nil, err
	}
	if err := e.Spend(docs[0].Size()); err != nil {
		return nil, err
	}
	merged, err := merge(app, node.AsYAML11(docs[0]), "")
	if err != nil {
		return nil, err
	}
	if project := app.Get("spec", "project"); project != nil {
		return merged.Put(project, "spec", "project"), nil
	}
	return merged, nil
}

// patchTypes has the fields that a patch most often gets wrong, by quotes too many or too few.
type patchTypes struct {
	Metadata struct {
		Name                string
		Labels, Annotations map[string]string
		Finalizers          []string
	}
	Spec struct {
		Source      sourceTypes
		Sources     []sourceTypes
		Destination struct{ Name, Server, Namespace string }
		SyncPolicy  struct {
			Automated   struct{ Enabled, Prune, SelfHeal, AllowEmpty bool }
			SyncOptions []string
		}
	}
}

type sourceTypes struct {
	RepoURL, Path, Chart, TargetRevision string
	Helm                                 struct {
		Values     string
		ValueFiles []string
		Parameters []struct{ Name, Value string }
	}
}

// merge is a strategic merge for an Application, in which finalizers is the only list that merges.
func merge(target, patch *node.Node, field string) (*node.Node, error) {
	switch directive := patch.Get("$patch").Text(); {
	case field == "finalizers" && patch.Kind() == node.List:
		added := collect.Set(patch.Items(), (*node.Node).Text)
		kept := collect.Filter(target.Items(), func(item *node.Node) bool { return !added[item.Text()] })
		return patch.WithChildren(slices.Concat(patch.Items(), kept)), nil
	case patch.Kind() != node.Map:
		return patch, nil
	case directive == "delete":
		return node.NewMap(patch.Origin()), nil
	case directive == "replace" || target.Kind() != node.Map:
		target = node.NewMap(patch.Origin())
	}
	for key, value := range patch.Without("$patch").Fields() {
		old := target.Get(key.Text())
		if value.IsNull() {
			target = target.Without(key.Text())
			continue
		}
		if field == "valuesObject" && !value.IsScalar() && old.Kind() == value.Kind() {
			return nil, invalid(value, "Argo CD cannot merge valuesObject.%s, which the template has too", key.Text()).
				Notef(old.Origin(), "the template has it here").Suggestf("set it in only one of them")
		}
		merged, err := merge(old, value, key.Text())
		if err != nil {
			return nil, err
		}
		target = target.With(key.Text(), merged)
	}
	return target, nil
}

// decode reads a tree into Go's types, and words a mismatch.
func decode(n *node.Node, subject string, into any) error {
	err := fill.Decode(n, into)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !isMismatch:
		return report.From(err, report.SpecInvalid, n.Origin())
	case mismatch.Field == "":
		return invalid(n, "%s has a JSON %s where Argo CD takes none", subject, mismatch.Value)
	}
	keys := collect.Map(strings.Split(mismatch.Field, "."), func(key string) string {
		return strings.ToLower(key[:min(1, len(key))]) + key[min(1, len(key)):] // it may be spelt as in Go
	})
	field := strings.Join(keys, ".")
	return invalid(n, "%s has a JSON %s in %s, where Argo CD takes none", subject, mismatch.Value, field)
}
