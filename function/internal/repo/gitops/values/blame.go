package values

import (
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The parts of what helm says of values. A schema's refusal has a JSON pointer, or in older versions dots.
var (
	refusal    = pattern.Lazy(`^\s*- (?:at '([^']*)'|(\S+)): (.*)`)
	extraKey   = pattern.Lazy(`^(?:additional properties '([^']*)'|Additional property (\S+))`)
	inTemplate = pattern.Lazy(`at <\.Values\.([\w.]+)>`)
	// conditional refusals may be cured by a value other than the one that they name.
	conditional = pattern.Lazy(`(?i)anyOf|oneOf|must validate|'not'`)
)

// quotePrefix starts each note that has a line of helm's.
const quotePrefix = "helm: "

// Complaint is what helm has printed about a chart that it could not render.
type Complaint []string

// ComplaintIn is empty if the failure is not helm's own, as for a chart that cannot be fetched.
func ComplaintIn(failure *report.Result) (c Complaint) {
	for _, note := range failure.Related {
		if line, isQuoted := strings.CutPrefix(note.Message, quotePrefix); isQuoted &&
			failure.Code == report.HelmFailed {
			c = append(c, line)
		}
	}
	return c
}

// Blame returns the place of the first value that the complaint names, if any. isSure is set if the
// chart's schema refuses that value whatever the others are.
func (c Complaint) Blame(values *node.Node) (at report.Place, isSure bool) {
	scope := values
	for _, line := range c {
		var blamed *node.Node
		if chart, isHeading := strings.CutSuffix(line, ":"); isHeading && !strings.Contains(chart, " ") {
			if scope = values.Get(chart); scope.Kind() != node.Map { // a dependency's values lie under its name
				scope = values
			}
		} else if parts := refusal().FindStringSubmatch(line); parts != nil {
			blamed, isSure = refused(scope, parts), !conditional().MatchString(strings.Join(c, "\n"))
		} else if parts := inTemplate().FindStringSubmatch(line); parts != nil {
			blamed, isSure = find(values, strings.Split(parts[1], ".")), false
		}
		if blamed.Origin().File != nil && !strings.Contains(blamed.Text(), "${") {
			return blamed.Origin(), isSure
		}
	}
	return report.Place{}, false
}

// refused returns the key or the value that one line of a schema's refusal is about, or nil.
func refused(values *node.Node, parts []string) *node.Node {
	pointer, dotted, problem := parts[1], parts[2], parts[3]
	keys := collect.Map(fieldpath.ParsePointer(pointer), func(s fieldpath.Segment) string { return s.Text })
	if dotted != "" && dotted != "(root)" {
		keys = strings.Split(dotted, ".")
	}
	value := find(values, keys)
	if extra := extraKey().FindStringSubmatch(problem); extra != nil {
		return value.Key(extra[1] + extra[2])
	}
	if hasWrongType := strings.HasPrefix(problem, "got ") || strings.HasPrefix(problem, "Invalid type"); hasWrongType {
		return value
	}
	if value.Kind() == node.Map || value.Kind() == node.List { // it lacks something, or a later line says more
		return nil
	}
	return value
}

// find returns nil for a credential, since a result would show its line.
func find(values *node.Node, keys []string) *node.Node {
	for _, key := range keys {
		step := Step{Key: key}
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && values.Kind() == node.List {
			step = Step{Index: index, IsIndex: true}
		}
		if values = (Path{step}).In(values); program.IsCredentialKey(key) && values.IsScalar() {
			return nil
		}
	}
	return values
}
