package chartrepo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func TestChartRepo(t *testing.T) {
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	RegisterFailHandler(Fail)
	RunSpecs(t, "chartrepo")
}

const gzipMagic = "\x1f\x8b"

// server has the chart web as an HTTP repository, and as a registry. Each archive holds only its label.
type server struct {
	*httptest.Server
	files sync.Map
	mu    sync.Mutex
	asked []string
}

func serve(versions ...string) *server {
	s := &server{}
	s.Server = httptest.NewServer(s)
	DeferCleanup(s.Close)
	s.publish("", versions...)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.mu.Lock()
	s.asked = append(s.asked, request.URL.Path)
	s.mu.Unlock()
	text, found := s.files.Load(request.URL.Path)
	if !found {
		http.NotFound(w, request)
		return
	}
	w.Header().Set("Content-Type", oci.MediaTypeImageManifest)
	w.Header().Set("Docker-Content-Digest", digest.FromString(text.(string)).String())
	_, _ = fmt.Fprint(w, text)
}

// publish returns the digest of the last version's manifest.
func (s *server) publish(edition string, versions ...string) (last string) {
	index, tags := "apiVersion: v1\nentries:\n  web:\n", []string{}
	for _, version := range versions {
		archive, tag := gzipMagic+version+edition, strings.ReplaceAll(version, "+", "_")
		layer := oci.Descriptor{
			MediaType: helmchart.MediaType,
			Digest:    digest.FromString(archive),
			Size:      int64(len(archive)),
		}
		manifest, _ := json.Marshal(oci.Manifest{Layers: []oci.Descriptor{layer}})
		last, tags = digest.FromBytes(manifest).String(), append(tags, tag)
		index += fmt.Sprintf("  - {version: %s, digest: %q, urls: [%s.tgz]}\n",
			version, layer.Digest.Encoded(), version)
		s.files.Store("/"+version+".tgz", archive)
		s.files.Store("/v2/web/blobs/"+layer.Digest.String(), archive)
		s.files.Store("/v2/web/manifests/"+tag, string(manifest))
		s.files.Store("/v2/web/manifests/"+last, string(manifest))
	}
	listed, _ := json.Marshal(map[string][]string{"tags": tags})
	s.files.Store("/v2/web/tags/list", string(listed))
	s.files.Store("/index.yaml", index)
	return last
}

func (s *server) chart(scheme, version string) helmchart.Remote {
	return helmchart.Remote{
		URL:       scheme + "://" + s.Listener.Addr().String(),
		Name:      "web",
		Version:   version,
		PlainHTTP: true,
	}
}

// label returns what a new run gets for a chart, or its error.
func label(network *fetch.Network, remote helmchart.Remote) string {
	archive, err := new(Client).Fetch(context.Background(), network, remote)
	if err != nil {
		return Told(err)
	}
	return strings.TrimPrefix(string(archive.Data), gzipMagic)
}

