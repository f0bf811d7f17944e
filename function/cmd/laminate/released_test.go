package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gstruct"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

// Each folder of testdata/released holds what one release wrote. UPDATE=1 does not touch them.
var _ = Describe("what was stored with release", func() {
	releases, _ := filepath.Glob(top + "/testdata/released/*/codes.txt")
	It("is there to test", func() { Expect(releases).NotTo(BeEmpty()) })
	for _, codes := range releases {
		folder := filepath.Dir(codes)
		Describe(filepath.Base(folder), func() { describeRelease(folder) })
	}
})

func describeRelease(folder string) {
	stored := func(name string) string {
		data, err := os.ReadFile(filepath.Join(folder, name))
		Expect(err).NotTo(HaveOccurred())
		return string(data)
	}
	copyOf := func(name string) *shell { return shellInCopyOf(filepath.Join(folder, name)) }
	expectAsStored := func(sh *shell, name, part string) {
		GinkgoHelper()
		original, err := filepath.Abs(filepath.Join(folder, name, part))
		Expect(err).NotTo(HaveOccurred())
		sh.succeed("diff -ru " + host.ShellWord(original) + " " + part + " >&2")
	}

	DescribeTable("an adopted package renders to the same files", func(name string) {
		sh := copyOf(name)
		renderAsKpt(sh.dir)
		expectAsStored(sh, name, ".")

		By("rendering from nothing, so that a function that only echoes its input fails")
		Expect(os.RemoveAll(filepath.Join(sh.dir, "rendered"))).To(Succeed())
		renderAsKpt(sh.dir)
		expectAsStored(sh, name, ".")
	}, Entry(nil, "adopted-exec"), Entry(nil, "adopted-image"), Entry(nil, "adopted-remote"))

	DescribeTable("an adopted package keeps its output when it is adopted again", func(name string) {
		sh := copyOf(name)
		if hasOneStep := strings.Contains(stored(name+"/Kptfile"), "overlays: .laminate"); hasOneStep {
			sh.succeed("laminate adopt . --check")
		}
		sh.succeed("laminate adopt . prod && laminate adopt . --check && rm -r rendered")
		renderAsKpt(sh.dir)
		expectAsStored(sh, name, "rendered")
		expectAsStored(sh, name, ".laminate")
	}, Entry(nil, "adopted-exec"), Entry(nil, "adopted-image"))

	It("a pack gives the same items", func() {
		items, _, _ := strings.Cut(copyOf("pack").succeed("laminate <list.yaml"), "\nresults:\n")
		Expect(strings.TrimSpace(items)).To(Equal(strings.TrimSpace(stored("pack/reply.yaml"))))
	})

	DescribeTable("JSON keeps every field and value, except for the wording", func(name, command string) {
		var old, current any
		Expect(json.Unmarshal([]byte(stored("json/"+name+".json")), &old)).To(Succeed())
		Expect(json.Unmarshal([]byte(copyOf("json/tree").succeed("laminate "+command+" --format json")), &current)).To(Succeed())
		Expect(current).To(extendJSON(old))
	},
		Entry(nil, "check", "check"),
		Entry(nil, "explain-resource", "explain prod Deployment/web"),
		Entry(nil, "explain-field", "explain prod Deployment/web spec.replicas"),
		Entry(nil, "diff", "diff test prod"),
	)

	It("each command keeps its flags", func() {
		sh, helpOf := newShell(), map[string]string{}
		for line := range strings.Lines(stored("flags.txt")) {
			command, flag, _ := strings.Cut(strings.TrimSpace(line), " -")
			if helpOf[command] == "" {
				helpOf[command] = sh.succeed(command + " --help")
			}
			Expect(helpOf[command]).To(MatchRegexp(`(?m)^ +(-., )?-%s[ \[]`, regexp.QuoteMeta(flag)), line)
		}
	})

	It("each result code is still known", func() {
		for code := range strings.FieldsSeq(stored("codes.txt")) {
			Expect(report.Codes()).To(ContainElement(report.Code(code)))
		}
	})
}

// succeed runs a command line that must exit 0, and returns its stdout.
func (s *shell) succeed(line string) string {
	GinkgoHelper()
	cmd := s.command(line)
	cmd.Stderr = GinkgoWriter
	stdout, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), line)
	return string(stdout)
}

// extendJSON matches a JSON value that has all that old has, and perhaps more keys and list items.
func extendJSON(old any) OmegaMatcher {
	switch old := old.(type) {
	case map[string]any:
		keys := gstruct.Keys{}
		for key, value := range old {
			if keys[key] = extendJSON(value); key == "message" || key == "suggestion" {
				keys[key] = BeAssignableToTypeOf("")
			}
		}
		return gstruct.MatchKeys(gstruct.IgnoreExtras, keys)
	case []any:
		items := make([]OmegaMatcher, len(old))
		for i, item := range old {
			items[i] = extendJSON(item)
		}
		return ContainElements(items)
	case nil:
		return BeNil()
	}
	return Equal(old)
}
