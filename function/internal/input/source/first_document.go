package source

import (
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// FirstDocument returns nil if that is empty. The rest of the file need not be YAML.
func (d *Dir) FirstDocument(ref string) (*node.Node, error) {
	file, err := d.Exact(ref)
	if err != nil {
		return nil, err
	}
	// Parsing writes to the file, which others share.
	own := &report.File{Path: file.Source.Path, Text: file.Data, Secret: file.Source.Secret}
	docs, err := node.ParseFirst(own)
	if remoteurl.ConcealCredentials(own); len(docs) == 0 {
		return nil, err
	}
	return docs[0], nil
}
