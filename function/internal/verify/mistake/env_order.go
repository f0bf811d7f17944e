package mistake

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// variableUse matches $(NAME), and the $$ that escapes one.
var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\(([^()]+)\)`) })

// variablesRead returns the names that an entry of env has Kubernetes expand.
func variablesRead(entry *node.Node) (names []string) {
	if text := entry.Get("value").Text(); strings.Contains(text, "$(") {
		for _, match := range variableUse().FindAllStringSubmatch(text, -1) {
			if match[1] != "" {
				names = append(names, match[1])
			}
		}
	}
	return names
}

// checkEnvOrder reports a variable that a merge puts before one that it reads: the patch's entries
// come first, and Kubernetes expands only the names above an entry.
func (w mergeWalk) checkEnvOrder(path fieldpath.Path, site mergeSite) {
	readsAny := func(entry *node.Node) bool { return len(variablesRead(entry)) > 0 }
	if !slices.ContainsFunc(site.patch.Items(), readsAny) && !slices.ContainsFunc(site.old.Items(), readsAny) {
		return
	}
	path = slices.Clone(path)
	old, above := entriesBy(site.old, "name"), map[string]bool{}
	for _, entry := range site.patch.Items() {
		name, merged := entry.Get("name"), entry
		if entry.Get("value") == nil {
			merged = old[name.Text()]
		}
		above[name.Text()] = true
		read := collect.Find(variablesRead(merged), func(read string) bool { return old[read] != nil && !above[read] })
		if read == "" {
			continue
		}
		result := report.Warnf(report.PatchSideEffect, name.Origin(),
			"this puts the variable %s of %s before %s, so $(%s) is not expanded", name.Text(), w.Resource, read, read).
			About(w.Resource.Ref(), path.Unescaped()).
			Notef(old[read].Origin(), "a merge puts the entries of the patch before this one").
			Suggestf("list it above in the patch, as in - name: %s", read)
		w.hold(w.Resource, result, func(root *node.Node) bool {
			return readsTooEarly(path.Get(root), name.Text(), read)
		})
	}
}

func readsTooEarly(env *node.Node, reader, read string) bool {
	names := namesIn(env)
	i := slices.Index(names, reader)
	return i >= 0 && i < slices.Index(names, read) && slices.Contains(variablesRead(env.Items()[i]), read)
}
