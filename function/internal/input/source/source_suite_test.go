package source_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helm"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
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

// settings describe a loader: that of the command line if Network is set, or else the function's.
type settings struct {
	Context      context.Context
	Unrestricted bool
	Network      *fetch.Network
	Helm         helm.Options
	Carried      source.Carried
}

// open returns a loader that is closed after the test, and one of its folders.
func open(files source.FS, options settings, root string) (*source.Loader, *source.Dir) {
	GinkgoHelper()
	loaderOptions := source.Options{Context: options.Context, Unrestricted: options.Unrestricted, Fetcher: fetch.Carried(options.Carried.Remotes)}
	inflater := &helm.Inflater{Options: options.Helm, Carried: options.Carried.Charts}
	if n := options.Network; n != nil {
		inflater.Network = &fetch.Network{Offline: n.Offline, CacheDir: n.CacheDir, Progress: n.Progress}
		loaderOptions.Fetcher = inflater.Network
	}
	loaderOptions.Inflater = inflater
	loader := source.NewLoader(files, loaderOptions)
	DeferCleanup(loader.Close)
	return loader, must(loader.Root(root))
}

func folderOf(files source.FS, options settings, root string) *source.Dir {
	GinkgoHelper()
	_, dir := open(files, options, root)
	return dir
}

func online() settings { return settings{Network: &fetch.Network{}} }

// anywhere is a local folder to name remote things from.
func anywhere(options settings) *source.Dir {
	GinkgoHelper()
	return folderOf(memfs.Of(source.Files{}), options, ".")
}

func textOf(dir *source.Dir, ref string) string {
	GinkgoHelper()
	return string(must(dir.Exact(ref)).Data)
}
