package host_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const (
	licence  = "# Copyright Example Ltd"
	lastWord = "# The end."
)

// layout writes a random file. Each key and list item has a name of its own, which its comments repeat.
type layout struct {
	*rand.Rand
	strings.Builder
	names int
	// comments holds the path of each comment's field. A list item's step is its name.
	comments map[string][]string
	// anchors are those of the maps that are complete.
	anchors    []string
	hasAliases bool
}

func newLayout(seed int) *layout {
	l := &layout{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), comments: map[string][]string{}}
	l.WriteString(licence + "\n\napiVersion: example.com/v1\nkind: Thing\nmetadata:\n  name: thing\nspec:\n")
	l.fields("  ", nil, 3)
	l.WriteString("\n" + lastWord + "\n")
	return l
}

func (l *layout) pick(choices ...string) string { return choices[l.IntN(len(choices))] }

func (l *layout) name() string {
	l.names++
	return fmt.Sprintf("k%02d", l.names)
}

// comment returns, at odds of one in three, a comment between two texts.
func (l *layout) comment(before, kind, after string, path []string) string {
	if l.IntN(3) > 0 {
		return ""
	}
	text := "# " + kind + " " + path[len(path)-1]
	l.comments[text] = path
	return before + text + after
}

func (l *layout) fields(indent string, parent []string, count int) {
	for range count {
		name := l.name()
		path := append(slices.Clip(parent), name)
		l.WriteString(l.comment(indent, "above", "\n", path) + indent + name + ":")
		l.value(indent, path)
	}
}

func (l *layout) value(indent string, path []string) {
	name := path[len(path)-1]
	line := func(text string) { l.WriteString(text + l.comment(" ", "beside", "", path) + "\n") }
	switch choice := l.IntN(4 + 6*min(1, max(0, 3-len(path)))); {
	case choice == 0 && len(l.anchors) > 0:
		l.hasAliases = true
		line(" *" + l.pick(l.anchors...))
	case choice < 3:
		line(l.pick(" x", " 'x'", ` "x"`, " 1", " '1'", " true", " {}", " []", " {a: b}", " [a, b]"))
	case choice == 3:
		line(l.pick(" |", " |-", " >"))
		l.WriteString(indent + "  one\n" + indent + "  two\n")
	case choice == 4:
		l.WriteString(" &" + name + "\n")
		l.fields(indent+"  ", path, 1+l.IntN(2))
		l.anchors = append(l.anchors, name)
	case choice < 7:
		if line(""); len(l.anchors) > 0 && l.IntN(2) == 0 {
			l.hasAliases = true
			l.WriteString(indent + "  <<: *" + l.pick(l.anchors...) + "\n")
		}
		l.fields(indent+"  ", path, 1+l.IntN(2))
	default:
		line("")
		l.items(indent, path)
	}
}

func (l *layout) items(indent string, parent []string) {
	forms := []string{"%s", "{name: %s, value: x}", "name: %s"}
	form := l.pick(forms...)
	for range 1 + l.IntN(3) {
		name := l.name()
		path := append(slices.Clip(parent), name)
		l.WriteString(l.comment(indent, "above", "\n", path) + indent + "- " + fmt.Sprintf(form, name))
		if l.WriteString(l.comment(" ", "beside", "", path) + "\n"); form == forms[2] {
			l.fields(indent+"  ", path, l.IntN(2))
		}
	}
}

// patches returns up to one patch for each field of a spec.
func (l *layout) patches(spec *node.Node) string {
	var patches []string
	for _, key := range spec.Keys()[l.IntN(2):] {
		patches = append(patches, "{target: {kind: Thing}, patch: '"+l.patch(spec.Get(key), "/spec/"+key)+"'}")
	}
	return "patches: [" + strings.Join(patches, ", ") + "]"
}

