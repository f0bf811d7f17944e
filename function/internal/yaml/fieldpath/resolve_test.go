package fieldpath_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func parse(text string) *node.Node {
	docs, err := node.Parse(&report.File{Text: []byte(text)})
	Expect(err).NotTo(HaveOccurred())
	return docs[0]
}

var _ = DescribeTable("Follow finds the second item's v in another version",
	func(list, otherList, want string) {
		root, other := parse("l: "+list), parse("l: "+otherList)
		trail, err := fieldpath.Resolve(root, "l[1].v")
		Expect(err).NotTo(HaveOccurred())
		got := "absent"
		if followed, found := fieldpath.Follow(trail, root, other); found {
			value, _ := followed.Find(other)
			got = value.Text()
		}
		Expect(got).To(Equal(want))
	},
	Entry("by its name", "[{name: a}, {name: b, v: 1}]", "[{name: b, v: 2}]", "2"),
	Entry("by its content", "[{v: 0}, {v: 1}]", "[{v: 1}]", "1"),
	Entry("by its place, once renamed", "[{name: a}, {name: b, v: 1}]", "[{name: a}, {name: c, v: 2}]", "2"),
	Entry("not before it was added", "[{name: a, v: 0}, {name: b, v: 1}]", "[{name: a, v: 0}]", "absent"),
	Entry("not where it lacks the field", "[{name: a}, {name: b, v: 1}]", "[{name: b}]", "absent"),
	Entry("not where the list is a map", "[{}, {v: 1}]", "{v: 1}", "absent"),
)

var _ = Describe("Resolve", func() {
	var root *node.Node
	BeforeEach(func() {
		root = parse(`
labels: {app: a, app.kubernetes.io/name: b, "x[0]": c}
containers:
- {name: web, args: [d, e]}
- {name: log.v2, image: f}
twins: [{name: same, n: g}, {name: same, n: h}]
`)
	})

	DescribeTable("finds a field, and spells a path that finds it again",
		func(path, text, lasting string) {
			for _, spelling := range []string{path, lasting} {
				trail, err := fieldpath.Resolve(root, spelling)
				Expect(err).NotTo(HaveOccurred())
				value, _ := trail.Find(root)
				Expect(value.Text()).To(Equal(text))
				Expect(fieldpath.Identified(trail, root).String()).To(BeEquivalentTo(lasting))
			}
		},
		Entry(nil, ".labels.app", "a", "labels.app"),
		Entry(nil, "labels.app.kubernetes.io/name", "b", "labels[app.kubernetes.io/name]"),
		Entry(nil, "labels.[app.kubernetes.io/name]", "b", "labels[app.kubernetes.io/name]"),
		Entry(nil, "labels.x[0]", "c", "labels[x[0]]"),
		Entry(nil, "containers.0.args.1", "e", "containers[name=web].args[1]"),
		Entry(nil, "containers.[name=log.v2].image", "f", "containers[name=log.v2].image"),
		Entry(nil, "containers[image=f].image", "f", "containers[name=log.v2].image"),
		Entry(nil, "twins[n=h].n", "h", "twins[1].n"),
	)

	DescribeTable("says how far a path leads",
		func(path, message string) {
			Expect(fieldpath.Resolve(root, path)).Error().To(MatchError(message))
		},
		Entry(nil, "labelz.app", `there is no "labelz"; did you mean labels?`),
		Entry(nil, "containers[name=wbe]", `there is no "name=wbe" in containers; did you mean name=web?`),
		Entry(nil, "containers[2]", `there is no "2" in containers; pick one of the list's items, as in containers[name=web]`),
		Entry(nil, "labels.app.more", `there is no "more" in labels.app`),
		Entry(nil, "labels[", `there is no "" in labels`),
		Entry(nil, "labels.", `there is no "" in labels`),
	)
})
