package buildtest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

const token = "PRETENDTOKEN"

// clone enters a repository that has the token in its settings, and in the folder ../private.
func clone(files Tree) Repository {
	repo := NewRepository(merged(base("app"), files))
	repo.Git("config", "test.token", token)
	merged(Chart("private/chart"), Tree{
		"private/kustomization.yaml": "configMapGenerator: [{name: other, literals: [token=" + token + "]}]",
		"private/token.yaml":         "token: " + token,
	}).WriteTo(filepath.Dir(repo.Dir))
	GinkgoT().Chdir(repo.Dir)
	return repo
}

// diffOf returns all that diff prints about a change.
func diffOf(change Tree, flags ...string) string {
	change.WriteTo(".")
	stdout, stderr, _ := laminate("", append([]string{"diff", "--ref", "HEAD", "--enable-helm"}, flags...)...)
	return stdout + stderr
}

func layer(format string, args ...any) Tree {
	return Tree{"kustomization.yaml": fmt.Sprintf(format, args...)}
}

func generatorOf(file string) Tree {
	return layer("configMapGenerator: [{name: x, files: [%q]}]", file)
}

var _ = Describe("the boundary of a repository", func() {
	var repo Repository
	BeforeEach(func() { repo = clone(nil) })
	const outside, gits = "leads out of the repository", "is one of git's own files"
	unrestricted := Tree{
		".laminate.yaml": "{apiVersion: laminate.dev/v1alpha1, kind: Project, spec: {loadRestrictor: none}}",
	}

	DescribeTable("holds against",
		func(change Tree, want string) {
			printed := diffOf(change, "--load-restrictor", "LoadRestrictionsNone")
			Expect(printed).To(And(ContainSubstring(want), Not(ContainSubstring(token))))
			Expect(failedCheck("--enable-helm")).To(And(ContainSubstring(want), Not(ContainSubstring(token))))
		},
		Entry("a base", layer("resources: [../private]"), outside),
		Entry("a symlink to a base", merged(layer("resources: [link]"), Tree{"link": "-> ../private"}), outside),
		Entry("a file", merged(generatorOf("../private/token.yaml"), unrestricted), outside),
		Entry("a glob", generatorOf("../*/token.yaml"), "matches no file"),
		Entry("a chart", layer("{helmGlobals: {chartHome: ../private}, helmCharts: [{name: chart}]}"), outside),
		Entry("a values file", layer("helmCharts: [{name: app, valuesFile: ../private/token.yaml}]"), outside),
		Entry("a symlink in a chart",
			merged(layer("helmCharts: [{name: app}]"), Chart("charts/app"),
				Tree{"charts/app/more": "-> ../../../private"}), outside),
		Entry("a chart's schema", merged(layer("helmCharts: [{name: app}]"), Chart("charts/app"),
			Tree{"charts/app/values.schema.json": `{"allOf": [{"$ref": "file:///private.json"}]}`}),
			"outside the repository"),
		Entry("a pull through a symlink",
			merged(layer("helmCharts: [{name: new, repo: unused}]"), Tree{"charts": "-> ../private"}), outside),
		Entry("a pull into .git",
			layer("{helmGlobals: {chartHome: .git}, helmCharts: [{name: new, repo: unused}]}"), gits),
		Entry("a pull that makes a .git", layer("helmCharts: [{name: .git, repo: unused}]"), gits),
		Entry("the project file", Tree{".laminate.yaml": "-> .git/config"}, gits),
		Entry(".git", generatorOf(".git/config"), gits),
		Entry(".git in another case", generatorOf(".GIT/config"), gits),
		Entry("a glob in .git", generatorOf(".g*/conf*"), "matches no file"),
	)

	It("holds when the folder that is named has become a symlink", func() {
		Tree{"apps": "-> ../private"}.WriteTo(".")
		Expect(failedCheck("apps")).To(ContainSubstring(outside))
	})

	It("is wider with --allow-path, and does not bind build", func() {
		Expect(diffOf(layer("resources: [../private]"), "--allow-path", "../private")).To(ContainSubstring(token))
		Expect(succeeding("", "build")).To(ContainSubstring(token))
	})

	It("lets a file:// repository in only with --allow-path", func() {
		other := NewRepository(base("."))
		Expect(diffOf(layer("resources: [%s]", other.URL()))).To(ContainSubstring("is a repository on this machine"))
		succeeding("", "check", "--allow-path", other.Dir)
		Expect(diffOf(layer("resources: [%s/app]", repo.URL()))).To(ContainSubstring("is a repository on this machine"))
	})

	It("is that of the repository which is named, and there is none without one", func() {
		layer("resources: [../private]").WriteTo(".")
		GinkgoT().Chdir("..")
		Expect(failedCheck("repo.git")).To(ContainSubstring(outside))
		Expect(os.RemoveAll("repo.git/.git")).To(Succeed())
		succeeding("", "check", "repo.git")
	})

	It("keeps git's files from every command, whatever their folder is called", func() {
		Tree{"link": "-> .git"}.WriteTo(".")
		repo.Git("clone", "--quiet", "--separate-git-dir=store", ".", "inner")
		for _, file := range []string{".git/config", "link/config", "store/config", "inner/.git"} {
			generatorOf(file).WriteTo(".")
			Expect(failing("build", "--load-restrictor", "LoadRestrictionsNone")).To(ContainSubstring(gits), file)
		}
	})

	It("keeps .git from a chart at the top", func() {
		Need("helm")
		merged(Chart("."), layer("{helmGlobals: {chartHome: ..}, helmCharts: [{name: repo.git}]}"), Tree{
			"templates/map.yaml": ConfigMap("x") +
				`data: {files: {{ print (.Files.Get ".git/config") (.Files.Get "large.yaml") | quote }}}`,
		}).WriteTo(".")
		Expect(succeeding("", "build", "--enable-helm")).
			To(And(ContainSubstring("size: large"), Not(ContainSubstring(token))))
	})
})

