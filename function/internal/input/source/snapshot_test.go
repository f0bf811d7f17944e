package source_test

import (
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

// replay returns the root of a snapshot that has been stored and read back.
func replay(snapshot source.Snapshot, options settings) *source.Dir {
	GinkgoHelper()
	var stored source.Snapshot
	Expect(yaml.Unmarshal(must(yaml.Marshal(snapshot)), &stored)).To(Succeed())
	options.Carried = stored.Carried
	return folderOf(memfs.Of(stored.Files), options, stored.Root)
}

var _ = Describe("a snapshot", func() {
	var top string
	BeforeEach(func() {
		top = Tree{
			"team/repo/prod/kustomization.yaml": "prod",
			"team/repo/prod/logo.png":           "\x89PNG\x00",
			"team/repo/prod/unused.yaml":        "unused",
			"team/repo/prod/base":               "-> ../lib/v2",
			"team/repo/lib/v2/map.yaml":         "-> real.yaml",
			"team/repo/lib/v2/real.yaml":        "real",
			"team/repo/lib/common/note.txt":     "common",
			"far/away.txt":                      "away",
		}.Write()
	})

	It("holds what was read, under the root's own name", func() {
		loader, prod := open(source.Disk(filepath.Join(top, "team/repo/prod")), settings{}, ".")
		must(prod.Kustomization())
		must(prod.Exact("logo.png"))
		snapshot := loader.Snapshot(prod)
		Expect(snapshot).To(Equal(source.Snapshot{Root: "prod", Files: source.Files{
			Text:   map[string]string{"prod/kustomization.yaml": "prod"},
			Binary: map[string]string{"prod/logo.png": "iVBORwA="},
		}}))
		Expect(textOf(replay(snapshot, settings{}), "logo.png")).To(Equal("\x89PNG\x00"))
	})

	It("resolves links, and paths from a linked folder, as the disk did", func() {
		walk := func(prod *source.Dir) []string {
			must(prod.Kustomization())
			base := must(prod.Sub("base"))
			return []string{base.Base(), textOf(base, "map.yaml"), textOf(must(base.Sub("../common")), "note.txt")}
		}
		loader, prod := open(source.Disk(top), settings{}, "team/repo/prod")
		Expect(walk(prod)).To(Equal([]string{"v2", "real", "common"}))
		snapshot := loader.Snapshot(prod)
		Expect(snapshot.Links).To(Equal(map[string]string{"prod/base": "lib/v2", "lib/v2/map.yaml": "lib/v2/real.yaml"}))
		Expect(walk(replay(snapshot, settings{}))).To(Equal([]string{"v2", "real", "common"}))
	})

	It("makes room for a path that climbs above all the files and comes back", func() {
		const ref = "../../../team/repo/prod/kustomization.yaml"
		loader, prod := open(source.Disk(top), settings{}, "team/repo/prod")
		must(prod.Exact(ref))
		Expect(textOf(replay(loader.Snapshot(prod), settings{}), ref)).To(Equal("prod"))
	})

	It("follows absolute references without moving the other files", func() {
		unrestricted := settings{Unrestricted: true}
		far, near := filepath.Join(top, "far/away.txt"), filepath.Join(top, "team/repo/prod/unused.yaml")
		loader, prod := open(source.Disk(top), unrestricted, "team/repo/prod")
		must(prod.Exact(far))
		must(prod.Exact(near))
		snapshot := loader.Snapshot(prod)
		Expect(snapshot.Root).To(Equal("prod"))
		Expect(textOf(replay(snapshot, unrestricted), far)).To(Equal("away"))
		Expect(textOf(replay(snapshot, settings{}), near)).To(Equal("unused"))
	})

	It("names a stored file that is not base64", func() {
		dir := folderOf(memfs.Of(source.Files{Binary: map[string]string{"a.bin": "*"}}), settings{}, ".")
		Expect(failure(dir.Exact("a.bin"))).To(Equal("config-invalid: a.bin in binaryFiles is not base64: illegal base64 data at input byte 0"))
	})
})
