package source_test

import (
	"os"
	"path/filepath"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var _ = Describe("a local folder", func() {
	var (
		top    string
		loader *source.Loader
		app    *source.Dir
	)
	BeforeEach(func() {
		top = Tree{
			"app/kustomization.yaml":  "resources: []\n",
			"app/deploy/service.yaml": ConfigMap("a") + "---\n" + ConfigMap("b"),
			"app/broken.yaml":         "a: 1\nb: [\n",
			"app/crlf.txt":            "\ufeffone\r\ntwo",
			"app/inner.yaml":          "-> deploy/service.yaml",
			"app/outer.yaml":          "-> ../app-shared/map.yaml",
			"app/shared":              "-> ../app-shared",
			"app/dangling.yaml":       "-> nowhere",
			"app/loop.yaml":           "-> loop.yaml",
			"app-shared/map.yaml":     ConfigMap("shared"),
			"two/kustomization.yml":   "",
			"two/Kustomization":       "",
			"typo/kustomisation.yaml": "",
			"lent/kustomization.yaml": "-> ../app/kustomization.yaml",
		}.Write()
		loader, app = open(source.Disk(top), settings{}, "app")
	})

	It("tells a file from a folder", func() {
		file, dir, err := app.Entry("deploy/service.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(dir).To(BeNil())
		Expect(file.Documents).To(HaveLen(2))
		Expect(file.Source.Path).To(Equal("app/deploy/service.yaml"))

		file, dir, err = app.Entry("../two/")
		Expect(err).NotTo(HaveOccurred())
		Expect(file).To(BeNil())
		Expect(dir.Path()).To(Equal("two"))
	})

	It("is one Dir however it is reached", func() {
		Expect(must(app.Sub("shared"))).To(BeIdenticalTo(must(loader.Root(filepath.Join(top, "app-shared")))))
	})

	It("contains itself and what is below, but not a longer name", func() {
		deploy := must(app.Sub("deploy"))
		Expect([]bool{app.Contains(app), app.Contains(deploy), deploy.Contains(app), app.Contains(must(app.Sub("shared")))}).
			To(Equal([]bool{true, true, false, false}))
	})

	It("shows paths from the working directory", func() {
		dir := folderOf(source.Disk(filepath.Join(top, "two")), settings{}, filepath.Join(top, "app"))
		Expect(must(dir.Kustomization()).Source.Path).To(Equal("../app/kustomization.yaml"))
	})

	It("parses a file once, by whatever name and from any goroutine", func() {
		var group sync.WaitGroup
		for _, ref := range []string{"deploy/service.yaml", "./inner.yaml", "../app/inner.yaml", filepath.Join(top, "app/inner.yaml")} {
			group.Go(func() {
				defer GinkgoRecover()
				Expect(must(app.YAML(ref)).Documents).To(HaveLen(2))
			})
		}
		group.Wait()
		Expect(loader.FilesParsed()).To(Equal(1))
	})

	It("keeps a file's bytes for a generator, even if it was parsed too", func() {
		must(app.YAML("crlf.txt"))
		Expect(textOf(app, "crlf.txt")).To(Equal("\ufeffone\r\ntwo"))
	})

	It("returns a broken file with its error", func() {
		file, err := app.YAML("broken.yaml")
		Expect(Told(err)).To(HavePrefix("yaml-invalid: app/broken.yaml:2: "))
		Expect(file.Source.Path).To(Equal("app/broken.yaml"))
	})

	It("lists what was read, with the stricter use", func() {
		must(app.YAML("inner.yaml"))
		must(app.Exact("inner.yaml"))
		must(app.Kustomization())
		Expect(loader.Reads()).To(HaveExactElements(
			And(HaveField("Path", "app/deploy/service.yaml"), HaveField("Use", source.Exact), HaveField("Documents", HaveLen(2))),
			And(HaveField("OSPath", filepath.Join(top, "app/kustomization.yaml")), HaveField("Use", source.Parsed)),
		))
	})

	const outside = "file-outside-root: app-shared/map.yaml is outside app, the folder of the kustomization that names it => " +
		"move the file into that folder, or allow it with --load-restrictor LoadRestrictionsNone (in an Overlay, loadRestrictor: none)"

	It("reads a file outside only when unrestricted", func() {
		unrestricted := folderOf(source.Disk(top), settings{Unrestricted: true}, "app")
		for _, ref := range []string{"../app-shared/map.yaml", "outer.yaml", "shared/map.yaml", filepath.Join(top, "app-shared/map.yaml")} {
			Expect(entryFailure(app.Entry(ref))).To(Equal(outside))
			Expect(failure(app.Exact(ref))).To(Equal(outside))
			Expect(textOf(unrestricted, ref)).To(Equal(ConfigMap("shared")))
		}
	})

	It("never leaves a Folder", func() {
		dir := folderOf(source.Folder(filepath.Join(top, "app")), settings{Unrestricted: true}, ".")
		Expect(must(dir.YAML("inner.yaml")).Source.Path).To(Equal("deploy/service.yaml"))
		Expect(failure(dir.YAML("shared/map.yaml"))).To(Equal("file-outside-root: shared/map.yaml is reached by a symbolic link that leads out of the root"))
		Expect(failure(dir.YAML("../app-shared/map.yaml"))).To(HavePrefix("file-missing: "))
	})

	DescribeTable("explains a bad entry",
		func(ref, want string) { Expect(entryFailure(app.Entry(ref))).To(Equal(want)) },
		Entry(nil, "deploy/servise.yaml", "file-missing: app/deploy/servise.yaml does not exist => did you mean deploy/service.yaml?"),
		Entry(nil, "../ap-shared/mop.yaml", "file-missing: ap-shared/mop.yaml does not exist => did you mean ../app-shared/map.yaml?"),
		Entry(nil, "unheard-of", "file-missing: app/unheard-of does not exist"),
		Entry(nil, "dangling.yaml", "file-missing: app/dangling.yaml does not exist"),
		Entry(nil, "broken.yaml/below", "file-missing: app/broken.yaml/below does not exist"),
		Entry(nil, "loop.yaml", "file-unreadable: app/loop.yaml cannot be read: too many levels of symbolic links"),
		Entry(nil, "", "spec-invalid: the path is empty"),
		Entry(nil, "../two - ../typo", `spec-invalid: "../two - ../typo" is not a file, and a folder's path cannot have ".." inside a name => `+
			"if these are two entries of a list, indent them alike"),
		Entry(nil, "s3://key:secret@bucket/a.yaml", "file-missing: s3://bucket/a.yaml is not a URL that can be fetched here => "+
			"a file's URL starts with https:// or http://; a repository's may also start with ssh:// or file://"),
	)

	It("refuses a file for a folder, a folder for a file, and an absolute folder", func() {
		Expect(failure(loader.Root("app/kustomization.yaml"))).
			To(Equal("file-unreadable: app/kustomization.yaml is a file, where a folder is needed => name the folder that holds it"))
		Expect(failure(app.YAML("deploy"))).
			To(Equal("file-unreadable: app/deploy is a folder, where a file is needed => name each of its files"))
		Expect(failure(app.Sub(filepath.Join(top, "two")))).To(Equal("spec-invalid: a folder cannot be named by an absolute path => write ../two"))
	})

	DescribeTable("needs exactly one kustomization of its own",
		func(folder, want string) {
			Expect(failure(must(loader.Root(folder)).Kustomization())).To(HavePrefix(want))
		},
		Entry(nil, "two", "spec-invalid: two/Kustomization: two has more than one kustomization file: kustomization.yml, Kustomization => keep one of them"),
		Entry(nil, "typo", "file-missing: typo has no kustomization.yaml => rename kustomisation.yaml to kustomization.yaml"),
		Entry(nil, "lent", "file-outside-root: app/kustomization.yaml is outside lent"),
	)

	It("reads a named pipe once for every use", func() {
		Run(top, "mkfifo", "app/pipe.yaml")
		go func() { _ = os.WriteFile(filepath.Join(top, "app/pipe.yaml"), []byte(ConfigMap("a")), 0) }()
		Expect(must(app.YAML("pipe.yaml")).Documents).To(HaveLen(1))
		Expect(textOf(app, "pipe.yaml")).To(Equal(ConfigMap("a")))
	})

	It("gives up on a named pipe that has no writer", func() {
		Run(top, "mkfifo", "app/pipe.yaml")
		Expect(entryFailure(app.Entry("pipe.yaml"))).
			To(Equal("file-unreadable: app/pipe.yaml cannot be read: it is a named pipe, and no program has opened it for writing"))
	})

	It("refuses a named pipe in a Folder", func() {
		Run(top, "mkfifo", "app/pipe.yaml")
		Expect(failure(folderOf(source.Folder(top), settings{}, "app").YAML("pipe.yaml"))).
			To(Equal("file-unreadable: app/pipe.yaml cannot be read: it is not a regular file"))
	})

	It("refuses an oversized file without reading it", func() {
		Expect(os.Truncate(filepath.Join(top, "app/crlf.txt"), node.MaxInputSize+1)).To(Succeed())
		Expect(failure(app.Exact("crlf.txt"))).To(Equal("limit-exceeded: app/crlf.txt is larger than the limit of 256 MiB"))
	})
})