func (l *layout) patch(at *node.Node, pointer string) string {
	operation := func(op, path, rest string) string { return fmt.Sprintf(`[{"op": %q, "path": %q%s}]`, op, path, rest) }
	value := l.pick(`"new"`, `"2"`, "2", `"a\nb"`, "{}", "[]", `{"new": "x"}`, `["new"]`)
	choice, index := l.IntN(6), l.IntN(max(1, at.Len()))
	switch item := pointer + "/" + strconv.Itoa(index); {
	case at.Kind() == node.Map && at.Len() > 0 && choice < 4:
		return l.patch(at.Get(at.Keys()[index]), pointer+"/"+at.Keys()[index])
	case at.Kind() == node.Map && choice == 4:
		return operation("add", pointer+"/added", `, "value": `+value)
	case at.Kind() == node.List && at.Len() > 0 && choice < 2 && at.Items()[index].Len() > 1:
		last := at.Items()[index].Keys()[1]
		return l.patch(at.Items()[index].Get(last), item+"/"+last)
	case at.Kind() == node.List && at.Len() > 0 && choice < 2:
		return operation("remove", item, "")
	case at.Kind() == node.List && at.Len() > 0 && choice == 2:
		return operation("move", pointer+"/0", fmt.Sprintf(`, "from": %q`, item))
	case at.Kind() == node.List && choice < 5:
		if at.Len() > 0 && at.Items()[0].Kind() == node.Map {
			return operation("add", item, `, "value": {"name": "new"}`)
		}
		return operation("add", item, `, "value": "new"`)
	case l.IntN(3) == 0:
		return operation("remove", pointer, "")
	case strings.ContainsAny(pointer[len(pointer)-1:], "02468") && !strings.Contains(pointer, "/0/"):
		// A merge patch that empties the value, or gives it another of its kind.
		value = cmp.Or(map[node.Kind]string{node.Map: `{"$patch": "replace"}`, node.List: "[]"}[at.Kind()], `"new"`)
		keys := strings.Split(pointer, "/")[1:]
		if !slices.ContainsFunc(keys, func(key string) bool { return len(key) == 1 }) {
			return `{"kind": "Thing", "metadata": {"name": "thing"}, "` + strings.Join(keys, `": {"`) + `": ` +
				value + strings.Repeat("}", len(keys))
		}
	}
	sameKind := map[node.Kind]string{
		node.Map:  l.pick("{}", `{"new": "x"}`),
		node.List: l.pick("[]", `["new"]`),
	}[at.Kind()]
	if sameKind == "" {
		sameKind = l.pick(`"new"`, `"2"`, "2", `"a\nb"`)
	}
	return operation("replace", pointer, `, "value": `+sameKind)
}

// throughHost passes a file through the function with the code that kpt uses, and returns the last file of the reply.
func throughHost(text, mode, spec string) string {
	GinkgoHelper()
	items, err := (&kio.ByteReader{
		Reader: strings.NewReader(text), PreserveSeqIndent: true,
		SetAnnotations: map[string]string{fn.PathAnnotation: "thing.yaml"},
	}).Read()
	Expect(err).NotTo(HaveOccurred())
	filter := runtimeutil.FunctionFilter{
		GlobalScope: true,
		FunctionConfig: kyaml.MustParse(fmt.Sprintf("apiVersion: laminate.dev/v1alpha1\nkind: Overlay\n"+
			"metadata: {name: site}\nspec: {mode: %s, kustomization: {%s}}\n", mode, spec)),
		Run: func(in io.Reader, out io.Writer) error {
			list, _ := io.ReadAll(in)
			reply := run(string(list), host.Options{})
			Expect(reply.Results.Errors()).To(BeEmpty())
			return reply.Write(out)
		},
	}
	items, err = filter.Filter(items)
	Expect(err).NotTo(HaveOccurred())
	var out strings.Builder
	writer := kio.ByteWriter{Writer: &out, ClearAnnotations: []string{fn.PathAnnotation, host.LegacyPath}}
	Expect(writer.Write(items[len(items)-1:])).To(Succeed())
	return out.String()
}