var _ = DescribeTableSubtree("a repository", func(scheme string) {
	var cache string
	BeforeEach(func() { cache = GinkgoT().TempDir() })
	online := func() *fetch.Network { return &fetch.Network{CacheDir: cache} }
	offline := func() *fetch.Network { return &fetch.Network{CacheDir: cache, Offline: true} }

	DescribeTable("chooses a version", func(wanted, chosen string) {
		s := serve("1.2.0", "1.2.5+b7", "1.10.0", "1.9.0", "2.0.0", "2.1.0-rc.1", "3.1")
		Expect(label(online(), s.chart(scheme, wanted))).To(MatchRegexp(chosen))
	},
		Entry("exactly", "1.2.0", `^1\.2\.0$`),
		Entry("with build metadata", "~1.2.0", `^1\.2\.5\+b7$`),
		Entry("by number, not by text", "1.x", `^1\.10\.0$`),
		Entry("that is stable and whole, by default", "", `^2\.0\.0$`),
		Entry("that is a prerelease if the range names one", ">=2.0.0-0", `^2\.1\.0-rc\.1$`),
		Entry("or says that it has none", "1.0.7", `^remote-failed: the chart web from \S+ has no version 1\.0\.7`),
		Entry("or names its newest", "4.x", `has no version 4\.x => its newest version is 2\.0\.0$`),
		Entry("or refuses the range", "newest", `^spec-invalid: "newest" is not a version`),
	)

	It("is asked each thing once in a run, and for no archive that is cached", func() {
		s, client := serve("1.0.0"), &Client{}
		for _, version := range []string{"1.0.0", "1.x", "*"} {
			Expect(client.Fetch(context.Background(), online(), s.chart(scheme, version))).Error().NotTo(HaveOccurred())
		}
		Expect(s.asked).To(HaveLen(map[string]int{"http": 2, "oci": 3}[scheme]))
		s.asked = nil
		Expect(label(online(), s.chart(scheme, "1.0.0"))).To(Equal("1.0.0"))
		Expect(s.asked).To(ConsistOf(MatchRegexp(`index\.yaml|manifests`)))
	})

	It("gives a version that was published again", func() {
		s := serve("1.0.0")
		Expect(label(online(), s.chart(scheme, "1.0.0"))).To(Equal("1.0.0"))
		s.publish(" again", "1.0.0")
		Expect(label(online(), s.chart(scheme, "1.0.0"))).To(Equal("1.0.0 again"))
	})

	It("is not asked offline, where the last answers serve", func() {
		s := serve("1.0.0", "1.1.0")
		Expect(label(offline(), s.chart(scheme, "1.x"))).To(HavePrefix("not-enabled: the chart web from"))
		Expect(s.asked).To(BeEmpty())
		Expect(label(online(), s.chart(scheme, "1.x"))).To(Equal("1.1.0"))
		s.Close()
		Expect(label(offline(), s.chart(scheme, "1.x"))).To(Equal("1.1.0"))
		Expect(label(offline(), s.chart(scheme, "1.0.0"))).To(ContainSubstring("which --offline refuses"))
		Expect(label(online(), s.chart(scheme, "1.x"))).To(MatchRegexp(`^remote-failed: .* cannot be fetched: connect`))
	})

	It("follows the rule on hosts, though its chart is cached", func() {
		s, network := serve("1.0.0"), online()
		Expect(label(network, s.chart(scheme, "1.0.0"))).To(Equal("1.0.0"))
		s.asked, network.Hosts = nil, &hosts.Rule{}
		Expect(label(network, s.chart(scheme, "1.0.0"))).To(ContainSubstring("has no public address"))
		Expect(s.asked).To(BeEmpty())
		network.Hosts.Allowed = []hosts.Host{{Name: "127.0.0.1"}}
		Expect(label(network, s.chart(scheme, "1.0.0"))).To(Equal("1.0.0"))
	})

	It("may send a broken archive, which is not cached", func() {
		s := serve("1.0.0")
		s.files.Store("/1.0.0.tgz", "sign in")
		s.files.Store("/v2/web/blobs/"+digest.FromString(gzipMagic+"1.0.0").String(), "sign in")
		Expect(label(online(), s.chart(scheme, "1.0.0"))).To(HavePrefix("remote-failed"))
		s.publish("", "1.0.0")
		Expect(label(online(), s.chart(scheme, "1.0.0"))).To(Equal("1.0.0"))
	})
}, Entry("over HTTP", "http"), Entry("in a registry", "oci"))

var _ = It("takes an OCI artifact by its digest first, then by its tag", func() {
	s := serve()
	pinned := s.publish("", "2.0.0", "1.0.0")
	artifact := helmchart.Remote{URL: s.chart("oci", "").URL + "/web", Tag: "2.0.0", Version: "1.x", PlainHTTP: true}
	Expect(label(&fetch.Network{}, artifact)).To(Equal("2.0.0"))
	artifact.Digest = pinned
	Expect(new(Client).Fetch(context.Background(), &fetch.Network{}, artifact)).
		To(Equal(Archive{Data: []byte(gzipMagic + "1.0.0"), Digest: pinned}))
	artifact.MediaType = "text/plain"
	Expect(label(&fetch.Network{}, artifact)).To(HaveSuffix("has no layer of the type text/plain"))
})

var _ = It("suggests the chart that was meant, and shows no password", func() {
	s := serve("1.0.0")
	remote := helmchart.Remote{URL: "http://me:hunter22@" + s.Listener.Addr().String(), Name: "webb"}
	Expect(label(&fetch.Network{}, remote)).
		To(Equal("remote-failed: the chart webb from " + s.URL + " is not in that repository's index " +
			"=> did you mean web?"))
})

var _ = DescribeTable("logs in as helm would", func(scheme, variable, config string) {
	s := serve("1.0.0")
	guarded := Serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "me" || password != "hunter22" {
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		s.ServeHTTP(w, request)
	}))
	host := strings.TrimPrefix(guarded, "http://")
	remote := helmchart.Remote{URL: scheme + "://" + host, Name: "web", PlainHTTP: true}
	Expect(label(&fetch.Network{}, remote)).To(MatchRegexp("401|needs a login"))
	GinkgoT().Setenv(variable, Tree{"config": fmt.Sprintf(config, host)}.Write()+"/config")
	Expect(label(&fetch.Network{}, remote)).To(Equal("1.0.0"))
},
	Entry("over HTTP",
		"http", "HELM_REPOSITORY_CONFIG", `repositories: [{url: "http://%s/", username: me, password: hunter22}]`),
	Entry("to a registry", "oci", "HELM_REGISTRY_CONFIG", `{"auths": {%q: {"auth": "bWU6aHVudGVyMjI="}}}`),
)

// FuzzIndex checks that each entry that is kept can be downloaded.
func FuzzIndex(f *testing.F) {
	f.Add("apiVersion: v1\nentries:\n  web: [{version: 1.0.0, urls: [a.tgz]}, {version: 2}, null]\n")
	f.Add(`{"apiVersion": "v1", "entries": {"web": null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		charts, _ := parseIndex([]byte(text))
		for name, entries := range charts {
			for _, entry := range entries {
				if len(entry.URLs) == 0 {
					t.Errorf("a version of %q has no URL", name)
				}
			}
		}
	})
}
