package transform

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// NamespaceOptions are those of a NamespaceTransformer. The namespace field leaves them zero.
type NamespaceOptions struct {
	UnsetOnly bool
	// Subjects says which subjects of a binding get the namespace.
	Subjects spec.Text
}

// Namespace moves the resources into a namespace. Other subjects of bindings, and the services of
// webhooks, follow later as references.
func Namespace(c *step.Context, namespace spec.Text, table *schema.Table, options NamespaceOptions) {
	m, err := newMover(namespace, table, options)
	if err != nil {
		c.Report(report.From(err, report.SpecInvalid, namespace.At()))
		return
	}
	if namespace.Value == "" || !c.MayAdd(0, len(namespace.Value), len(c.Set.All()), namespace.At()) {
		return
	}
	c.EditAll(namespace.At(), func(r *resource.Resource) (*node.Node, error) {
		if r.FromChart {
			return r.Root(), nil
		}
		c.Set.RecordID(r)
		return m.move(r)
	})
	c.DropDuplicates() // as kustomize does, before a hash can tell them apart
}

type mover struct {
	editor schema.Editor
	table  *schema.Table
	// A subject is moved if it has this field with this value.
	subjectKey, subjectValue string
}

func newMover(namespace spec.Text, table *schema.Table, options NamespaceOptions) (mover, error) {
	at := namespace.At()
	value := node.NewString(namespace.Value, at)
	m := mover{table: table, editor: scalarEditor(&at, func(old *node.Node) *node.Node {
		if options.UnsetOnly && !old.IsNull() && old.Text() != "" {
			return old
		}
		return value
	})}
	switch cmp.Or(options.Subjects.Value, "defaultOnly") {
	case "defaultOnly":
		m.subjectKey, m.subjectValue = "name", "default"
	case "allServiceAccounts":
		m.subjectKey, m.subjectValue = "kind", "ServiceAccount"
	case "none":
	default:
		return m, report.Errorf(report.SpecInvalid, options.Subjects.At(),
			"setRoleBindingSubjects is %s, but must be defaultOnly, allServiceAccounts or none", options.Subjects.Value)
	}
	return m, nil
}

func (m mover) move(r *resource.Resource) (*node.Node, error) {
	root, id := r.Root(), r.ID()
	if !r.ClusterScoped() {
		metadata, err := m.setIn(root.Get("metadata"))
		if err != nil {
			return nil, err
		}
		root = root.With("metadata", metadata)
	}
	if subjects := root.Get("subjects"); isBinding(id.Kind) && subjects != nil && m.subjectKey != "" {
		moved, err := schema.EditEach(subjects, func(subject *node.Node) (*node.Node, error) {
			if subject.Get(m.subjectKey).Text() != m.subjectValue {
				return subject, nil
			}
			return m.setIn(subject)
		})
		if err != nil {
			return nil, err
		}
		root = root.With("subjects", moved)
	}
	// The fields above are set by these rules alone, whatever the table says.
	others := slices.DeleteFunc(slices.Clone(m.table.For(id.GVK)), func(f schema.Field) bool {
		return f.Path == "metadata/namespace" || f.Path == namePath && id.APIVersion() != "v1" ||
			f.Path == "subjects/namespace" && isBinding(f.Kind)
	})
	return schema.EditAll(others, root, m.editor)
}

func (m mover) setIn(parent *node.Node) (*node.Node, error) {
	value, err := m.editor.Edit(parent.Get("namespace"))
	if err != nil {
		return nil, err
	}
	return parent.With("namespace", value), nil
}

func isBinding(kind string) bool { return kind == "RoleBinding" || kind == "ClusterRoleBinding" }
