package buildtest_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

var _ = Describe("a build with remote resources", func() {
	var repo Repository
	var fill func(string) string
	BeforeEach(func() {
		repo = NewRepository(merged(base("base"), Tree{
			"kustomization.yaml":      "resources: [top.yaml, base]\n",
			"top.yaml":                ConfigMap("top"),
			"prod/kustomization.yaml": "namePrefix: prod-\nresources: [../current]\n",
			"current":                 "-> base",
			"tls/kustomization.yaml":  "kind: Component\nsecretGenerator:\n- {name: tls, files: [key]}\n",
			"tls/key":                 "\xff\x00",
		}))
		repo.Git("tag", "v1")
		first := repo.Git("rev-parse", "HEAD")
		repo.Commit(Tree{"base/settings.env": "level=warn\n"})

		mux := http.NewServeMux()
		mux.Handle("/team/", repo.Handler())
		mux.Handle("/", http.FileServer(http.Dir(Tree{
			"web.yaml": deployment, "get/web": deployment, "motd": "hello\r\n",
			"patch.json": `[{"op": "add", "path": "/spec/replicas", "value": 3}]`,
		}.Write())))
		fill = strings.NewReplacer("REPO", repo.URL(), "SERVER", Serve(mux), "FIRST", first).Replace
	})

	DescribeTable("is kustomize's, also when packed",
		func(kustomization string) {
			enter(Tree{"app/kustomization.yaml": fill(kustomization)})
			agree("app")
		},
		Entry("from a file URL", "nameSuffix: -a\nresources: ['REPO//prod?ref=v1']"),
		Entry("at two refs", "resources: ['REPO/base', 'REPO//prod?ref=FIRST&timeout=60&submodules=false']"),
		Entry("over HTTP, with and without a marker", "resources: ['SERVER/team/repo/base', 'git::SERVER/team/repo.git//prod?version=v1']"),
		Entry("with a component", "resources: [REPO]\ncomponents: ['SERVER/team/repo/tls']"),
		Entry("with downloads for each use", `
resources: [SERVER/web.yaml]
configMapGenerator:
- {name: settings, files: ["SERVER/motd"]}
patches:
- {path: "SERVER/patch.json", target: {kind: Deployment}}`),
		Entry("with a download that could be a repository", "resources: [SERVER/get/web]"),
		Entry("with the origins of a folder", "buildMetadata: [originAnnotations, transformerAnnotations]\nresources: ['REPO//prod?ref=v1', SERVER/web.yaml]"),
		Entry("with the origins of a repository's top", "buildMetadata: [originAnnotations]\nresources: ['REPO?ref=v1']\ncomponents: [REPO//tls]"),
	)

	It("can start at a URL", func() {
		enter()
		agree(fill("REPO//prod?ref=v1"))
	})

	It("fetches all of a layer's remotes at once", func() {
		const count = 6
		var arrived sync.WaitGroup
		arrived.Add(count)
		url := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			arrived.Done()
			arrived.Wait()
			fmt.Fprint(w, ConfigMap(r.URL.Path[1:]))
		}))
		var entries []string
		for i := range count {
			entries = append(entries, fmt.Sprintf("- %s/m%d?timeout=10", url, i))
		}
		enter(Tree{"kustomization.yaml": "resources:\n" + strings.Join(entries, "\n")})
		Expect(strings.Count(succeeding("", "build"), "kind: ConfigMap")).To(Equal(count))
	})

	It("builds a pinned commit offline once it has been fetched", func() {
		enter(Tree{"kustomization.yaml": fill("resources: ['SERVER/team/repo/prod?ref=FIRST']")})
		Expect(failing("build", "--offline")).To(ContainSubstring("--offline refuses"))
		Expect(succeeding("", "build")).To(Equal(succeeding("", "build", "--offline")))
	})

	It("reports each failure at its line, without credentials", func() {
		login := strings.NewReplacer("http://", "http://me:s3cret@")
		enter(Tree{"kustomization.yaml": login.Replace(fill("resources:\n- SERVER/team/repo.git?ref=v9\n- SERVER/no.yaml?token=s3cret\n"))})
		Expect(failing("build")).To(And(
			ContainSubstring(`has no ref "v9"`), ContainSubstring("kustomization.yaml:2"),
			ContainSubstring("404 Not Found"), ContainSubstring("kustomization.yaml:3"), Not(ContainSubstring("s3cret"))))
	})

	It("names a cycle through a URL, without credentials", func() {
		url := strings.Replace(fill("SERVER/team/repo.git//loop"), "://", "://me:s3cret@", 1)
		repo.Commit(Tree{"loop/kustomization.yaml": "resources:\n- " + url})
		enter(Tree{"kustomization.yaml": "resources:\n- " + url})
		Expect(failing("build")).To(And(ContainSubstring("layer-cycle"), Not(ContainSubstring("s3cret"))))
	})
})
