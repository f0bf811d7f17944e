package values

import (
	"strings"
	"testing"
)

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"", "${a}", "$${a}-${b}", "${", "}${}", "${A:-${b}}", "${a}.*${a}", "\xff${a}"} {
		f.Add(seed, "x.y-z")
	}
	f.Fuzz(func(t *testing.T, text, present string) {
		p := parsePattern(text)
		var joined strings.Builder
		for _, part := range p.named() {
			if strings.Contains(part.name, "}") || strings.Contains(part.name, "${") {
				t.Fatalf("%q has the name %q", text, part.name)
			}
			joined.WriteString(part.before + part.placeholder())
		}
		if joined.String()+p.tail() != text {
			t.Fatalf("%q is cut into %q", text, p)
		}
		for name, derived := range p.derive(present) {
			if derived == "" || !strings.Contains(present, derived) {
				t.Fatalf("%q in %q gives %s the value %q", text, present, name, derived)
			}
		}
	})
}
