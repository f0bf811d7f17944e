package flux

import (
	"errors"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

var someValues = map[string]string{"a": "one.two", "b": "${a}", "empty": ""}

var _ = Describe("expanding variables", func() {
	It("gives what Flux gives for the whole text, where all of them are known", func() {
		pieces := rapid.SampledFrom([]string{
			"$", "$$", "{", "}", "x", " ", "\n", "${a}", "${b}", "${c}", "${empty:=d}", "${c:-${a}}", "${a%%.*}", "${a:1:3}", "${a/one/1}", "${#a}", "${a^^}",
		})
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			text := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "")
			want, wantErr := envsubst.Eval(text, func(name string) (string, bool) { return someValues[name], true })
			got, _, err := variables{values: someValues}.expand(text, new(0.0))
			if (err != nil) != (wantErr != nil) || err == nil && got != want {
				t.Fatalf("%q gives %q, %v; Flux gives %q, %v", text, got, err, want, wantErr)
			}
		})
	})

	DescribeTable("keeps only what depends on the cluster",
		func(text, want string) {
			got, undefined, err := variables{values: someValues, incomplete: true}.expand(text, new(0.0))
			Expect(err).NotTo(HaveOccurred())
			Expect(undefined).To(BeEmpty())
			Expect(got).To(Equal(want))
		},
		Entry("an unknown variable", "${a}-${c}", "one.two-${c}"),
		Entry("one with a default", "${c:=${a}}", "${c:=${a}}"),
		Entry("a default that is not needed", "${a:=${c}}", "one.two"),
		Entry("a default that is", "${empty:=${c}}", "${empty:=${c}}"),
	)

	DescribeTable("knows the names of an encrypted Secret's keys",
		func(text, want string, wantUndefined ...string) {
			v := variables{values: someValues, hidden: map[string]bool{"word": true}}
			got, undefined, err := v.expand(text, new(0.0))
			Expect(err).NotTo(HaveOccurred())
			Expect(undefined).To(ConsistOf(wantUndefined))
			Expect(got).To(Equal(want))
		},
		Entry("one that it has", "${word:=x}", "${word:=x}"),
		Entry("one that it lacks", "${word}-${wrod}", "${word}-", "wrod"),
		Entry("with a default", "${wrod:=x}", "x"),
		Entry("with a default that it has", "${wrod:=${word}}", "${wrod:=${word}}"),
	)

	DescribeTable("refuses what would cost too much, before it is evaluated", func(text string, refused bool) {
		long := variables{values: map[string]string{"a": strings.Repeat("a", 100_000), "b": "b"}}
		_, _, err := long.expand(text, new(node.MaxInputSize-1e7))
		Expect(errors.Is(err, errTooLarge)).To(Equal(refused))
	},
		Entry("many uses", strings.Repeat("${a}", 101), true),
		Entry("fewer", strings.Repeat("${a}", 10), false),
		Entry("a value for each of its letters", "${a//a/${a}}", true),
		Entry("for a letter that it lacks", "${a//b/${a}}", false),
		Entry("for a computed letter", "${a//${c:=a}/${a}}", true),
		Entry("in a default that is not used", "${b:=${a//a/${a}}}", true),
		Entry("a star that is tried everywhere", "${a##*b}", true),
		Entry("a plain prefix", "${a#b}", false),
	)
})

func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"${a}", "$${a}$", "${c:=${a}}", "${a:2:-1}", "${", "${a/}/x}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _, err := variables{incomplete: true}.expand(text, new(0.0))
		if err == nil && !strings.Contains(text, "$$") && got != text {
			t.Errorf("with no variable known, %q became %q", text, got)
		}
	})
}

var _ = DescribeTable("braces in .sourceignore are text", func(pattern, file string, want bool) {
	Expect(parseIgnoreRules(".", pattern, report.Place{}).dropping(file) != nil).To(Equal(want))
},
	Entry(nil, "{a,b}", "a", false),
	Entry(nil, "{a,b}", "{a,b}", true),
	Entry(nil, `\{a,b\}`, "{a,b}", true),
)

func FuzzIgnoreRules(f *testing.F) {
	for _, seed := range []string{"*.yaml\n!keep.yaml", "/*\n!/apps/", "a/**/b", "[", "\\", "!"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, patterns string) {
		if parseIgnoreRules(".", patterns+"\n!keep.yaml", report.Place{}).dropping("apps/keep.yaml") != nil {
			t.Errorf("the last pattern does not decide after %q", patterns)
		}
	})
}
