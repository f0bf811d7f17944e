package replace

import (
	"fmt"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// linked is a text with the links and the secrets in it. Its operations keep them in step.
type linked struct {
	text    string
	links   []node.Link
	secrets []string
}

func linkedOf(scalar *node.Node) linked {
	return linked{scalar.Text(), scalar.Links(), scalar.Secrets()}
}

// onto gives the links and the secrets to a scalar that has the text.
func (l linked) onto(scalar *node.Node) *node.Node {
	return scalar.WithLinks(l.links).WithSecrets(l.secrets)
}

// slice returns a stretch of the text, with the links that lie wholly inside it.
func (l linked) slice(start, end int) linked {
	part := linked{text: l.text[start:end]}
	for _, secret := range l.secrets {
		if strings.Contains(part.text, secret) {
			part.secrets = append(part.secrets, secret)
			continue
		}
		// A secret that is not in the text as it is has been escaped or changed, and may be anywhere.
		around := l.text[max(0, start-len(secret)+1):min(len(l.text), end+len(secret)-1)]
		if strings.Contains(around, secret) || !strings.Contains(l.text, secret) {
			part.secrets = append(part.secrets, part.text)
		}
	}
	for _, link := range l.links {
		if start <= link.Start && link.End <= end {
			part.links = append(part.links, node.Link{ID: link.ID, Start: link.Start - start, End: link.End - start})
		}
	}
	return part
}

func concat(parts ...linked) linked {
	var text strings.Builder
	var links []node.Link
	var secrets []string
	for _, part := range parts {
		secrets = append(secrets, part.secrets...)
		for _, link := range part.links {
			links = append(links, node.Link{ID: link.ID, Start: link.Start + text.Len(), End: link.End + text.Len()})
		}
		text.WriteString(part.text)
	}
	return linked{text.String(), links, secrets}
}

// rewrite returns the text with each link's stretch replaced by what edit makes of it.
func (l linked) rewrite(edit func(id node.LinkID, text string) linked) linked {
	parts, done := make([]linked, 0, 2*len(l.links)+1), 0
	for _, link := range l.links {
		parts = append(parts, linked{text: l.text[done:link.Start]}, edit(link.ID, l.text[link.Start:link.End]))
		done = link.End
	}
	return concat(append(parts, linked{text: l.text[done:], secrets: l.secrets})...)
}

func whole(id node.LinkID, text string) linked {
	return linked{text: text, links: []node.Link{{ID: id, End: len(text)}}}
}

// span finds a part of a delimited text.
func span(text, delimiter string, index int) (start, end int, found bool) {
	for part := range strings.SplitSeq(text, delimiter) {
		if index == 0 {
			return start, start + len(part), true
		}
		start, index = start+len(part)+len(delimiter), index-1
	}
	return 0, 0, false
}

// cut returns one part of a source's value.
func cut(value *node.Node, options spec.FieldOptions) (*node.Node, error) {
	if !value.IsScalar() {
		return nil, fmt.Errorf("is %s, which a delimiter cannot split", value.Kind())
	}
	start, end, found := span(value.Text(), options.Delimiter, options.Index)
	if !found {
		return nil, fmt.Errorf("has no part %d: counted from 0, the last that %q gives is %d",
			options.Index, options.Delimiter, strings.Count(value.Text(), options.Delimiter))
	}
	return retext(value, linkedOf(value).slice(start, end)), nil
}

// splice puts a value in one part of a delimited text: before them all for a negative index, and
// after them all for one past the end.
func splice(old, value linked, options spec.FieldOptions) linked {
	delimiter := linked{text: options.Delimiter}
	start, end, found := span(old.text, options.Delimiter, options.Index)
	switch {
	case options.Index < 0:
		return concat(value, delimiter, old)
	case !found:
		return concat(old, delimiter, value)
	}
	return concat(old.slice(0, start), value, old.slice(end, len(old.text)))
}

// retext returns a scalar with another text, of the same kind unless its kind follows its text.
func retext(old *node.Node, l linked) *node.Node {
	scalar := node.NewScalar(old.Kind(), l.text, old.Origin()).WithStyle(old.Style())
	if old.Style() == node.Inferred {
		scalar = node.Infer(l.text, old.Origin())
	}
	return l.onto(scalar.WithFormerKind(old.FormerKind()).InheritComments(old))
}
