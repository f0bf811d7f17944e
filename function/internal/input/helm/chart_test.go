package helm

import (
	"encoding/json"
	"io"
	"io/fs"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func packed(files chartFiles) []byte {
	archive, _ := files.pack() // it fails only for a name that tar cannot hold
	return archive
}

var _ = Describe("an archive", func() {
	It("is unpacked with its subcharts, but not with other archives", func() {
		db, files := packed(chartFiles{"Chart.yaml": []byte("name: db")}), chartFiles{}
		Expect(files.unpack(".", packed(chartFiles{"charts/db-1.tgz": db, "files/a.tgz": db}), newRoom())).To(Succeed())
		Expect(files.names()).To(Equal([]string{"charts/db-1/Chart.yaml", "files/a.tgz"}))
		Expect(files.subcharts()).To(Equal([]string{"db"}))
	})

	It("may not lead out of its folder", func() {
		Expect(chartFiles{}.unpack(".", packed(chartFiles{"../a": nil}), newRoom())).
			To(MatchError(ContainSubstring("lies outside")))
	})

	It("shares one limit with its subcharts", func() {
		archive := packed(chartFiles{"charts/db.tgz": packed(chartFiles{"a": make([]byte, 6000)})})
		Expect(chartFiles{}.unpack(".", archive, &io.LimitedReader{N: 12000})).To(MatchError(errTooLarge))
		Expect(chartFiles{}.unpack(".", archive, &io.LimitedReader{N: 24000})).To(Succeed())
	})

	It("may not be packed without end", func() {
		archive := packed(chartFiles{})
		for range maxPacking + 1 {
			archive = packed(chartFiles{"charts/a.tgz": archive})
		}
		Expect(chartFiles{}.unpack(".", archive, newRoom())).To(MatchError(ContainSubstring("deep")))
	})
})

var _ = DescribeTable("the relative references of a schema lead to the web",
	func(text string, expected bool) {
		var schema any
		Expect(json.Unmarshal([]byte(text), &schema)).To(Succeed())
		Expect(webBase(schema) != nil).To(Equal(expected))
	},
	Entry("under a URL as its $id",
		`{"$id": "https://a.example/s", "$schema": "http://json-schema.org/draft-07/schema"}`, true),
	Entry("not without one", `{"items": {"$id": "https://a.example/s"}}`, false),
	Entry("not under a relative one", `{"$id": "s.json"}`, false),
	Entry("not if a $ref may void it", `{"$id": "https://a.example/s", "$ref": "b.json"}`, false),
	Entry("not in a draft without $id",
		`{"$id": "https://a.example/s", "$schema": "http://json-schema.org/draft-04/schema"}`, false),
	Entry("not if a part has another base", `{"$id": "https://a.example/s", "items": {"$id": "file:///srv/"}}`, false),
)

// FuzzUnpack checks that no file of an archive gets a path outside the chart.
func FuzzUnpack(f *testing.F) {
	f.Add(packed(chartFiles{"Chart.yaml": []byte("name: a"), "charts/b.tgz": packed(chartFiles{"c": nil})}))
	f.Add(packed(chartFiles{`a\..\..\b`: nil}))
	f.Fuzz(func(t *testing.T, archive []byte) {
		files := chartFiles{}
		_ = files.unpack(".", archive, &io.LimitedReader{N: 1 << 20})
		_, _ = files.metadata(".")
		for name := range files {
			if !fs.ValidPath(name) {
				t.Errorf("%q is outside the chart", name)
			}
		}
	})
}
