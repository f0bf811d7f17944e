package buildtest_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

const (
	diskSchema = `{"type": "object", "properties": {"size": {"type": "integer"}}}`
	diskCRD    = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Disk, plural: disks}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: ` + diskSchema + `}}]
`
	wrongSize = "size is a string, but must be an integer"
)

var disks = Tree{
	"disks/kustomization.yaml": "resources: [all.yaml]",
	"disks/all.yaml": `{apiVersion: example.com/v1, kind: Disk, metadata: {name: a}, size: one}
---
{apiVersion: example.com/v1, kind: Disk, metadata: {name: b}, size: 1}
---
{apiVersion: example.com/v1, kind: Tape, metadata: {name: c}}
`,
}

func projectWith(crds string) Tree {
	return Tree{".laminate.yaml": "{apiVersion: laminate.dev/v1alpha1, kind: Project, spec: {crds: ['" + crds + "']}}"}
}

func checked(flags ...string) string {
	stdout, stderr, _ := laminate("", append([]string{"check"}, flags...)...)
	return stdout + stderr
}

var _ = Describe("a catalogue at a URL", func() {
	var (
		url    string
		mu     sync.Mutex
		asked  []string
		answer func(http.ResponseWriter)
	)
	answerWith := func(status int, body string) {
		mu.Lock()
		defer mu.Unlock()
		asked, answer = nil, func(w http.ResponseWriter) {
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		}
	}
	requests := func() []string {
		mu.Lock()
		defer mu.Unlock()
		return asked
	}
	BeforeEach(func() {
		answerWith(http.StatusOK, diskSchema)
		url = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if asked = append(asked, r.URL.RequestURI()); strings.Contains(r.URL.Path, "/disk") {
				answer(w)
			} else {
				http.NotFound(w, r)
			}
		})) + "/main"
		clone(nil)
		disks.WriteTo(".")
	})

	DescribeTable("is asked once for each kind in use",
		func(suffix, query string) {
			output := checked("--crds", url+suffix)
			Expect(output).To(And(ContainSubstring(wrongSize), ContainSubstring("1 resource not validated")))
			Expect(requests()).
				To(ConsistOf("/main/example.com/disk_v1.json"+query, "/main/example.com/tape_v1.json"+query))
		},
		Entry("plain", "", ""),
		Entry("with a query", "/?ref=main", "?ref=main"),
		Entry("as kubeconform takes it", "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json", ""),
	)

	It("is not asked for a kind that a build defines, or that would lead elsewhere", func() {
		Tree{
			"operator/kustomization.yaml": "resources: [crd.yaml, odd.yaml]",
			"operator/crd.yaml":           diskCRD,
			"operator/odd.yaml":           "{apiVersion: ../v1, kind: ../Disk, metadata: {name: a}}",
		}.WriteTo(".")
		Expect(checked("--crds", url)).To(ContainSubstring(wrongSize))
		Expect(requests()).To(ConsistOf("/main/example.com/tape_v1.json"))
	})

	It("serves --offline from a private cache, which also knows what the server lacks", func() {
		offline := checked("--crds", url, "--offline")
		Expect(offline).To(And(ContainSubstring("not in the cache"), Not(ContainSubstring(wrongSize))))
		online := checked("--crds", url)
		Expect(checked("--crds", url, "--offline")).To(Equal(online))
		Expect(requests()).To(HaveLen(2))

		cache, err := os.UserCacheDir()
		Expect(err).NotTo(HaveOccurred())
		entries := filepath.Join(cache, "laminate", "entries")
		Expect(filepath.Walk(entries, func(name string, info fs.FileInfo, err error) error {
			Expect(info.Mode().Perm()&0o077).To(BeZero(), name)
			return err
		})).To(Succeed())
	})

	It("follows the server when a schema changes", func() {
		checked("--crds", url)
		answerWith(http.StatusOK, strings.Replace(diskSchema, "integer", "string", 1))
		Expect(checked("--crds", url)).To(ContainSubstring("size is an integer, but must be a string"))
	})

	DescribeTable("is an error when it fails, unless the cache can stand in",
		func(status int, body string) {
			answerWith(status, body)
			Expect(checked("--crds", url)).To(ContainSubstring("error[remote-failed]: schemas cannot be downloaded"))
			Expect(checked("--crds", url, "--since", "HEAD")).To(ContainSubstring("error[remote-failed]"))
			answerWith(http.StatusOK, diskSchema)
			checked("--crds", url)
			answerWith(status, body)
			Expect(checked("--crds", url)).
				To(And(ContainSubstring("warning[remote-failed]"), ContainSubstring(wrongSize)))
		},
		Entry("with an error", http.StatusInternalServerError, ""),
		Entry("with a login page", http.StatusOK, "<html>Sign in</html>"),
		Entry("with half a file", http.StatusOK, diskSchema[:20]),
	)

	It("shows no credentials", func() {
		private := strings.Replace(url, "://", "://me:"+token+"@", 1) + "?key=" + token
		Expect(checked("--crds", private)).To(And(ContainSubstring(wrongSize), Not(ContainSubstring(token))))
		answerWith(http.StatusForbidden, "")
		Expect(checked("--crds", private)).To(And(ContainSubstring("403"), Not(ContainSubstring(token))))
	})

	It("may be one file of CRDs", func() {
		answerWith(http.StatusOK, diskCRD)
		Expect(checked("--crds", url+"/disks.yaml")).To(ContainSubstring(wrongSize))
		Expect(checked("--crds", url+"/disks.yaml", "--offline")).To(ContainSubstring(wrongSize))
		Expect(checked("--crds", url+"/tapes.yaml")).To(ContainSubstring("the server does not have"))
	})

	It("is on a private host only if a flag or the commit names that", func() {
		projectWith(url).WriteTo(".")
		Expect(checked("--since", "HEAD")).To(ContainSubstring("has no public address, and is new with this change"))
		Expect(requests()).To(BeEmpty())
		Expect(checked("--since", "HEAD", "--crds", url)).To(ContainSubstring(wrongSize))
		Expect(checked("--since", "HEAD", "--allow-host", "127.0.0.1")).To(ContainSubstring(wrongSize))
		Expect(os.RemoveAll("disks")).To(Succeed())
		Repository{Dir: "."}.Commit(nil)
		disks.WriteTo(".")
		Expect(checked("--since", "HEAD")).To(ContainSubstring(wrongSize))
	})
})

var _ = DescribeTable("a chart's crds folder counts, though it is not in the output",
	func(folder string) {
		Need("helm")
		enter(disks, Chart("operator/charts/app"), Tree{
			"operator/kustomization.yaml":               "helmCharts: [{name: app, releaseName: app}]",
			"operator/charts/app/charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}",
			"operator/charts/app/" + folder + "/d.yaml": diskCRD,
		})
		Expect(checked("--enable-helm")).To(ContainSubstring(wrongSize))
	},
	Entry("its own", "crds"),
	Entry("a subchart's", "charts/sub/crds"),
)
