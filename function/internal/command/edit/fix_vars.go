package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// convertVars turns each var into a replacement that overwrites its $(NAME), so no other file changes.
func (f *fixer) convertVars() {
	converted := false
	for _, variable := range f.items(f.root, "vars") {
		name := "var " + nameOf(variable)
		modern, err := f.withReplacementFor(variable)
		if err != nil {
			f.leave(variable.Origin(), name, err.Error())
			continue
		}
		f.root, f.Done, converted = modern, append(f.Done, "moved "+name+" to replacements"), true
	}
	if converted && f.includers == nil {
		f.notef("a var also reaches the overlays that include this folder, and a replacement does not: compare their output")
	}
}

func (f *fixer) withReplacementFor(variable *node.Node) (*node.Node, error) {
	if f.unchecked != nil {
		return nil, f.unchecked
	}
	others := slices.DeleteFunc(f.items(f.root, "vars"), func(other *node.Node) bool { return other == variable })
	root := f.withItems(f.root, "vars", others)

	// The var's targets are the fields that differ when it is not declared.
	uses := varUses{reference: "$(" + nameOf(variable) + ")"}
	expanded := f.before[0].Documents()
	for i, doc := range f.build(root, true).Documents() {
		if i < len(expanded) {
			uses.find(resource.IDOf(doc), nil, doc, expanded[i])
		}
	}
	switch {
	case uses.undelimited != "":
		return nil, fmt.Errorf("no delimiter sets it apart in %s", uses.undelimited)
	case len(uses.targets) == 0:
		return nil, errors.New("nothing in this build uses it, though an overlay may")
	}
	replacement := with(with(node.NewMap(variable.Origin()), "source", sourceOf(variable)), "targets", newList(uses.targets...))
	root = f.appended(root, "replacements", replacement)
	difference := f.before.differenceFrom(f.outcomeOf(root))
	if difference == "" {
		difference = f.includersDifference(root, true)
	}
	if difference != "" {
		return nil, errors.New("with a replacement, " + difference)
	}
	return root, nil
}

func sourceOf(variable *node.Node) *node.Node {
	object := get(variable, "objref")
	given := schema.ParseGVK(textOf(object, "apiVersion"), "")
	path := regexp.MustCompile(`([^.])\[(\d+)\]`).ReplaceAllString(textOf(get(variable, "fieldref"), "fieldPath"), "$1.$2")
	return newMap("group", cmp.Or(given.Group, textOf(object, "group")),
		"version", cmp.Or(given.Version, textOf(object, "version")),
		"kind", textOf(object, "kind"), "name", nameOf(object), "namespace", textOf(object, "namespace"), "fieldPath", path)
}

// varUses gathers the targets for a var's replacement.
type varUses struct {
	reference string
	targets   []*node.Node
	// undelimited is a field in which a replacement cannot pick out the reference.
	undelimited string
}

func (u *varUses) find(id resource.ID, path fieldpath.Path, written, expanded *node.Node) {
	for key, value := range written.Fields() {
		u.find(id, path.Key(key.Text()), value, expanded.Get(key.Text()))
	}
	for i, item := range written.Items()[:min(len(written.Items()), len(expanded.Items()))] {
		itemPath := path.Index(i)
		if name := item.Get("name").Text(); name != "" && regexp.QuoteMeta(name) == name {
			itemPath = path.Select("name", name)
		}
		u.find(id, itemPath, item, expanded.Items()[i])
	}
	if strings.Contains(written.Text(), u.reference) && written.Text() != expanded.Text() {
		u.add(id, path.Dotted(), written.Text())
	}
}

func (u *varUses) add(id resource.ID, path, text string) {
	target := with(newMap(), "select", newMap("kind", id.Kind, "name", id.Name, "namespace", id.Namespace))
	target = with(target, "fieldPaths", newList(newText(path)))
	if text == u.reference {
		u.targets = append(u.targets, target)
		return
	}
	before, after, _ := strings.Cut(text, u.reference)
	delimiter := before[max(0, len(before)-1):]
	if before == "" {
		delimiter = after[:1]
	}
	missing := strings.Count(text, u.reference)
	// The last part goes first, since a value may itself hold the delimiter.
	for i, part := range slices.Backward(strings.Split(text, delimiter)) {
		if part == u.reference {
			missing--
			u.targets = append(u.targets, with(target, "options", with(newMap("delimiter", delimiter), "index", newInt(strconv.Itoa(i)))))
		}
	}
	if missing > 0 {
		u.undelimited = fmt.Sprintf("%s of %s", path, id)
	}
}
