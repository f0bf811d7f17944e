package replace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Vars are the variables of a build. Each is bound to a resource in the layer that declares it,
// and read only at the very end, when names are final.
type Vars struct {
	declared []*variable
	byName   map[string]*variable
}

type variable struct {
	spec.Var
	source *resource.Resource
	value  *node.Node
	used   bool
}

// Bind declares a layer's variables.
func (v *Vars) Bind(c *step.Context, vars []spec.Var) {
	for _, declaration := range vars {
		if first := v.byName[declaration.Name]; first != nil {
			result := report.Errorf(report.SpecInvalid, declaration.At, "var %s is declared twice", declaration.Name)
			if first.At != declaration.At {
				result.Notef(first.At, "it is also declared here")
			}
			c.Report(result.Suggestf("a var belongs to the whole build, so use replacements in a base that is included more than once"))
			continue
		}
		if v.byName == nil {
			v.byName = map[string]*variable{}
		}
		bound := &variable{Var: declaration, source: findSource(c, declaration)}
		v.byName[declaration.Name], v.declared = bound, append(v.declared, bound)
	}
}

func findSource(c *step.Context, v spec.Var) *resource.Resource {
	id := resource.ID{GVK: v.ObjRef.GVK, Name: v.ObjRef.Name, Namespace: v.ObjRef.Namespace}
	if v.ObjRef.APIVersion != "" {
		given := schema.ParseGVK(v.ObjRef.APIVersion, id.Kind)
		id.Group, id.Version = cmp.Or(given.Group, id.Group), given.Version
	}
	found := c.Set.Named(id, func(r *resource.Resource) bool {
		return r.Had(func(key resource.ID) bool {
			return key.GVK == id.GVK && key.Name == id.Name && (id.Namespace == "" || key.Namespace == id.Namespace)
		})
	})
	c.InfoOnCopies(v.At, found)
	switch found = c.Set.PreferOwnLocalConfig(found); {
	case len(found) == 0:
		c.ReportMiss(report.Errorf(report.VarUnresolved, v.At, "var %s names %s, which matches no resource", v.Name, id), step.ExactQuery(id, v.ObjRef.Node, "declare the var in a layer that has the resource"))
	case len(found) == 1 || areCopies(found) && agree(found, pathOf(v)):
		return found[0]
	default:
		result := report.Errorf(report.VarUnresolved, v.At, "var %s names %s, which matches %d resources", v.Name, id, len(found))
		c.Report(step.NoteEach(result, found).Suggestf("give the namespace of the one that is meant"))
	}
	return nil
}

// Expand puts the variables' values in place of $(NAME) in the fields of the table.
func (v *Vars) Expand(c *step.Context, table *schema.Table, copies *Copies) {
	if len(v.declared) == 0 {
		return
	}
	for _, variable := range v.declared {
		variable.read(c)
	}
	e := expander{v, copies}
	c.Build.Step.Effect = resource.CopiesValues
	c.Edit(c.Set.All(), v.declared[0].At, func(r *resource.Resource) (*node.Node, error) {
		return schema.EditAll(table.For(r.ID().GVK), r.Root(), schema.Editor{Edit: e.field})
	})
	for _, variable := range v.declared {
		if variable.used {
			source := mistake.Source{Resource: variable.source, Path: pathOf(variable.Var)}
			c.ReportAll(mistake.InVar(variable.Var, source, variable.value))
		}
		if variable.value != nil && !variable.used && !c.Skipped.Any() {
			c.Report(report.Infof(report.VarUnused, variable.At, "var %s is used in no field that takes vars", variable.Name).
				Suggestf("remove it, or list the field under varReference in a configurations file"))
		}
	}
}

func (v *variable) read(c *step.Context) {
	if v.source == nil {
		return
	}
	if v.source.Removed() {
		c.Report(report.Errorf(report.VarUnresolved, v.At, "var %s names %s, which a later step deletes", v.Name, v.source))
		return
	}
	path := pathOf(v.Var)
	infoOnKeys(c, v.source.Root(), path, v.At)
	switch value, rest := path.Find(v.source.Root()); {
	case len(rest) == 0 && value.IsScalar():
		v.value = spelling(value).WithOrigin(v.At)
	case len(rest) == 0:
		c.Report(report.Warnf(report.VarUnresolved, v.At, "var %s is %s, so $(%s) stays as written", v.Name, value.Kind(), v.Name))
	case !isExplainedByError(c, v.source, rest):
		result := missingField(v.source, path, miss{value, rest}, v.At)
		result.Code = report.VarUnresolved
		c.Report(result)
	}
}

