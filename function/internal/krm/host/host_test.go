package host_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// What each host is answered is pinned by the cases named function-* under testdata/cli.
func TestHost(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "host")
}

// fromKpt is a list as `kpt fn eval` sends it.
const fromKpt = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- # The café's settings.
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    annotations:
      internal.config.kubernetes.io/path: 'my settings.yaml'
      internal.config.kubernetes.io/id: '1'
      internal.config.kubernetes.io/seqindent: 'compact'
  data:
    motd: |
      Grüße
      und mehr
functionConfig:
  apiVersion: v1
  kind: ConfigMap
  data: {namePrefix: prod-}
`

func run(input string, options host.Options) *host.Reply {
	GinkgoHelper()
	list, err := host.Read(strings.NewReader(input))
	Expect(err).NotTo(HaveOccurred())
	return host.Run(context.Background(), list, options)
}

func written(reply *host.Reply) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(reply.Write(&out)).To(Succeed())
	return out.String()
}

func answer(input string) string { return written(run(input, host.Options{})) }

func haveCode(code report.Code) OmegaMatcher { return HaveField("Code", code) }

func packed(files source.Files) string {
	var list strings.Builder
	Expect(host.Pack(context.Background(), &list, source.Snapshot{Root: ".", Files: files}, option.Options{}, nil)).To(Succeed())
	return list.String()
}

var _ = Describe("a ResourceList as people save it", func() {
	DescribeTable("gives the same answer", func(save func(string) string) {
		Expect(answer(fromKpt)).To(ContainSubstring("name: prod-settings"))
		Expect(answer(save(fromKpt))).To(Equal(answer(fromKpt)))
	},
		Entry("with a byte order mark", func(s string) string { return "\ufeff" + s }),
		Entry("with CRLF", func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }),
		Entry("with no final newline", strings.TrimSpace),
		Entry("between empty documents", func(s string) string { return "---\n# saved\n---\n" + s + "---\n" }),
		Entry("in UTF-16 with CRLF", func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return encoded
		}),
	)

	It("gives the same values in JSON", func() {
		asJSON, err := kubeyaml.YAMLToJSON([]byte(fromKpt))
		Expect(err).NotTo(HaveOccurred())
		Expect(answer(string(asJSON))).To(MatchYAML(answer(fromKpt)))
	})
})

var _ = Describe("nothing is lost", func() {
	succeeds := func(input string) bool {
		list, err := host.Read(strings.NewReader(input))
		if err != nil {
			return false
		}
		return !host.Run(context.Background(), list, host.Options{}).Results.Failed()
	}

	It("if a host's list is cut short anywhere", func() {
		for end := range len(fromKpt) - 1 {
			Expect(succeeds(fromKpt[:end])).To(BeFalse(), fromKpt[:end])
		}
	})

	It("if a list is cut short after the key items", func() {
		const list = "kind: ResourceList\nfunctionConfig: {kind: ConfigMap, data: {namePrefix: a-}}\nitems:"
		Expect(succeeds(list + " []\n")).To(BeTrue())
		Expect(succeeds(list + "\n")).To(BeFalse())
	})

	It("if a packed list is cut short anywhere", func() {
		list := packed(source.Files{Text: map[string]string{"kustomization.yaml": "configMapGenerator: [{name: a}]\n"}})
		for end := range len(list) + 1 {
			Expect(succeeds(list[:end])).To(Equal(end >= len(list)-1), list[:end])
		}
	})

	It("if reading fails after a whole list", func() {
		_, err := host.Read(io.MultiReader(strings.NewReader(fromKpt), iotest.ErrReader(errors.New("broken"))))
		Expect(err).To(MatchError("<stdin>: the ResourceList cannot be read: broken"))
	})

	It("if the reader goes away", func() {
		reader, writer := io.Pipe()
		Expect(reader.Close()).To(Succeed())
		Expect(run(fromKpt, host.Options{}).Write(writer)).To(MatchError(io.ErrClosedPipe))
	})

	It("if laminate panics", func() {
		list, err := host.Read(strings.NewReader(fromKpt))
		Expect(err).NotTo(HaveOccurred())
		list.Config.Content = append(list.Config.Content, nil, nil) // no parser makes this
		reply := host.Run(context.Background(), list, host.Options{})
		Expect(reply.Results).To(ConsistOf(haveCode(report.InternalError)))
		Expect(reply.Items()).To(Equal(list.Items))
	})

	It("from a string in any style, however often it is written", func() {
		letters := rapid.SampledFrom([]rune("a \n\n\t#\u2028"))
		styles := rapid.SampledFrom([]yaml.Style{0, yaml.LiteralStyle, yaml.FoldedStyle, yaml.SingleQuotedStyle})
		for seed := range 3000 {
			text := rapid.StringOfN(letters, 0, 7, -1).Example(seed)
			item := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
				{Kind: yaml.ScalarNode, Value: "key"}, {Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: styles.Example(seed)},
			}}
			list, err := host.Read(strings.NewReader(written(host.Echo(&host.List{Items: []*yaml.Node{item, item}}))))
			Expect(err).NotTo(HaveOccurred(), "%q", text)
			Expect(list.Items).To(HaveEach(HaveField("Content", HaveExactElements(Not(BeNil()), HaveField("Value", text)))))
		}
	})

	It("from a packed file of any bytes", func() {
		content := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("a \n\r\t-\ufeff\u0085"))),
			rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
		for seed := range 300 {
			var files source.Files
			files.Add("a file", []byte(content.Example(seed)))
			list, err := host.Read(strings.NewReader(packed(files)))
			Expect(err).NotTo(HaveOccurred())
			doc, err := node.FromYAML(list.Config, nil)
			Expect(err).NotTo(HaveOccurred())
			decoded, problems := config.Decode(doc)
			Expect(problems).To(BeEmpty())
			Expect(decoded.Files).To(Equal(files))
		}
	})
})

var _ = Describe("a limit refuses", func() {
	It("endless input", func() {
		_, err := host.Read(zeros{})
		Expect(err).To(haveCode(report.LimitExceeded))
	})

	It("too many entries before they are parsed", func() {
		_, err := host.Read(strings.NewReader("[" + strings.Repeat("a,", node.MaxFileEntries)))
		Expect(err).To(haveCode(report.LimitExceeded))
	})

	It("aliases that are too many only in all the items together", func() {
		item := "- {a: &a [" + strings.Repeat("x,", 1000) + "], b: [" + strings.Repeat("*a ,", 400) + "]}\n"
		Expect(run("kind: ResourceList\nitems:\n"+strings.Repeat(item, 3), host.Options{}).Results).To(ConsistOf(haveCode(report.LimitExceeded)))
	})
})

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

var _ = Describe("the function's reach", func() {
	var outside, root string
	reading := func(file string, options host.Options) *host.Reply {
		return run(`{kind: ResourceList, functionConfig: {apiVersion: laminate.dev/v1alpha1, kind: Overlay, spec: {
			loadRestrictor: none, links: {linked: ../private}, kustomization: {configMapGenerator: [{name: a, files: ["key=`+file+`"]}]}}}}`, options)
	}

	BeforeEach(func() {
		outside = GinkgoT().TempDir()
		root = filepath.Join(outside, "root")
		Expect(os.Mkdir(root, 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(outside, "private"), []byte("hidden"), 0o644)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(root, "public"), []byte("shown"), 0o644)).To(Succeed())
		Expect(os.Symlink("../private", filepath.Join(root, "link"))).To(Succeed())
		Expect(os.Symlink("..", filepath.Join(root, "up"))).To(Succeed())
	})

	It("is no file without a root", func() {
		GinkgoT().Chdir(root)
		Expect(reading("public", host.Options{}).Results).To(ConsistOf(haveCode(report.FileMissing)))
		Expect(written(reading("public", host.Options{Root: "."}))).To(ContainSubstring("key: shown"))
	})

	It("ends at the root, whatever the config says", func() {
		private := filepath.Join(outside, "private")
		for _, file := range []string{"../private", "link", "up/private", "linked", private, strings.Repeat("../", 40) + private} {
			reply := reading(file, host.Options{Root: root})
			Expect(reply.Results).To(ConsistOf(Or(haveCode(report.FileMissing), haveCode(report.FileOutsideRoot))), file)
			Expect(written(reply)).NotTo(Or(ContainSubstring("hidden"), ContainSubstring(outside)), file)
		}
	})
})