var _ = Describe("a host that is not public", func() {
	var (
		service, host string
		contacts      atomic.Int32
	)
	const refused = "is new with this change"
	serve := func(handler http.Handler) {
		contacts.Store(0)
		service = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			contacts.Add(1)
			handler.ServeHTTP(w, r)
		}))
		host = strings.TrimPrefix(service, "http://")
	}
	// redirector leads to the service, and has a flag that allows itself alone.
	redirector := func() (url, flag string) {
		url = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, service+r.URL.RequestURI(), http.StatusFound)
		}))
		return url, "--allow-host=" + strings.TrimPrefix(url, "http://")
	}
	expectRefusal := func(change Tree, flags ...string) {
		GinkgoHelper()
		Expect(diffOf(change, flags...)).To(ContainSubstring(refused))
		Expect(contacts.Load()).To(BeZero())
	}
	BeforeEach(func() { serve(http.FileServer(http.Dir(Tree{"token": token}.Write()))) })

	DescribeTable("is not contacted",
		func(kustomization string) {
			clone(nil)
			expectRefusal(layer(kustomization, strings.TrimPrefix(host, "127.0.0.1:")))
			Expect(failedCheck("--since", "HEAD", "--enable-helm")).To(ContainSubstring(refused))
		},
		Entry("for a file", "resources: ['http://127.0.0.1:%s/a.yaml']"),
		Entry("by a name", "resources: ['http://localhost:%s/a.yaml']"),
		Entry("by git over HTTP", "resources: ['http://127.0.0.1:%s/team/repo.git']"),
		Entry("by git over HTTPS", "resources: ['https://localhost:%s/team/repo.git']"),
		Entry("by git over ssh", "resources: ['ssh://git@127.0.0.1:%s/team/repo.git']"),
		Entry("for a chart", "helmCharts: [{name: app, repo: 'http://127.0.0.1:%s'}]"),
		Entry("for an OCI chart", "helmCharts: [{name: app, repo: 'oci://127.0.0.1:%s'}]"),
	)

	It("is not contacted after a redirect", func() {
		url, flag := redirector()
		clone(nil)
		expectRefusal(generatorOf(url+"/token"), flag)
		expectRefusal(layer("resources: [%s/team/repo.git]", url), flag)
		expectRefusal(layer("helmCharts: [{name: app, repo: %q}]", url), flag)
		Expect(diffOf(generatorOf(url+"/token"), flag, "--allow-host", host)).To(ContainSubstring(token))
	})

	DescribeTable("is not contacted for a submodule's submodule",
		func(scheme string) {
			withSubmodule := func(url, commit string) Repository {
				repo := NewRepository(merged(base("."),
					Tree{".gitmodules": "[submodule \"s\"]\npath = s\nurl = " + url}))
				repo.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+",s")
				repo.Git("commit", "--quiet", "--message=submodule")
				return repo
			}
			inner := withSubmodule(scheme+host+"/team/repo.git", strings.Repeat("1", 40))
			innerURL := Serve(inner.Handler())
			outerURL := Serve(withSubmodule(innerURL+"/team/repo.git", inner.Git("rev-parse", "HEAD")).Handler())
			clone(nil)
			expectRefusal(layer("resources: [%s/team/repo.git]", outerURL),
				"--allow-host", strings.TrimPrefix(innerURL, "http://"),
				"--allow-host", strings.TrimPrefix(outerURL, "http://"))
		},
		Entry(nil, "http://"), Entry(nil, "git://"), Entry(nil, "ssh://"),
	)

	It("is not contacted for what a chart's index or a packed schema names", func() {
		Need("helm")
		dir := merged(Chart("app"), Tree{"app/values.schema.json": `{"$ref": "` + service + `/token"}`}).Write()
		Run(dir, "helm", "package", "app")
		Run(dir, "helm", "repo", "index", ".", "--url", service)
		url := Serve(http.FileServer(http.Dir(dir)))
		clone(nil)
		expectRefusal(layer("helmCharts: [{name: app, repo: %q}]", url),
			"--allow-host", strings.TrimPrefix(url, "http://"))
		packed, err := os.ReadFile(filepath.Join(dir, "app-1.2.3.tgz"))
		Expect(err).NotTo(HaveOccurred())
		expectRefusal(merged(layer("helmCharts: [{name: app}]"), Chart("charts/app"),
			Tree{"charts/app/charts/a.tgz": string(packed)}))
	})

	It("is contacted if a kustomization of the commit names it, but not for other text there", func() {
		repo := clone(Tree{"README.md": service, "app/settings.env": "url=" + service})
		expectRefusal(generatorOf(service + "/token"))
		repo.Commit(Tree{
			"kustomization.yaml":     "resources: []",
			"old/kustomization.yaml": "resources: [" + service + "/a.yaml]",
		})
		Expect(diffOf(generatorOf(service + "/token"))).To(ContainSubstring(token))
	})

	DescribeTable("is contacted if the commit fetches from it", func(name, text string) {
		clone(Tree{name: fmt.Sprintf(text, host)})
		Expect(diffOf(generatorOf(service + "/token"))).To(ContainSubstring(token))
	},
		Entry("by a Flux source", "old/source.yaml",
			"{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, spec: {url: 'oci://%s/web'}}"),
		Entry("by an Application", "old/app.yaml",
			"{apiVersion: argoproj.io/v1alpha1, kind: Application, "+
				"spec: {sources: [{repoURL: '%s/charts', chart: web}]}}"),
		Entry("by a chart's dependency", "old/Chart.yaml", "dependencies: [{name: db, repository: 'http://%s'}]"),
	)

	It("is not contacted for being the cluster of an Application", func() {
		clone(Tree{"old/app.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, " +
			"spec: {destination: {server: '" + service + "'}}}"})
		expectRefusal(generatorOf(service + "/token"))
	})

	It("is contacted if it is a remote of the clone", func() {
		serve(NewRepository(base(".")).Handler())
		clone(nil).Git("remote", "add", "origin", service+"/team/other.git")
		Expect(diffOf(layer("resources: [%s/team/repo.git]", service))).To(ContainSubstring("Deployment web"))
	})

	It("serves a chart if a flag allows it", func() {
		url := ServeChart()
		clone(nil)
		change := layer("helmCharts: [{name: app, releaseName: x, version: ^1.0, repo: %q}]", url)
		Expect(diffOf(change, "--allow-host", "127.0.0.1")).To(ContainSubstring("ConfigMap x-app"))
	})

	It("is contacted where no commit is compared", func() {
		clone(generatorOf(service + "/token"))
		succeeding("", "check")
	})
})

func failedCheck(args ...string) string {
	GinkgoHelper()
	stdout, stderr, exit := laminate("", append([]string{"check"}, args...)...)
	Expect(exit).To(Equal(1), stdout+stderr)
	return stdout + stderr
}
