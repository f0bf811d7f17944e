package host

import (
	"bufio"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/node"
)

// Write prints the reply as a ResourceList. It encodes item by item, which takes a quarter of the
// memory that one document would.
func (r *Reply) Write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.WriteString("apiVersion: " + listVersion + "\nkind: " + listKind + "\nitems:") // Flush returns the first error
	if len(r.Kept)+len(r.Rendered) == 0 {
		_, _ = out.WriteString(" []")
	}
	_ = out.WriteByte('\n')
	for _, item := range r.Kept {
		if err := writeEntry(out, item); err != nil {
			return err
		}
	}
	if err := r.writeRendered(out); err != nil {
		return err
	}
	if err := r.writeResults(out); err != nil {
		return err
	}
	return out.Flush()
}

func (r *Reply) writeRendered(out *bufio.Writer) (err error) {
	var text []byte
	for _, doc := range r.Rendered {
		if r.forPeople {
			err = writeEntry(out, doc.YAML())
		} else {
			text = node.AppendItem(text[:0], doc)
			_, err = out.Write(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Reply) writeResults(out *bufio.Writer) error {
	results := slices.Clip(r.earlier)
	for _, result := range r.KRMResults() {
		var raw yaml.Node
		if err := raw.Encode(result); err != nil {
			return err
		}
		results = append(results, &raw)
	}
	if len(results) > 0 {
		_, _ = out.WriteString("results:\n")
	}
	for _, result := range results {
		if err := writeEntry(out, result); err != nil {
			return err
		}
	}
	return nil
}

func writeEntry(w io.Writer, entry *yaml.Node) error {
	return Encode(w, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
}

// Items returns all the reply's items as trees, for a library to write.
func (r *Reply) Items() []*yaml.Node {
	items := slices.Clip(r.Kept)
	for _, doc := range r.Rendered {
		items = append(items, durable(doc.YAML()))
	}
	return items
}
