package field_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/field"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

var _ = Describe("Find", func() {
	var root *node.Node
	BeforeEach(func() {
		docs, err := node.Parse(&report.File{Text: []byte(`
labels: {app: a, app.kubernetes.io/name: b, "x[0]": c}
containers:
- {name: web, args: [d, e]}
- {name: log.v2, image: f}
twins: [{name: same, n: g}, {name: same, n: h}]
`)})
		Expect(err).NotTo(HaveOccurred())
		root = docs[0]
	})

	DescribeTable("finds a field, and spells a path that finds it again",
		func(path, text, lasting string) {
			for _, spelling := range []string{path, lasting} {
				value, found, missing := field.Find(root, field.Path(spelling))
				Expect(missing).NotTo(HaveOccurred())
				Expect(value.Text()).To(Equal(text))
				Expect(found).To(BeEquivalentTo(lasting))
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
			_, _, missing := field.Find(root, field.Path(path))
			Expect(missing).To(MatchError(message))
		},
		Entry(nil, "labelz.app", `there is no "labelz"; did you mean labels?`),
		Entry(nil, "containers[name=wbe]", `there is no "name=wbe" in containers; did you mean name=web?`),
		Entry(nil, "containers[2]", `there is no "2" in containers`),
		Entry(nil, "labels.app.more", `there is no "more" in labels.app`),
		Entry(nil, "labels[", `there is no "" in labels`),
		Entry(nil, "labels.", `there is no "" in labels`),
	)
})
