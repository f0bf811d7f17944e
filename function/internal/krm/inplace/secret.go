package inplace

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// A record holds no value of a Secret, nor a digest of one. So a Secret is compared and undone in a
// masked form, in which each value is the name of the field that holds it, such as "data/password".

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func isSecret(doc *node.Node) bool { return doc.Get("kind").Text() == "Secret" }

// secretField is a field that holds a Secret's value.
type secretField struct {
	section, key string
	value        *node.Node
}

func (f secretField) name() string { return f.section + "/" + f.key }

func (f secretField) path() []string {
	if f.section == "annotations" {
		return []string{"metadata", f.section, f.key}
	}
	return []string{f.section, f.key}
}

func (f secretField) plain() string {
	if decoded, err := base64.StdEncoding.DecodeString(f.value.Text()); f.section == "data" && err == nil {
		return string(decoded)
	}
	return f.value.Text()
}

// holding returns the field's value with another plain text.
func (f secretField) holding(plain string) *node.Node {
	if f.section == "data" {
		plain = base64.StdEncoding.EncodeToString([]byte(plain))
	}
	return node.NewString(plain, f.value.Origin()).InheritComments(f.value)
}

func editSecretFields(doc *node.Node, edit func(secretField) *node.Node) *node.Node {
	for _, section := range []string{"data", "stringData"} {
		if values := doc.Get(section); values.Kind() == node.Map {
			doc = doc.With(section, values.EditChildren(func(key, value *node.Node) *node.Node {
				return edit(secretField{section, key.Text(), value})
			}))
		}
	}
	if value := doc.Get("metadata", "annotations", lastApplied); value != nil {
		field := secretField{"annotations", lastApplied, value}
		doc = doc.Put(edit(field), field.path()...)
	}
	return doc
}

func maskAs(name string, f secretField) *node.Node {
	return node.NewString(name, f.value.Origin()).InheritComments(f.value)
}

// masked returns a Secret's masked form, and its fields by name.
func masked(doc *node.Node) (*node.Node, map[string]secretField) {
	fields := map[string]secretField{}
	return editSecretFields(doc, func(f secretField) *node.Node {
		fields[f.name()] = f
		return maskAs(f.name(), f)
	}), fields
}

// document is diff for a whole item. A Secret's value that only moved to another field, as from
// stringData to data, can be undone; one that was replaced or removed cannot.
func (d *differ) document(before, after *node.Node) *change {
	if before == after || !isSecret(before) && !isSecret(after) {
		return d.diff(before, after, nil)
	}
	_, olds := masked(before)
	after, fields := masked(after)
	added := map[string]secretField{} // by plain value
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if _, isOld := olds[name]; !isOld {
			added[fields[name].plain()] = fields[name]
		}
	}
	before = editSecretFields(before, func(f secretField) *node.Node {
		now, remains := fields[f.name()]
		if remains {
			if now.value.Text() != f.value.Text() {
				d.overwritten = append(d.overwritten, f.path())
			}
			return maskAs(f.name(), f)
		}
		if moved, isMoved := fields["data/"+f.key]; isMoved && moved.plain() == f.plain() {
			return maskAs(moved.name(), f)
		}
		if moved, isMoved := added[f.plain()]; isMoved {
			return maskAs(moved.name(), f)
		}
		return f.holding(standIn)
	})
	return d.diff(before, after, nil)
}

// undoDocument is undo for a whole item.
func (t *texts) undoDocument(doc *node.Node, c *change) *node.Node {
	switch {
	case c == nil:
		return doc
	case !isSecret(doc):
		return t.undoFields(doc, c)
	}
	doc, fields := masked(doc)
	return editSecretFields(t.undoFields(doc, c), func(f secretField) *node.Node {
		switch holder, isHeld := fields[f.value.Text()]; {
		case !isHeld:
			return f.holding(standIn)
		case holder.name() == f.name():
			return holder.value
		default:
			return f.holding(holder.plain())
		}
	})
}

// secretValues returns the values of the package's Secrets.
func (r *run) secretValues() (values []string) {
	for _, it := range r.items {
		values = append(values, secretsOf(it.Doc)...)
	}
	return values
}

// secretsOf returns a Secret's values, plain and as written, apart from those too short to tell.
func secretsOf(doc *node.Node) (values []string) {
	const shortest = 4
	if isSecret(doc) {
		editSecretFields(doc, func(f secretField) *node.Node {
			if len(f.plain()) >= shortest {
				values = append(values, f.plain(), f.value.Text())
			}
			return f.value
		})
	}
	return values
}

// holdsCopiedSecret reports whether a value has a Secret's value in it that an earlier step put there.
func (it *item) holdsCopiedSecret(value *node.Node, secrets []string) bool {
	for _, secret := range secrets {
		holds := func(scalar *node.Node) bool { return strings.Contains(scalar.Text(), secret) }
		if hasScalar(value, holds) && !hasScalar(it.before(0), holds) {
			return true
		}
	}
	return false
}
