package source

import (
	"bytes"
	"encoding/base64"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// Files is a tree of files in a form that YAML can hold. Paths are relative to its top.
type Files struct {
	Text map[string]string `json:"files,omitempty" yaml:"files,omitempty"`
	// Binary holds, in base64, the files that are not UTF-8 text.
	Binary map[string]string `json:"binaryFiles,omitempty" yaml:"binaryFiles,omitempty"`
	// Links gives the real path of each whole path that led through a symbolic link.
	// A key that starts with "/" is an absolute reference, as a kustomization wrote it.
	Links map[string]string `json:"links,omitempty" yaml:"links,omitempty"`
}

// Add stores a file as text if it is text.
func (f *Files) Add(path string, data []byte) {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		collect.Put(&f.Text, path, string(data))
	} else {
		collect.Put(&f.Binary, path, base64.StdEncoding.EncodeToString(data))
	}
}
