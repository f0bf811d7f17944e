package source_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/source/memfs"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func saying(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

var _ = Describe("a file on the web", func() {
	It("is downloaded once for every use", func() {
		options := online()
		fetches := counting(&options)
		from, url := anywhere(options), Serve(saying(ConfigMap("a")))+"/team/app/map.yaml"
		file, _, err := from.Entry(url)
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Documents).To(HaveLen(1))
		Expect(textOf(from, url)).To(Equal(ConfigMap("a")))
		Expect(fetches.Load()).To(BeEquivalentTo(1))
	})

	It("is told from a repository by the answer, where the URL could be either", func() {
		mux := http.NewServeMux()
		mux.Handle("/team/", NewRepository(Tree{"base/version": "one"}).Handler())
		mux.Handle("/team/repo/base", saying("<html>a page about it</html>"))
		mux.Handle("/api/files/raw", saying(ConfigMap("a")))
		url := Serve(mux)
		loader, from := open(memfs.Of(source.Files{}), online(), ".")

		_, dir, err := from.Entry(url + "/team/repo/base")
		Expect(err).NotTo(HaveOccurred())
		Expect(textOf(dir, "version")).To(Equal("one"))
		file, _, err := from.Entry(url + "/api/files/raw?ref=main")
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Documents).To(HaveLen(1))
		Expect(loader.Carried().Remotes).To(HaveExactElements(HaveField("Repo", url+"/team/repo"), HaveField("URL", url+"/api/files/raw?ref=main")))
	})

	It("is carried without credentials, apart from a namesake with another query", func() {
		echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Query().Get("v")) }
		url := withLogin(Serve(guarded(http.HandlerFunc(echo)))) + "/a.txt?token=s3cret&v="
		loader, from := open(memfs.Of(source.Files{}), online(), ".")
		Expect(must(from.Exact(url + "1")).Source.Path).NotTo(ContainSubstring("s3cret"))
		must(from.Exact(url + "2"))
		snapshot := loader.Snapshot(from)
		Expect(string(must(yaml.Marshal(snapshot)))).NotTo(ContainSubstring("s3cret"))

		carried := replay(snapshot, settings{})
		Expect([]string{textOf(carried, url+"1"), textOf(carried, url+"2")}).To(Equal([]string{"1", "2"}))
		Expect(failure(carried.Exact(url + "3"))).To(ContainSubstring("the function never uses the network"))
	})

	DescribeTable("is asked for again while the server is busy",
		func(status int, retryAfter string, refusals, wantRequests int) {
			var requests atomic.Int32
			url := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if int(requests.Add(1)) <= refusals {
					w.Header().Set("Retry-After", retryAfter)
					w.WriteHeader(status)
				}
				fmt.Fprint(w, "text")
			}))
			file, err := anywhere(online()).Exact(url + "/a.txt")
			Expect(requests.Load()).To(BeEquivalentTo(wantRequests))
			if wantRequests > refusals {
				Expect(must(file, err).Data).To(BeEquivalentTo("text"))
			} else {
				Expect(Told(err)).To(HaveSuffix("the server answered %d %s", status, http.StatusText(status)))
			}
		},
		Entry("after a delay of our own", 503, "", 1, 2),
		Entry("after the seconds that it names", 429, "0", 3, 4),
		Entry("after the date that it names", 503, "Mon, 02 Jan 2006 15:04:05 GMT", 2, 3),
		Entry("but only three times", 429, "0", 9, 4),
		Entry("but not past the timeout", 429, "28", 9, 1),
		Entry("nor after more seconds than a duration holds", 429, "99999999999999999999", 9, 1),
		Entry("nor at a date past the timeout", 503, "Fri, 01 Jan 2100 00:00:00 GMT", 9, 1),
		Entry("and not after another error", 500, "0", 9, 1),
	)

	It("is refused offline", func() {
		options := online()
		options.Network.Offline = true
		url := Serve(saying("")) + "/a.yaml"
		Expect(failure(anywhere(options).YAML(url))).To(HavePrefix("not-enabled: " + url + " needs the network, which --offline refuses"))
	})

	announcing := func(length string, then http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", length)
			fmt.Fprint(w, "kind: ")
			w.(http.Flusher).Flush()
			then(w, r)
		}
	}
	const timedOut = "remote-failed: downloading URL/a.yaml?timeout=50ms timed out => " +
		"check that the server can be reached, or allow it longer with timeout=2m in the URL's query"

	DescribeTable("fails clearly",
		func(handler http.HandlerFunc, path, want string) {
			Need("git")
			url := Serve(handler)
			got := entryFailure(anywhere(online()).Entry(withLogin(url) + path))
			Expect(strings.ReplaceAll(got, url, "URL")).To(HavePrefix(want))
		},
		Entry("when it is missing", answering(404), "/x/y/a.yaml", "remote-failed: URL/x/y/a.yaml cannot be downloaded: the server answered 404 Not Found"),
		Entry("on a server error, if it could be a repository too", answering(502), "/x/y",
			"remote-failed: URL/x/y cannot be downloaded: the server answered 502 Bad Gateway (nor is it a git repository"),
		Entry("when only part of it comes", answering(206), "/a.yaml",
			"remote-failed: URL/a.yaml cannot be downloaded: the server answered 206 Partial Content, which is only part of the file"),
		Entry("with no answer", http.HandlerFunc(silent), "/a.yaml?timeout=50ms", timedOut),
		Entry("when the answer stalls", announcing("100", silent), "/a.yaml?timeout=50ms", timedOut),
		Entry("when the answer is cut short", announcing("100", saying("")), "/a.yaml", "remote-failed: URL/a.yaml cannot be downloaded: unexpected EOF"),
		Entry("when it is too large", announcing("300000000", silent), "/a.yaml", "limit-exceeded: URL/a.yaml is larger than the limit of 256 MiB"),
		Entry("when it is not YAML", saying("a: [\n"), "/x/y", "yaml-invalid: URL/x/y:1: "),
	)
})
