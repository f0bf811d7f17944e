package host

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/yaml/graft"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Items returns the reply's items, for a library to write.
func (r *Reply) Items() []*yaml.Node {
	return collect.Map(slices.Concat(r.styled, collect.Map(r.bare, (*node.Node).YAML)), graft.Printable)
}

// Write prints the reply as a ResourceList. It encodes item by item, which takes a quarter of the
// memory that one document would.
func (r *Reply) Write(w io.Writer) error {
	own, err := r.encodeResults()
	if err != nil {
		return err
	}
	results := slices.Concat(r.earlier, own)

	out := bufio.NewWriterSize(w, 64<<10) // Flush returns the first error of any write
	_, _ = out.WriteString("apiVersion: " + listVersion + "\nkind: " + listKind + "\nitems:")
	if len(r.styled)+len(r.bare) == 0 {
		_, _ = out.WriteString(" []")
	}
	_ = out.WriteByte('\n')
	if err := r.writeEntries(out, r.styled); err != nil {
		return err
	}
	var text []byte
	for _, doc := range r.bare {
		text = node.AppendItem(text[:0], doc)
		_, _ = out.Write(text)
	}
	if len(results) > 0 {
		_, _ = out.WriteString("results:\n")
	}
	if err := r.writeEntries(out, results); err != nil {
		return err
	}
	return out.Flush()
}

func (r *Reply) encodeResults() ([]*yaml.Node, error) {
	var encoded []*yaml.Node
	for _, result := range r.KRMResults() {
		var raw yaml.Node
		if err := raw.Encode(result); err != nil {
			return nil, err
		}
		encoded = append(encoded, &raw)
	}
	return encoded, nil
}

// itemBatch is how many items a core takes at a time.
const itemBatch = 32

// writeEntries prints the entries of a list on all cores.
func (r *Reply) writeEntries(out *bufio.Writer, entries []*yaml.Node) error {
	texts, errs := make([][]byte, len(entries)), make([]error, len(entries))
	parallel.Each(len(entries), itemBatch, func(i int) bool {
		texts[i], errs[i] = graft.PrintItem(entries[i], r.sources.of(entries[i]))
		if fields := entries[i].Content; len(fields) > 1 && fields[len(fields)-2].FootComment != "" {
			// Without a blank line, the host would take a closing comment for one of the innermost field.
			texts[i] = append(slices.Clip(texts[i]), '\n')
		}
		return errs[i] == nil
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for _, text := range texts {
		_, _ = out.Write(text)
	}
	return nil
}