func specIn(text string) *node.Node {
	GinkgoHelper()
	docs, err := node.Parse(&report.File{Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred(), text)
	return docs[0].Get("spec")
}

func valueOf(text string) string { return string(node.Append(nil, specIn(text))) }

// remains reports whether a value has a path of keys and names of items.
func remains(value *node.Node, path []string) bool {
	if len(path) == 0 || value == nil {
		return value != nil
	}
	for _, item := range value.Items() {
		if item.Text() == path[0] || item.Get("name").Text() == path[0] {
			return remains(item, path[1:])
		}
	}
	return remains(value.Get(path[0]), path[1:])
}

// expectComments checks that each field that remains has its comments, and that no other has them.
func (l *layout) expectComments(text string) {
	GinkgoHelper()
	spec, lines := specIn(text), strings.Split(text, "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "laminate.dev/") })
	for _, comment := range slices.Sorted(maps.Keys(l.comments)) {
		path, count := l.comments[comment], 0
		owner := path[len(path)-1]
		if !remains(spec, path) {
			owner += "|new" // a new item may take the place of an old one
		}
		for i, line := range lines {
			if !strings.Contains(line, comment) {
				continue
			}
			count++
			near := strings.Join(lines[max(0, i-1):min(i+2, len(lines))], "\n")
			Expect(strings.ReplaceAll(near, comment, "")).To(MatchRegexp(owner), "%s has moved in\n%s", comment, text)
		}
		if remains(spec, path) {
			Expect(count == 1 || count > 1 && l.hasAliases).
				To(BeTrue(), "%s is there %d times in\n%s", comment, count, text)
		}
	}
}

// emptiedAboveAnchor matches the one layout for which a host cannot be made to keep a file's header.
var emptiedAboveAnchor = regexp.MustCompile(`(\{\}|\[\]) # beside(?s:.*): &`)

var _ = DescribeTable("a random file with random patches, through a host", func(mode string) {
	for seed := range 200 {
		l := newLayout(seed)
		spec := l.patches(specIn(l.String()))
		By(l.String() + spec)
		text := throughHost(l.String(), mode, spec)
		meant := throughHost(l.String(), "replace, deleteSources: true", spec)
		Expect(valueOf(text)).To(Equal(valueOf(meant)))
		l.expectComments(text)
		if mode == "edit" && !emptiedAboveAnchor.MatchString(text) {
			Expect(text).To(And(HavePrefix(licence), HaveSuffix(lastWord+"\n")))
		}
	}
},
	Entry("says what was meant and keeps its comments in mode edit", "edit"),
	Entry("and in mode add", "add"),
)

// rendered returns a file after a render of a package on disk, whose one edit step has the spec.
func rendered(top, text, spec string) string {
	GinkgoHelper()
	p := kptPackage{top: top, onDisk: true, files: map[string]string{
		"Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: shop}\n" +
			"pipeline: {mutators: [{exec: laminate, configPath: site.yaml}]}\n",
		"site.yaml": "apiVersion: laminate.dev/v1alpha1\nkind: Overlay\nmetadata: {name: site}\n" +
			"spec: {mode: edit, kustomization: {" + spec + "}}\n",
		"thing.yaml": text,
	}}
	Expect(p.render()).To(Succeed())
	return p.files["thing.yaml"]
}

var _ = It("a random file with random patches is steady, and comes back without them", func() {
	top := GinkgoT().TempDir()
	for seed := range 100 {
		l := newLayout(seed)
		text, spec := l.String(), l.patches(specIn(l.String()))
		if seed%4 > 0 {
			text = strings.Replace(strings.TrimSuffix(text, "\n"+lastWord+"\n"), "\n\n", "\n", 1)
		}
		By(text + spec)
		edited := rendered(top, text, spec)
		Expect(rendered(top, edited, spec)).To(BeComparableTo(edited))
		undone, untouched := rendered(top, edited, ""), rendered(top, text, "")
		Expect(rendered(top, undone, "")).To(BeComparableTo(undone))
		Expect(valueOf(undone)).To(Equal(valueOf(untouched)))
		Expect(strings.Count(undone, lastWord)).To(Equal(strings.Count(text, lastWord)))
		// A record holds no anchor, and a host takes a closing comment for one of the last field.
		if !strings.Contains(text, "&") && !strings.Contains(text, lastWord) {
			Expect(undone).To(BeComparableTo(untouched))
		}
	}
})

// An & above the items makes the function parse a list as a whole, and print every item anew.
const inPieces, asWhole = "kind: ResourceList # a", "kind: ResourceList # &"

var _ = Describe("a long list of random items", func() {
	// list has items with comment lines and items without, and a patch for each.
	list := func(kindLine string) string {
		var items, patches strings.Builder
		commentLines := regexp.MustCompile(`(?m)^ *#.*\n\n?|^\n`)
		for seed := range 300 {
			l := newLayout(seed)
			name := fmt.Sprint("thing", seed)
			text := strings.Replace(l.String(), "name: thing", "name: "+name, 1)
			if seed%3 > 0 {
				text = commentLines.ReplaceAllString(text, "")
			}
			raw := kyaml.MustParse(text).YNode()
			Expect(host.Encode(&items, &kyaml.Node{Kind: kyaml.SequenceNode, Content: []*kyaml.Node{raw}})).
				To(Succeed())
			spec := specIn(text)
			if key := spec.Keys()[0]; seed%5 > 0 {
				fmt.Fprintf(&patches, "{target: {name: %s}, patch: '%s'}, ", name, l.patch(spec.Get(key), "/spec/"+key))
			}
		}
		return kindLine + "\nitems:\n" + items.String() +
			"functionConfig: {apiVersion: laminate.dev/v1alpha1, kind: Overlay, " +
			"metadata: {name: site}, spec: {mode: edit, kustomization: {patches: [" + patches.String() + "]}}}\n"
	}
	It("is read in pieces as it is read whole", func() {
		pieces, err := host.Read(strings.NewReader(list(inPieces)))
		Expect(err).NotTo(HaveOccurred())
		whole, err := host.Read(strings.NewReader(list(asWhole)))
		Expect(err).NotTo(HaveOccurred())
		Expect(reflect.DeepEqual(pieces.Items, whole.Items) && reflect.DeepEqual(pieces.Config, whole.Config)).
			To(BeTrue())
	})

	It("is copied as it would be printed", func() {
		reply := run(list(inPieces), host.Options{})
		Expect(reply.Results.Errors()).To(BeEmpty())
		Expect(written(reply)).To(BeComparableTo(answer(list(asWhole))))
	})
})

// FuzzCopiedText checks that a reply says the same whether its items are copied or printed.
func FuzzCopiedText(f *testing.F) {
	f.Add("- kind: A\n  metadata:\n    name: a # why\n    labels:\n      ? b\n      : c\n" +
		"  text: |+\n    x\n- {kind: B, metadata: {name: b}}\n")
	f.Add("-\n  kind: A\n  metadata: &m\n    name: 'a\n- b'\n\n# c\n- kind: B\n  metadata: *m\n")
	f.Fuzz(func(t *testing.T, items string) {
		said := func(kindLine string) string {
			list, err := host.Read(strings.NewReader(kindLine + "\nitems:\n" + items +
				"\nfunctionConfig: {kind: ConfigMap, data: {mode: edit, namespace: n, labels.b: d}}\n"))
			if err != nil {
				return "refused"
			}
			var out strings.Builder
			NewWithT(t).Expect(host.Run(t.Context(), list, host.Options{}).Write(&out)).To(Succeed())
			docs, err := node.Parse(&report.File{Text: []byte(out.String())})
			if err != nil {
				return "no resources"
			}
			return string(node.AppendJSON(nil, docs[0]))
		}
		items = strings.TrimSuffix(items, "\n")
		NewWithT(t).Expect(said(inPieces)).To(Equal(said(asWhole)))
	})
}
