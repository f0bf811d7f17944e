package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// GeneratorList is a field that lists generators.
type GeneratorList string

// The lists of generators.
const (
	ConfigMaps GeneratorList = "configMapGenerator"
	Secrets    GeneratorList = "secretGenerator"
)

// Generator names an entry of a GeneratorList, and holds what to add to it or to change in it.
type Generator struct {
	Name, Namespace string
	Literals, Files []string
	EnvFile         string
	Behavior        string
	// Type is that of a new Secret.
	Type                  string
	DisableNameSuffixHash bool
	NewNamespace          string
}

func (g Generator) is(entry *node.Node) bool {
	return entry.Kind() == node.Map && textOf(entry, "name") == g.Name &&
		cmp.Or(textOf(entry, "namespace"), "default") == cmp.Or(g.Namespace, "default")
}

// AddGenerator adds data to the generator of that name and namespace, which it makes if need be.
func (k *Kustomization) AddGenerator(list GeneratorList, g Generator) error {
	files, err := k.expandFiles(g.Files)
	switch hasData := len(files)+len(g.Literals) > 0; {
	case err != nil:
		return err
	case !hasData && g.EnvFile == "":
		return errors.New("there is nothing to add; give --from-literal, --from-file or --from-env-file")
	case hasData && g.EnvFile != "":
		return errors.New("--from-env-file cannot be combined with --from-file or --from-literal")
	}
	entries := k.items(k.root, string(list))
	i := slices.IndexFunc(entries, g.is)
	if i < 0 {
		i, entries = len(entries), append(entries, newMap("name", g.Name, "namespace", g.Namespace, "type", g.Type))
	}
	entry := entries[i]
	if g.Behavior != "" {
		entry = withText(entry, "behavior", g.Behavior)
	}
	entry = k.appended(k.appended(entry, "literals", newTexts(g.Literals)...), "files", newTexts(files)...)
	if g.EnvFile != "" {
		entry = k.appended(entry, "envs", newText(g.EnvFile))
	}
	if g.DisableNameSuffixHash {
		entry = k.withHashDisabled(entry)
	}
	entries[i] = entry
	k.root = k.withItems(k.root, string(list), entries)
	return k.checkData(list, entry)
}

// expandFiles expands the patterns in each PATH or KEY=PATH.
func (k *Kustomization) expandFiles(args []string) ([]string, error) {
	var files []string
	for _, arg := range args {
		key, pattern, hasKey := strings.Cut(arg, "=")
		if !hasKey {
			key, pattern = "", arg
		}
		matches, err := glob(pattern)
		switch {
		case key != "" && len(matches) != 1: // the path stays out of the message, since it may be a misplaced secret value
			return nil, fmt.Errorf("the path for the key %s matches %d files, but must match one", key, len(matches))
		case err != nil:
			return nil, err
		case key != "":
			matches[0] = key + "=" + matches[0]
		case len(matches) == 0:
			k.notef("%s has no match", pattern)
		}
		files = append(files, matches...)
	}
	return files, nil
}

func (k *Kustomization) withHashDisabled(entry *node.Node) *node.Node {
	options := k.expect(entry, "options", node.Map)
	for _, key := range []string{"labels", "annotations", "immutable"} {
		if get(options, key) != nil {
			k.notef("removed options.%s of %s, as kustomize does for --disableNameSuffixHash", key, textOf(entry, "name"))
			options = without(options, key)
		}
	}
	return with(entry, "options", with(options, "disableNameSuffixHash", newTrue()))
}

// SetGenerator gives a generator's literals new values, or the generator a new namespace.
func (k *Kustomization) SetGenerator(list GeneratorList, g Generator) error {
	entries := k.items(k.root, string(list))
	i := slices.IndexFunc(entries, g.is)
	if i < 0 {
		return errors.New(notListed(list, g.Name, g.Namespace))
	}
	literals := k.items(entries[i], "literals")
	for _, literal := range g.Literals {
		key, _, found := strings.Cut(literal, "=")
		if !found {
			return errors.New("a literal is not of the form KEY=VALUE")
		}
		j := slices.IndexFunc(literals, func(old *node.Node) bool { return strings.HasPrefix(old.Text(), key+"=") })
		if j < 0 {
			return fmt.Errorf("%s: %s has no literal with the key %s", entries[i].Origin(), g.Name, key)
		}
		literals[j] = literals[j].WithText(literal)
	}
	entries[i] = k.withItems(entries[i], "literals", literals)
	if g.NewNamespace != "" {
		entries[i] = withText(entries[i], "namespace", g.NewNamespace)
	}
	k.root = k.withItems(k.root, string(list), entries)
	return k.checkData(list, entries[i])
}

// RemoveGenerators removes generators by name. It is an error if none of them is there.
func (k *Kustomization) RemoveGenerators(list GeneratorList, names []string, namespace string) error {
	var missing []string
	for _, name := range names {
		if k.removeItems(string(list), Generator{Name: name, Namespace: namespace}.is) == 0 {
			missing = append(missing, name)
		}
	}
	switch message := notListed(list, strings.Join(missing, " or "), namespace); len(missing) {
	case len(names):
		return errors.New(message)
	case 0:
	default:
		k.notef("%s", message)
	}
	return nil
}

func notListed(list GeneratorList, name, namespace string) string {
	return fmt.Sprintf("%s has no %s in the namespace %s", list, name, cmp.Or(namespace, "default"))
}

// checkData builds a generator's data alone, which finds missing files and repeated keys.
func (k *Kustomization) checkData(list GeneratorList, entry *node.Node) error {
	alone := newMap()
	for _, key := range []string{"name", "literals", "files", "envs", "env"} {
		alone = with(alone, key, get(entry, key))
	}
	if failure := firstError(k.build(with(newMap(), string(list), newList(alone)), false)); failure != nil {
		return failure
	}
	return nil
}
