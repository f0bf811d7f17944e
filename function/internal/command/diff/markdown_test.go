package diff_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/command/diff"
)

var _ = DescribeTable("markdown fits a comment", func(overlays, lines, lineLength int, notice string) {
	var changes diff.Changes
	for i := range overlays {
		data := strings.Repeat(strings.Repeat("é", lineLength)+`\n`, lines)
		added := build(fmt.Sprintf(`{%s, metadata: {name: c%d}, data: {text: "%s"}}`, configMap, i, data))
		name := fmt.Sprintf("o%d", i)
		changes = append(changes, diff.Overlay{Before: name, After: name, Resources: diff.Compare(nil, added, 0)})
	}
	var out strings.Builder
	Expect(changes.WriteMarkdown(&out, nil)).To(Succeed())
	text := out.String()
	Expect(len(text)).To(BeNumerically("<=", 64_000))
	Expect(strings.ToValidUTF8(text, "")).To(Equal(text))
	Expect(text).To(HavePrefix("### %d overlay", overlays))
	Expect(strings.Count(text, "<details>")).To(And(Equal(strings.Count(text, "</details>")), Equal(strings.Count(text, "```")/2)))
	Expect(text[strings.LastIndex(text, "</details>"):]).To(MatchRegexp(notice))
},
	Entry("whole", 3, 500, 10, `^</details>\n$`),
	Entry("with a long resource shortened", 1, 5000, 30, "comment:.. 1 resource shortened\\."),
	Entry("with a long line shortened", 1, 1, 100_000, "comment:.. 1 resource shortened\\."),
	Entry("with every overlay, before any is left out", 100, 100, 10, "comment:.. 100 resources shortened\\."),
	Entry("with overlays left out", 500, 2, 10, `comment:.. \d+ resources left out, \d+ sections left out\.`),
)
