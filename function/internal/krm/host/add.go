package host

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/inplace"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// OutputFolder returns the folder that add mode writes. It is also the value of the rendered-by annotation.
func OutputFolder(c *config.Config) string {
	if c.Output.Value != "" {
		return path.Clean(c.Output.Value)
	}
	words := []string{renderedFolder}
	for word := range strings.SplitSeq(path.Clean("/"+cmp.Or(c.Name, c.Path.Value)), "/") {
		if word != "" {
			words = append(words, safeFileName(word))
		}
	}
	if len(words) == 1 {
		words = append(words, "default")
	}
	return path.Join(words...)
}

// owner returns this run's output folder.
func (r *run) owner() string {
	named := r.overlay
	// A kustomization file has no name, so its folder keeps its output apart from another's.
	if source.IsKustomization(r.config.path) {
		named.Path.Value = r.configFolder()
	}
	return OutputFolder(&named)
}

// add returns the input items without this step's earlier output, followed by its new output.
func (r *run) add(resources []*resource.Resource) []*yaml.Node {
	added := r.newAddition(r.owner())
	r.addTo(added, resources)
	return added.items
}

// addition is a reply in add mode, while it is put together.
type addition struct {
	items []*yaml.Node
	// earlier is the output that is being replaced, by path.
	earlier map[string]*item
	// taken holds the items that stay, by path in lower case: many file systems ignore case.
	taken map[string]*item
}

// newAddition starts a reply with every item but the earlier output of some owners.
func (r *run) newAddition(owners ...string) *addition {
	a, replaced := &addition{earlier: map[string]*item{}, taken: map[string]*item{}}, map[string]bool{}
	for _, owner := range owners {
		replaced[owner] = true
	}
	for _, it := range r.items {
		if owner := it.annotation(RenderedBy); replaced[owner] && within(owner, it.path) {
			a.earlier[it.path] = it
			continue
		}
		a.taken[strings.ToLower(it.path)] = it
		a.items = append(a.items, r.asSent(it))
	}
	return a
}

// addTo appends this run's output to a reply.
func (r *run) addTo(a *addition, resources []*resource.Resource) {
	owner, newFiles := r.owner(), map[string]*yaml.Node{}
	for i, name := range FileNames(resources) {
		res, file := resources[i], path.Join(owner, name)
		r.checkOutputFile(res, file, owner, a.taken)
		raw := stableOutput(annotateAsOutput(res.Root(), owner, file), res.AsRead, a.earlier[file])
		if a.earlier[file] == nil {
			newFiles[file] = raw
		}
		// The output folder of another Overlay of this step may lie inside this one.
		a.items, a.taken[strings.ToLower(file)] = append(a.items, raw), newItem(raw, file, 0)
	}
	r.checkSelected(newFiles,
		fmt.Sprintf("add the selector `annotations: {%s: %s}` to the step, and exclude none of its output", RenderedBy, owner))
	r.checkPruned(owner, newFiles)
}

// checkOutputFile reports a file that must not be written, or that will hold a Secret's values.
func (r *run) checkOutputFile(res *resource.Resource, file, owner string, taken map[string]*item) {
	if it := conflictingItem(taken, file); it != nil {
		r.log.Add(report.Errorf(report.OutputConflict, it.place(), "%s would be written to %s, over an item that %s does not own", res, file, owner).
			About(res.Ref(), "").Suggestf("move or delete that file, or set output to another folder"))
	} else if r.overwritesHiddenFile(file) {
		r.log.Add(report.Errorf(report.OutputConflict, report.InFile(file), "%s would be written over this file", res).
			About(res.Ref(), "").Suggestf("move or delete the file, or set output to another folder"))
	}
	if (res.Generated || res.Absorbed) && res.ID().Kind == "Secret" {
		r.log.Add(report.Warnf(report.SecretRendered, res.Entry, "the generated %s is written to %s with its values", res, file).
			About(res.Ref(), "").
			Suggestf("have git ignore that file and then list this code under ignore, " +
				"or supply the Secret in another way"))
	}
}

// conflictingItem returns the item that occupies a file's path, or the path of a folder above it.
func conflictingItem(taken map[string]*item, file string) *item {
	for name := strings.ToLower(file); name != "."; name = path.Dir(name) {
		if it := taken[name]; it != nil {
			return it
		}
	}
	return nil
}

func annotateAsOutput(doc *node.Node, owner, file string) *node.Node {
	// Adding comes first, so that the annotations map is never empty and keeps its place in the metadata.
	doc = resource.Annotate(withoutHostAnnotations(doc, false), RenderedBy, owner, report.Place{})
	return withPath(resource.Unannotate(doc, append(inplace.RecordKeys(doc), UpstreamIdentifier)...), file)
}

// withPath tells the host to write a document to a file of its own.
func withPath(doc *node.Node, file string) *node.Node {
	for _, annotation := range [][2]string{{legacyIndex, "0"}, {LegacyPath, file}, {fn.IndexAnnotation, "0"}, {fn.PathAnnotation, file}} {
		doc = resource.Annotate(doc, annotation[0], annotation[1], report.Place{})
	}
	return doc
}

// WithoutOutputMarks returns a resource without the annotations that add mode sets or drops.
func WithoutOutputMarks(doc *node.Node) *node.Node {
	return resource.Unannotate(withoutHostAnnotations(doc, false),
		append(inplace.RecordKeys(doc), RenderedBy, UpstreamIdentifier)...)
}

// FileNames gives each resource a file of its own in the output folder. A hash suffix is left
// out, so that changed data shows as a changed file.
func FileNames(resources []*resource.Resource) []string {
	return fileNames(collect.Map(resources, func(res *resource.Resource) resource.ID {
		id := res.ID()
		id.Name = res.Unhashed()
		return id
	}))
}

func fileNames(ids []resource.ID) []string {
	stem := func(id resource.ID, group string) string {
		kind := strings.TrimSuffix(id.Kind+"."+group, ".")
		name := safeFileName(kind + "_" + id.Name)
		if namespace := id.Namespace; namespace != "" {
			name = safeFileName(namespace) + "/" + name
		}
		return strings.ToLower(name)
	}
	claims := map[string]int{}
	for _, id := range ids {
		claims[stem(id, "")]++
	}
	names, uses := make([]string, len(ids)), map[string]int{}
	for i, id := range ids {
		name := stem(id, "")
		if claims[name] > 1 {
			name = stem(id, id.Group)
		}
		if uses[name]++; uses[name] > 1 {
			name += "+" + strconv.Itoa(uses[name]) // no stem has a plus sign
		}
		names[i] = name + ".yaml"
	}
	return names
}

// safeFileName turns text into one path element that every file system accepts, and that is never "..".
func safeFileName(text string) string {
	const longest = 200
	word := strings.Map(func(r rune) rune {
		if isPortable(r) {
			return r
		}
		return '-'
	}, text)
	if strings.HasPrefix(word, ".") {
		word = "_" + word
	}
	return word[:min(len(word), longest)]
}

// isPortable reports whether a character is one that POSIX allows in any file name.
func isPortable(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' || r == '-'
}

// asSent returns an item in the form in which the host takes it back unchanged.
func (r *run) asSent(it *item) *yaml.Node {
	raw := selfContained(it.raw)
	if r.tracks(it) {
		raw = withoutClosingComments(raw)
	}
	return raw
}
