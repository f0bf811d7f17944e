package source_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/source"
	. "github.com/laminate-fn/laminate/function/internal/source/sourcetest"
)

func TestSource(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "source")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func failure[T any](_ T, err error) string {
	GinkgoHelper()
	return Told(err)
}

func entryFailure(_ *source.File, _ *source.Dir, err error) string {
	GinkgoHelper()
	return Told(err)
}

// open returns a loader that is closed after the test, and one of its folders.
func open(files source.FS, options source.Options, root string) (*source.Loader, *source.Dir) {
	GinkgoHelper()
	loader := source.NewLoader(files, options)
	DeferCleanup(loader.Close)
	return loader, must(loader.Root(root))
}

func folderOf(files source.FS, options source.Options, root string) *source.Dir {
	GinkgoHelper()
	_, dir := open(files, options, root)
	return dir
}

func online() source.Options { return source.Options{Network: source.Network{Allowed: true}} }

// anywhere is a local folder to name remote things from.
func anywhere(options source.Options) *source.Dir {
	GinkgoHelper()
	return folderOf(source.Files{}.FS(), options, ".")
}

func textOf(dir *source.Dir, ref string) string {
	GinkgoHelper()
	return string(must(dir.Exact(ref)).Data)
}
