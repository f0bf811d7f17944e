package node

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// position is a line and a column of a text being parsed, from 1.
type position struct{ line, column int }

// fault is what yaml v3 knows about a syntax error.
type fault struct {
	problem string
	at      position // where it could not go on
	within  position // the start of what it was reading
}

// faultOf reads the positions from the decoder's own fields. Its message has one line at most:
// often that of the enclosing map, and often one too low. Tests pin the names of the fields.
func faultOf(decoder *yaml.Decoder, err error) fault {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	if strings.HasPrefix(problem, "unknown anchor") {
		at := markOf(decoder, "event", "start_mark")
		return fault{problem: "unknown anchor", at: at, within: at}
	}
	return fault{problem: problem, at: markOf(decoder, "parser", "problem_mark"), within: markOf(decoder, "parser", "context_mark")}
}

func markOf(decoder *yaml.Decoder, holder, mark string) position {
	read := func(name string) int {
		value := reflect.ValueOf(decoder)
		for _, step := range []string{"parser", holder, mark, name} {
			if value = reflect.Indirect(value); value.Kind() != reflect.Struct {
				return 0
			}
			value = value.FieldByName(step)
		}
		if !value.CanInt() {
			return 0
		}
		return int(value.Int())
	}
	return position{line: read("line") + 1, column: read("column") + 1}
}