func pathOf(v spec.Var) fieldpath.Path {
	return withIndexesApart(fieldpath.ParseDotted(cmp.Or(v.FieldRef.FieldPath, defaultPath)))
}

// withIndexesApart reads ports[0], as a var's path may have it, as ports.0.
func withIndexesApart(path fieldpath.Path) fieldpath.Path {
	var apart fieldpath.Path
	for _, segment := range path {
		open := strings.LastIndex(segment.Text, "[")
		index := strings.TrimSuffix(segment.Text[open+1:], "]")
		if _, err := strconv.Atoi(index); open > 0 && err == nil {
			apart = apart.Key(segment.Text[:open]).Key(index)
		} else {
			apart = append(apart, segment)
		}
	}
	return apart
}

// spelling returns a scalar as a variable gives it.
func spelling(value *node.Node) *node.Node {
	text, kind := value.Text(), value.Kind()
	switch number, _ := value.Float(); {
	case value.Style() == node.Inferred || kind == node.Null || kind == node.Timestamp:
		kind = node.String
	case kind == node.Bool:
		text = strconv.FormatBool(value.Bool())
	case kind == node.Float:
		text = strconv.FormatFloat(number, 'f', -1, 64)
	case kind == node.Int:
		if integer, err := strconv.Atoi(text); err == nil {
			text = strconv.Itoa(integer)
		}
	}
	return node.NewScalar(kind, text, value.Origin()).WithSecrets(value.Secrets())
}

type expander struct {
	*Vars
	copies *Copies
}

// field expands a string, or the strings in a list or a map.
func (e expander) field(n *node.Node) (*node.Node, error) {
	if n.IsScalar() {
		return e.scalar(n)
	}
	if i := slices.IndexFunc(n.Items(), func(item *node.Node) bool { return item.Kind() != node.String && item.Style() != node.Inferred }); i >= 0 {
		return nil, &fieldpath.TypeMismatch{Value: n.Items()[i], Needed: "a string"}
	}
	return schema.EditEach(n, e.scalar)
}

func (e expander) scalar(n *node.Node) (*node.Node, error) {
	switch {
	case !n.IsScalar() || n.Kind() != node.String && n.Style() != node.Inferred:
		return n, nil
	case n.Kind() == node.String && !strings.Contains(n.Text(), "$"):
		return n.Unfolded(), nil
	}
	if name, ok := strings.CutPrefix(n.Text(), "$("); ok && strings.Index(name, ")") == len(name)-1 {
		if value, err := e.valueOf(strings.TrimSuffix(name, ")")); value != nil || err != nil {
			return value.InheritComments(n), err
		}
	}
	text, secrets, err := e.text(n.Text())
	if text == n.Text() && n.Kind() == node.String {
		return n.Unfolded(), err
	}
	return node.NewString(text, n.Origin()).InheritComments(n).WithSecrets(append(secrets, n.Secrets()...)), err
}

// text expands by the rules of a container's env: $$ is $, and an unknown $(NAME) stays.
func (e expander) text(rest string) (_ string, secrets []string, _ error) {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(rest, "$")
		text.WriteString(before)
		name, afterName, closed := strings.Cut(after, ")")
		switch {
		case !found:
			return text.String(), secrets, nil
		case closed && strings.HasPrefix(name, "("):
			value, err := e.valueOf(name[1:])
			if err != nil {
				return "", nil, err
			}
			if value == nil {
				text.WriteString("$" + name + ")")
			}
			text.WriteString(value.Text())
			rest, secrets = afterName, append(secrets, value.Secrets()...)
		default:
			text.WriteString("$")
			rest = strings.TrimPrefix(after, "$")
		}
	}
}

func (e expander) valueOf(name string) (*node.Node, error) {
	v := e.byName[name]
	if v == nil || v.value == nil {
		return nil, nil //nolint:nilnil // not a variable, which is no error
	}
	v.used = true
	return v.value, e.copies.spend(weigh(v.value), 0, v.At)
}
