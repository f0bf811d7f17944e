package node_test

import (
	"fmt"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// spellings are plain scalars that some YAML library reads as other than a string, or nearly does.
func spellings() []string {
	return strings.Fields(`~ null Null NULL nUll true True TRUE false FALSE tRue y Y n N yes No on OFF oN
		0 -0 +0 7 +7 -7 007 08 0o17 0O17 0o-7 0b101 -0b1 0b-1 0x1F 0Xf -0x1f 0x 0xg 1_000 1__0 _1 1_ -_1 999999 1000000 12345678
		9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616
		0.0 -0.0 1. 1.0 1.50 .5 -.5 +.5 ._5 .5_5 1_0.5 1e3 1E+3 1e-7 1e20 1e21 1e400 123456.7 1234567.8 0.0001 0.00001 1e e3 . .. ... 1.2.3
		.inf -.Inf +.INF .nan .Nan inf +Inf NaN 0x1p3 22:22 1:60 1:2:3.5 -1:30 1_0:5 1:2: 0:0.
		2001-01-02 2001-1-2 2001-13-02 2001-01-02T03:04:05Z 2001-01-02t03:04:05.10+01:00 2001-01-02T03:04:05 2001-1-2T3:4:5,5Z 10Gi 100m =`)
}

func nastyText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		" ", " ", " ", "  ", "\n", "\n", "\n\n", "\t", "\r", ":", ": ", "#", " #", "-", "- ", "?", "---", "...", "'", `"`, `\`,
		",", "[", "]", "{", "}", "&", "*", "!", "|", ">", "%", "@", "`", "<", "0", "1", "a", "word", "é", "世界", "🙂",
		"\x00", "\x1b", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\ufffd", "2001-01-02 03:04:05",
		"some words that go on for a good part of a line", strings.Repeat("x", 70),
	})
	prose := rapid.SampledFrom([]string{"a ", "an ", "it's ", "naïve ", "longer ", "considerably ", " ", "note: ", "\n", "\n  "})
	join := func(parts []string) string { return strings.Join(parts, "") }
	return rapid.OneOf(
		rapid.SampledFrom(spellings()),
		rapid.Map(rapid.SliceOfN(pieces, 0, 3), join),
		rapid.Map(rapid.SliceOfN(pieces, 4, 16), join),
		rapid.Map(rapid.SliceOfN(prose, 10, 50), func(words []string) string { return join(words) + "end" }),
		rapid.StringMatching(`[-+0-9.][-+0-9_.:eExob]{0,6}`),
	)
}

// author writes random YAML text with every style, tags, anchors and merge keys.
type author struct {
	t           *rapid.T
	out         strings.Builder
	values      []string // anchors that have ended
	maps        []string
	anchorsMade int
}

func document() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		a := &author{t: t}
		a.out.WriteString("root:")
		a.mapping(1, false)
		return a.out.String() + "\n"
	})
}

func (a *author) upTo(most int) int { return rapid.IntRange(0, most).Draw(a.t, "choice") }

func (a *author) pick(among ...string) string { return rapid.SampledFrom(among).Draw(a.t, "pick") }

func (a *author) value(depth int, flow bool) {
	choice := a.upTo(9)
	if choice == 9 && len(a.values) > 0 {
		a.out.WriteString(" *" + a.pick(a.values...) + " ")
		return
	}
	anchor := ""
	if a.upTo(3) == 3 {
		a.anchorsMade++
		anchor = "a" + strconv.Itoa(a.anchorsMade)
		a.out.WriteString(" &" + anchor)
		defer func() { a.values = append(a.values, anchor) }()
	}
	switch {
	case choice < 6 || depth > 4:
		a.scalar(depth, flow)
	case choice == 6:
		a.collection("[]", depth, flow, func(flow bool, _ int) {
			if !flow {
				a.out.WriteString("-")
			}
			a.value(depth+1, flow)
		})
	default:
		a.mapping(depth, flow)
		if anchor != "" {
			a.maps = append(a.maps, anchor)
		}
	}
}

func (a *author) collection(brackets string, depth int, flow bool, entry func(flow bool, index int)) {
	count := a.upTo(4)
	if flow = flow || count == 0 || a.upTo(4) == 4; !flow {
		for i := range count {
			a.out.WriteString("\n" + strings.Repeat("  ", depth))
			entry(false, i)
		}
		return
	}
	a.out.WriteString(" " + brackets[:1])
	for i := range count {
		entry(true, i)
		a.out.WriteString(", ")
	}
	a.out.WriteString(brackets[1:])
}

func (a *author) mapping(depth int, flow bool) {
	used := map[string]bool{}
	a.collection("{}", depth, flow, func(flow bool, index int) {
		if len(a.maps) > 0 && !used["<<"] && a.upTo(2) == 2 {
			used["<<"] = true
			first, second := a.pick(a.maps...), a.pick(a.maps...)
			a.out.WriteString(a.pick("<<: *"+first+" ", "<<: [*"+first+" , *"+second+" ]"))
			return
		}
		key := a.pick("a", "b", "B", "a1", "a2", "a10", "a01", "a-b", "a_b", "yes", "é")
		if a.upTo(3) == 3 {
			key = strconv.QuoteToASCII(strings.ReplaceAll(nastyText().Draw(a.t, "key"), "\u0085", ""))
		}
		if name := strings.Trim(key, `"`); used[name] || name == "" || name == "<<" {
			key = fmt.Sprint("key", index)
		}
		used[strings.Trim(key, `"`)] = true
		a.out.WriteString(key + ":")
		a.value(depth+1, flow)
	})
}

func (a *author) scalar(depth int, flow bool) {
	switch choice := a.upTo(7); {
	case choice < 2:
		a.out.WriteString(" " + a.pick(append(spellings(), "", "", "plain text")...))
	case choice == 2:
		a.out.WriteString(" " + a.pick("!!str 1", "!!str yes", "!!float 1", `!!int "0x10"`, "!custom 1", "!!binary aGk=", "!!binary /w==", "!!null ~", "'1'"))
	case choice == 3 && !flow:
		indent := "\n" + strings.Repeat("  ", depth)
		a.out.WriteString(" " + a.pick("|", ">") + a.pick("", "-", "+") + "2")
		for range a.upTo(5) {
			a.out.WriteString(indent + a.pick("", "text", "more text", "  indented", "trailing ", "a\tb", "🙂"))
		}
	default:
		a.out.WriteString(" " + strconv.QuoteToASCII(nastyText().Draw(a.t, "text")))
	}
}
