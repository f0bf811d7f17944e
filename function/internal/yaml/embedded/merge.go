package embedded

import (
	"path"
	"strconv"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Merger returns the text of a base file with the settings of another merged in. The base keeps
// its order, comments and layout.
type Merger func(base, upper string) (string, error)

// MergerFor returns the merger for the format that a file's extension stands for, or nil.
func MergerFor(name string) Merger {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return mergeYAML
	case ".json":
		return ignoringMarks(mergeJSON)
	case ".properties":
		return ignoringMarks(mergeProperties)
	}
	return nil
}

// ignoringMarks hides byte order marks from a merger. The result has none.
func ignoringMarks(merge Merger) Merger {
	return func(base, upper string) (string, error) {
		decodedBase, err := node.DecodeText([]byte(base))
		if err != nil {
			return "", &SyntaxError{InBase: true}
		}
		decodedUpper, err := node.DecodeText([]byte(upper))
		if err != nil {
			return "", &SyntaxError{}
		}
		return merge(string(decodedBase), string(decodedUpper))
	}
}

// SyntaxError says which of two files could not be read. It quotes nothing, since a file may be secret.
type SyntaxError struct {
	InBase bool
	// Line is 0 if it is not known.
	Line int
}

func (e *SyntaxError) Error() string {
	text := "this file has a syntax error"
	if e.InBase {
		text = "the base's file has a syntax error"
	}
	if e.Line > 0 {
		text += " on line " + strconv.Itoa(e.Line)
	}
	return text
}
