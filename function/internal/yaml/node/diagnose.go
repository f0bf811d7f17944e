package node

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// diagnose names the cause of a syntax error. It quotes nothing from the text, which may be secret.
func diagnose(f fault, text []byte, at locator) *report.Result {
	if strings.Contains(f.problem, "UTF-") || strings.Contains(f.problem, "control characters") || f.problem == "invalid Unicode character" {
		if problem := findBadCharacter(text, at); problem != nil {
			return problem
		}
	}
	if strings.HasPrefix(f.problem, "exceeded max depth") {
		return tooDeep(at.place(f.at.line, f.at.column))
	}
	lastLine := countLines(bytes.TrimRight(text, " \n")) + 1
	if f.at.line > lastLine || f.problem == "could not find expected ':'" || strings.HasPrefix(f.problem, "found unexpected") {
		f.at = f.within // something was left unfinished
	}
	if f.at.line > lastLine {
		f.at = position{lastLine, 1}
	}
	if problem := findLeftover(f, text, at); problem != nil {
		return problem
	}
	return explain(f, at)
}

func findBadCharacter(text []byte, at locator) *report.Result {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		stray := r == utf8.RuneError && size == 1
		if !stray && (printable(r) || r == '\t' || isBreak(r) || r == byteOrderMark || r > 0xFFFF) {
			i += size
			continue
		}
		place := at.place(countLines(text[:i])+1, utf8.RuneCount(text[bytes.LastIndexByte(text[:i], '\n')+1:i])+1)
		if stray || r == 0 {
			return report.Errorf(report.YAMLInvalid, place, "the text is not valid UTF-8").Suggestf("save the file as UTF-8")
		}
		return report.Errorf(report.YAMLInvalid, place, "the control character %U is not allowed in YAML", r).
			Suggestf(`remove it, or write it as \u%04X inside double quotes`, r)
	}
	return nil
}

// findLeftover looks for what a merge, a template or an editor left behind. The parser often
// stumbles only some lines later.
func findLeftover(f fault, text []byte, at locator) *report.Result {
	var suspect *report.Result
	number := 0
	for line := range bytes.Lines(text) {
		number++
		content := bytes.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		switch {
		case isConflictMarker(line):
			return report.Errorf(report.YAMLInvalid, at.place(number, 1), "a merge conflict marker is left in the file").
				Suggestf("resolve the conflict and remove its markers")
		case suspect != nil || number < f.at.line-1 || number > f.at.line:
		case bytes.HasPrefix(content, []byte("```")):
			suspect = report.Errorf(report.YAMLInvalid, at.place(number, len(indent)+1), "a Markdown code fence is left in the file").Suggestf("remove the line")
		case noBreakSpace(content) >= 0:
			suspect = report.Errorf(report.YAMLInvalid, at.place(number, len(indent)+noBreakSpace(content)+1), "this is a no-break space, which YAML does not take for a space").
				Suggestf("type a space in its place; text that is copied from a web page often has these")
		case number == f.at.line && bytes.Contains(indent, []byte("\t")):
			suspect = report.Errorf(report.YAMLInvalid, at.place(number, bytes.IndexByte(indent, '\t')+1), "the line is indented with a tab").
				Suggestf("indent with spaces")
		case templateStart(content) >= 0:
			suspect = leftoverTemplate(at.place(number, len(indent)+templateStart(content)+1))
		}
	}
	return suspect
}

func isConflictMarker(line []byte) bool {
	return bytes.HasPrefix(line, []byte("<<<<<<<")) || bytes.HasPrefix(line, []byte(">>>>>>>")) ||
		string(bytes.TrimSuffix(line, []byte("\n"))) == "======="
}

// noBreakSpace finds a U+00A0 that is meant as indentation, or to follow a colon or a dash, or returns -1.
func noBreakSpace(content []byte) int {
	before, _, found := bytes.Cut(content, []byte("\u00a0"))
	if found && (len(before) == 0 || string(before) == "-" || bytes.HasSuffix(before, []byte(":"))) {
		return utf8.RuneCount(before)
	}
	return -1
}

// templateStart finds a template action that stands where a key or a value starts, or returns -1.
func templateStart(content []byte) int {
	rest := bytes.TrimLeft(content, "- ")
	if _, value, found := bytes.Cut(rest, []byte(": ")); found && !bytes.HasPrefix(rest, []byte("{")) && !bytes.HasPrefix(rest, []byte("#")) {
		rest = bytes.TrimLeft(value, " ")
	}
	if bytes.HasPrefix(rest, []byte("{{")) || bytes.HasPrefix(rest, []byte("{%")) {
		return len(content) - len(rest)
	}
	return -1
}

func leftoverTemplate(at report.Place) *report.Result {
	return report.Errorf(report.YAMLInvalid, at, "a {{ template }} is left in the file").
		Suggestf("render the template first, or put the value in quotes if it is meant as text")
}

func unknownAlias(at report.Place) *report.Result {
	return report.Errorf(report.YAMLInvalid, at, "this alias names no anchor earlier in its document").
		Suggestf("define the anchor with & before it is used, or put the value in quotes if it is text that starts with *")
}

// explain puts the parser's commoner complaints in a user's terms.
func explain(f fault, at locator) *report.Result {
	invalid := func(message string) *report.Result {
		return report.Errorf(report.YAMLInvalid, at.place(f.at.line, f.at.column), "%s", message)
	}
	started := func(problem *report.Result, what string) *report.Result {
		if f.within.line == f.at.line || !at.exact {
			return problem
		}
		return problem.Notef(at.place(f.within.line, f.within.column), "the %s starts here", what)
	}
	const lineUp = "line it up with the entries that it belongs to, and check the quotes before it"
	switch f.problem {
	case "unknown anchor":
		return unknownAlias(at.place(f.at.line, f.at.column))
	case "did not find expected key":
		return started(invalid("this is not a field of the map around it"), "map").Suggestf(lineUp)
	case "did not find expected '-' indicator":
		return started(invalid("this is not an item of the list around it"), "list").Suggestf(lineUp)
	case "did not find expected ',' or ']'":
		return started(invalid("a list in brackets lacks a comma or its closing ]"), "list")
	case "did not find expected ',' or '}'":
		return started(invalid("a map in braces lacks a comma or its closing }"), "map")
	case "did not find expected node content":
		return invalid("a value is missing").Suggestf("check for a stray comma or an unclosed bracket")
	case "did not find expected <document start>":
		return invalid("text follows the end of the document").
			Suggestf("line it up with the document's first line, or put --- before it")
	case "mapping values are not allowed in this context":
		return invalid("a colon starts a field in the middle of a value").
			Suggestf("check the indentation and the colon of the line above, or put the value in quotes")
	case "could not find expected ':'":
		return invalid("this key has no colon and space after it").Suggestf("add them, or indent the line if it continues a value")
	case "found unexpected end of stream", "found unexpected document indicator":
		return invalid("this quote is never closed")
	case "found unknown escape character", "did not find expected hexdecimal number":
		return invalid("a backslash in double quotes starts no known escape").Suggestf("double the backslash, or use single quotes")
	case "found character that cannot start any token", "block sequence entries are not allowed in this context":
		return invalid("a value cannot start with this character").Suggestf("put the value in quotes")
	}
	return invalid("the text is not valid YAML: " + f.problem)
}
