package source_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func silent(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }

func answering(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

// guarded lets in only the user "me" with the password "s3cret".
func guarded(handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "me" || password != "s3cret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, request)
	}
}

func withLogin(url string) string { return strings.Replace(url, "://", "://me:s3cret@", 1) }

// counting makes the options count the fetches that start.
func counting(options *settings) *atomic.Int32 {
	var fetches atomic.Int32
	options.Network.Progress = func(_ string, done bool) {
		if !done {
			fetches.Add(1)
		}
	}
	return &fetches
}

func inParallel(jobs ...func()) {
	var group sync.WaitGroup
	for _, job := range jobs {
		group.Go(func() {
			defer GinkgoRecover()
			job()
		})
	}
	group.Wait()
}

var _ = Describe("a git repository", func() {
	var repo Repository
	BeforeEach(func() { repo = NewRepository(Tree{"base/version": "one", "prod/kustomization.yaml": "resources: []"}) })

	It("is read at a tag, a commit, a branch or its head", func() {
		repo.Git("tag", "v1")
		first := repo.Git("rev-parse", "HEAD")
		repo.Commit(Tree{"base/version": "two"})
		from := anywhere(online())
		for query, want := range map[string]string{"?ref=v1": "one", "?ref=" + first: "one", "?version=main": "two", "": "two"} {
			Expect(textOf(must(from.Sub(repo.URL()+"//base"+query)), "version")).To(Equal(want), query)
		}
	})

	It("is fetched once for all its folders, and removed at the end", func() {
		options := online()
		fetches := counting(&options)
		loader, prod := open(memfs.Of(source.Files{}), options, repo.URL()+"//prod?ref=main")
		Expect(must(prod.Sub(repo.URL() + "/base?ref=main&timeout=99"))).To(BeIdenticalTo(must(prod.Sub("../base"))))
		Expect(fetches.Load()).To(BeEquivalentTo(1))
		Expect(must(prod.Kustomization()).Source.Path).To(Equal(repo.URL() + "@main//prod/kustomization.yaml"))

		onDisk, _ := prod.OSPath()
		Expect(onDisk).To(BeADirectory())
		loader.Close()
		Expect(onDisk).NotTo(BeADirectory())
	})

	It("is fetched while another is", func() {
		var arrived sync.WaitGroup
		arrived.Add(2)
		from, handler := anywhere(online()), repo.Handler()
		fetch := func() {
			meet := sync.OnceFunc(func() { arrived.Done(); arrived.Wait() })
			url := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { meet(); handler.ServeHTTP(w, r) }))
			Expect(textOf(must(from.Sub(url+"/team/repo/base")), "version")).To(Equal("one"))
		}
		inParallel(fetch, fetch)
	})

	It("comes with its submodules, unless they are declined", func() {
		library := NewRepository(Tree{"note": "library"})
		repo.Git("submodule", "--quiet", "add", library.URL(), "base/lib")
		repo.Commit(nil)
		Expect(textOf(must(anywhere(online()).Sub(repo.URL()+"//base")), "lib/note")).To(Equal("library"))

		Expect(os.RemoveAll(library.Dir)).To(Succeed())
		Expect(textOf(must(anywhere(online()).Sub(repo.URL()+"//base?submodules=false")), "version")).To(Equal("one"))
		Expect(failure(anywhere(online()).Sub(repo.URL()))).To(And(
			HavePrefix("remote-failed: a submodule of "+repo.URL()+" cannot be fetched (git: "),
			HaveSuffix("add submodules=false to the URL's query"), Not(ContainSubstring("laminate-"))))
	})

	It("leaves alone the repository of a git hook that runs the build", func() {
		own := NewRepository(Tree{"mine": "mine"})
		before := own.Git("rev-parse", "HEAD")
		GinkgoT().Setenv("GIT_DIR", filepath.Join(own.Dir, ".git"))
		GinkgoT().Setenv("GIT_WORK_TREE", own.Dir)
		Expect(textOf(must(anywhere(online()).Sub(repo.URL())), "base/version")).To(Equal("one"))
		Expect(own.Git("rev-parse", "HEAD")).To(Equal(before))
	})

	It("takes its credentials from an askpass program", func() {
		askpass := Tree{"askpass": "#!/bin/sh\ncase $1 in Username*) echo me;; *) echo s3cret;; esac\n"}.Write()
		GinkgoT().Setenv("GIT_ASKPASS", filepath.Join(askpass, "askpass"))
		Expect(textOf(must(anywhere(online()).Sub(Serve(guarded(repo.Handler()))+"/team/repo.git")), "base/version")).To(Equal("one"))
	})

	It("keeps a layer inside, whatever the load restrictor", func() {
		secret := filepath.Join(Tree{"secret": "secret"}.Write(), "secret")
		repo.Commit(Tree{"base/file": "-> " + secret, "base/folder": "-> " + filepath.Dir(secret)})
		options := online()
		options.Unrestricted = true
		base := must(anywhere(options).Sub(repo.URL() + "//base"))
		for _, ref := range []string{"file", "folder/secret", secret, "../../../../../.." + secret, "../prod/kustomization.yaml"} {
			Expect(failure(base.Exact(ref))).To(And(HavePrefix("file-outside-root: "), HaveSuffix("whatever --load-restrictor says")), ref)
		}
		Expect(failure(base.Sub("../.."))).To(HavePrefix("file-outside-root: "))
		Expect(failure(base.Sub(repo.URL() + "//base/folder"))).To(HavePrefix("file-outside-root: base/folder leads out of the repository "))
		Expect(failure(must(base.Sub("..")).Exact(".git/config"))).To(HavePrefix("file-missing: "))

		served := must(anywhere(options).Sub(Serve(repo.Handler()) + "/team/repo.git"))
		Expect(failure(served.Sub(repo.URL()))).To(ContainSubstring("names a repository on this machine"))
	})

	Context("pinned to a commit", func() {
		var ref string
		var options settings
		BeforeEach(func() {
			ref = withLogin(Serve(guarded(repo.Handler()))) + "/team/repo.git//base?ref=" + repo.Git("rev-parse", "HEAD")
			options = online()
			options.Network.CacheDir = Tree{}.Write()
		})
		read := func() { Expect(textOf(must(anywhere(options).Sub(ref)), "version")).To(Equal("one")) }

		It("is cached whole by builds that race, and then works offline", func() {
			inParallel(read, read)
			Expect(os.ReadDir(filepath.Join(options.Network.CacheDir, "git"))).To(HaveLen(1))
			options.Network.Offline = true
			read()
		})

		It("clears the cache of old drafts, but not of one in use or of an old commit", func() {
			cache, yesterday := filepath.Join(options.Network.CacheDir, "git"), time.Now().Add(-24*time.Hour)
			Tree{".draft-1/file": "", ".draft-2/file": "", "commit/file": ""}.WriteTo(cache)
			for _, name := range []string{".draft-1", "commit"} {
				Expect(os.Chtimes(filepath.Join(cache, name), yesterday, yesterday)).To(Succeed())
			}
			read()
			Expect(os.ReadDir(cache)).To(ConsistOf(HaveField("Name()", ".draft-2"), HaveField("Name()", "commit"), HaveField("Name()", HavePrefix(repo.Git("rev-parse", "HEAD")))))
		})

		It("is refused offline until then", func() {
			options.Network.Offline = true
			Expect(failure(anywhere(options).Sub(ref))).
				To(HaveSuffix("needs the network, which --offline refuses => build once without --offline, which puts this commit in the cache"))
		})

		It("does without a cache that cannot be written", func() {
			options.Network.CacheDir = filepath.Join(Tree{"file": ""}.Write(), "file")
			read()
		})

		It("does not cache a branch, or a failure", func() {
			must(anywhere(options).Sub(repo.URL() + "?ref=main"))
			Expect(failure(anywhere(options).Sub(repo.URL() + "?ref=" + strings.Repeat("a", 40)))).To(ContainSubstring("has no ref"))
			Expect(os.ReadDir(filepath.Join(options.Network.CacheDir, "git"))).To(BeEmpty())
		})

		It("is carried without credentials, and only as far as it was read", func() {
			loader, base := open(memfs.Of(source.Files{}), options, ref)
			must(base.Exact("version"))
			snapshot := loader.Snapshot(base)
			Expect(snapshot.Remotes).To(HaveExactElements(HaveField("Text", Equal(map[string]string{"base/version": "one"}))))
			Expect(string(must(yaml.Marshal(snapshot)))).NotTo(ContainSubstring("s3cret"))

			carried := replay(snapshot, settings{})
			Expect(textOf(must(carried.Sub(ref)), "version")).To(Equal("one"))
			Expect(textOf(carried, "version")).To(Equal("one"))
			Expect(failure(carried.Sub("../prod"))).To(HaveSuffix("run `laminate pack` or `laminate adopt` on the tree, which carry it along"))
		})
	})

	Context("that cannot be had", func() {
		refusal := func(ref string) string { return entryFailure(anywhere(online()).Entry(ref)) }

		It("names a missing ref", func() {
			Expect(refusal(repo.URL() + "?ref=v9")).
				To(Equal("remote-failed: " + repo.URL() + ` has no ref "v9" => ref takes a branch, a tag or a full commit hash`))
		})

		It("suggests a folder", func() {
			Expect(refusal(repo.URL() + "//bse")).To(Equal("file-missing: " + repo.URL() + "//bse does not exist => did you mean base?"))
		})

		It("never makes an option of a ref", func() {
			Expect(refusal(repo.URL() + "?ref=--dry-run")).To(Equal(`spec-invalid: the ref "--dry-run" starts with a dash, as no branch, tag or commit does`))
		})

		It("quotes a server's error", func() {
			url := Serve(answering(http.StatusInternalServerError)) + "/team/repo.git"
			Expect(refusal(withLogin(url))).To(And(
				HavePrefix("remote-failed: "+url+" cannot be fetched (git: "), ContainSubstring("error: 500"), Not(ContainSubstring("s3cret"))))
		})

		It("does not ask for a password on the terminal", func() {
			url := Serve(guarded(repo.Handler())) + "/team/repo.git"
			Expect(refusal(url)).To(HavePrefix("remote-failed: " + url + " does not exist, or git has no access to it"))
		})

		It("times out", func() {
			url := Serve(http.HandlerFunc(silent)) + "/team/repo.git"
			Expect(refusal(url + "?timeout=200ms")).To(HavePrefix("remote-failed: fetching " + url + " timed out => "))
		})

		It("stops when the build is interrupted", func() {
			options := online()
			ctx, interrupt := context.WithCancel(context.Background())
			options.Context = ctx
			url := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { interrupt(); silent(w, r) }))
			Expect(failure(anywhere(options).Sub(url + "/team/repo.git"))).To(HaveSuffix("the build was interrupted"))
		})

		It("says that git is missing", func() {
			GinkgoT().Setenv("PATH", "")
			Expect(refusal(repo.URL())).To(HaveSuffix("needs git, which is not installed => put git on PATH"))
		})

		It("says how to bring it into the function", func() {
			Expect(failure(anywhere(settings{}).Sub(repo.URL()))).To(Equal("not-enabled: " + repo.URL() +
				" is remote, and the function never uses the network => run `laminate pack` or `laminate adopt` on the tree, which carry it along"))
		})
	})
})
