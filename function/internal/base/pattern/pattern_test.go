package pattern_test

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
)

func TestPattern(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pattern")
}

var _ = DescribeTable("a glob stands for", func(text string, want ...string) {
	Expect(pattern.ParseGlob(text)).To(ConsistOf(want))
},
	Entry(nil, "a*", "a*"),
	Entry(nil, "{a,b{c,}}/d", "a/d", "bc/d", "b/d"),
	Entry(nil, `[{]\{{a}`, `[{]\{a`),
)

var _ = DescribeTable("a glob is refused", func(text string, want error) {
	Expect(pattern.ParseGlob(text)).Error().To(MatchError(want))
},
	Entry("if its braces multiply", strings.Repeat("{*a,a*}", 30), pattern.ErrTooLarge),
	Entry("if they nest deeply", strings.Repeat("{", 100_000)+strings.Repeat("}", 100_000), pattern.ErrTooLarge),
	Entry("if they copy much text", strings.Repeat("{a,b}", 9)+strings.Repeat("c", 1000), pattern.ErrTooLarge),
	Entry("if a class is left open", "{[,}"+strings.Repeat("{*a,a*}", 30), doublestar.ErrBadPattern),
)

var _ = It("compiles a regular expression unless its counts make it huge", func() {
	Expect(pattern.Regexp(`^([a-z]{1,63}\.){1,10}.{0,1000}$`)).NotTo(BeNil())
	Expect(pattern.Regexp(strings.Repeat("name{1}|", 10_000) + "last")).NotTo(BeNil())
	Expect(pattern.Regexp(strings.Repeat("(a?){1000}", 100))).Error().To(MatchError(pattern.ErrTooLarge))
})

// FuzzGlob checks that what is accepted can be matched without a panic or a stall.
func FuzzGlob(f *testing.F) {
	for _, seed := range []string{"{a,b}/**", "{[}],*}", `\{{,}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		glob, err := pattern.ParseGlob(text)
		if glob.Matches("a/aaaaaaaaaaaaaaaaaaaaaaaa"); (err == nil) == (len(glob) == 0) {
			t.Errorf("%q gives %q and %v", text, glob, err)
		}
	})
}
