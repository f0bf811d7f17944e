package save_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/save"
)

var _ = Describe("Files", func() {
	var dir string
	file := func(name string) save.File { return save.File{Path: filepath.Join(dir, name), Data: []byte("new")} }
	contents := func() map[string]string {
		entries, err := os.ReadDir(dir)
		Expect(err).NotTo(HaveOccurred())
		found := map[string]string{}
		for _, entry := range entries {
			data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			found[entry.Name()] = string(data)
		}
		return found
	}

	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		Expect(os.WriteFile(file("a").Path, []byte("old"), 0o600)).To(Succeed())
	})

	It("replaces and adds files, and keeps permissions", func(ctx context.Context) {
		Expect(save.Files(ctx, file("a"), file("b"))).To(Succeed())
		Expect(contents()).To(Equal(map[string]string{"a": "new", "b": "new"}))
		Expect(os.Stat(file("a").Path)).To(HaveField("Mode()", os.FileMode(0o600)))
	})

	It("replaces a link rather than the file behind it", func(ctx context.Context) {
		Expect(os.Symlink("a", file("link").Path)).To(Succeed())
		Expect(save.Files(ctx, file("link"))).To(Succeed())
		Expect(contents()).To(Equal(map[string]string{"a": "old", "link": "new"}))
	})

	It("keeps a file's owner", func(ctx context.Context) {
		if os.Chown(file("a").Path, 1234, 5678) != nil {
			Skip("only root can give a file away")
		}
		Expect(save.Files(ctx, file("a"))).To(Succeed())
		Expect(os.Stat(file("a").Path)).To(HaveField("Sys()", And(HaveField("Uid", uint32(1234)), HaveField("Gid", uint32(5678)))))
	})

	DescribeTable("as Output, overwrites a file that has a hard link",
		func(ctx context.Context, text string) {
			Expect(os.Link(file("a").Path, file("b").Path)).To(Succeed())
			Expect(save.Output(ctx, save.File{Path: file("a").Path, Data: []byte(text)})).To(Succeed())
			Expect(contents()).To(Equal(map[string]string{"a": text, "b": text}))
		},
		Entry(nil, ""), Entry(nil, "x"), Entry(nil, "a longer text"),
	)

	It("as Output, overwrites a file in a read-only folder", func(ctx context.Context) {
		if os.Geteuid() == 0 {
			Skip("no folder is read-only to root")
		}
		Expect(os.Chmod(dir, 0o555)).To(Succeed())
		DeferCleanup(os.Chmod, dir, os.FileMode(0o755))
		Expect(save.Output(ctx, file("a"), file("b"))).To(MatchError(os.ErrPermission))
		Expect(contents()).To(Equal(map[string]string{"a": "old"}))
		Expect(save.Output(ctx, file("a"))).To(Succeed())
		Expect(contents()).To(Equal(map[string]string{"a": "new"}))
	})

	It("changes nothing if a later file cannot be written", func(ctx context.Context) {
		Expect(os.Mkdir(file("b").Path, 0o755)).To(Succeed())
		Expect(save.Files(ctx, file("a"), file("b"))).To(MatchError("cannot write " + file("b").Path + ": it is a folder"))
		Expect(save.Files(ctx, file("a"), file("c/d"))).To(MatchError("cannot write " + file("c/d").Path + ": no such file or directory"))
		Expect(contents()).To(Equal(map[string]string{"a": "old", "b": ""}))
	})

	It("changes nothing once it is interrupted", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		interrupt()
		Expect(save.Files(ctx, file("a"), file("b"))).To(MatchError(context.Canceled))
		Expect(contents()).To(Equal(map[string]string{"a": "old"}))
	})
})
