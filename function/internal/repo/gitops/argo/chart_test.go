package argo

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func TestArgo(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "argo")
}

var _ = DescribeTable("the remote chart of a source",
	func(source string, expected helmchart.Remote) {
		docs, err := node.Parse(&report.File{Text: []byte(source)})
		Expect(err).NotTo(HaveOccurred())
		Expect(remoteChart(docs[0])).To(Equal(expected))
	},
	Entry("is in a registry if the URL has no scheme", `{repoURL: example.com/charts, chart: web, targetRevision: 1.x}`,
		helmchart.Remote{URL: "oci://example.com/charts", Name: "web", Version: "1.x"}),
	Entry("needs no TLS on this machine", `{repoURL: "localhost:5000/charts", chart: web}`,
		helmchart.Remote{URL: "oci://localhost:5000/charts", Name: "web", PlainHTTP: true}),
	Entry("is the chart's layer of an artifact",
		`{repoURL: "oci://example.com/web", path: ., targetRevision: "sha256:0"}`,
		helmchart.Remote{URL: "oci://example.com/web", Digest: "sha256:0", MediaType: helmchart.MediaType}),
	Entry("is no folder of an artifact", `{repoURL: "oci://example.com/all", path: web}`, helmchart.Remote{}),
	Entry("is no folder in git", `{repoURL: "https://example.com/deploy", path: .}`, helmchart.Remote{}),
)
