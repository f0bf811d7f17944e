package private

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// publicText is what the inputs that git would commit hold.
type publicText struct {
	// values are joined by the separator.
	values  string
	entries map[string]bool
	// prefixes and suffixes are what a build joins to a name or an image.
	prefixes, suffixes []string
}

func publicTextOf(files []File) *publicText {
	p := &publicText{entries: map[string]bool{}}
	var text strings.Builder
	addEntry := func(entry string) { p.entries[entry] = true }
	for _, file := range files {
		file = file.parsed()
		file.eachEntry(addEntry)
		file.eachValue(func(value string) {
			text.WriteString(separator + value)
			key, rest, _ := strings.Cut(value, "=") // a generator's literal
			visitEntry(key, rest, addEntry)
		})
		for _, doc := range file.Documents {
			p.addAffixes(doc)
		}
	}
	p.values = text.String() + separator
	return p
}

func (p *publicText) addAffixes(n *node.Node) {
	for key, value := range n.Fields() {
		switch key.Text() {
		case "namePrefix", "prefix":
			p.prefixes = append(p.prefixes, value.Text())
		case "nameSuffix", "suffix":
			p.suffixes = append(p.suffixes, value.Text())
		case "newTag":
			p.suffixes = append(p.suffixes, ":"+value.Text())
		case "digest":
			p.suffixes = append(p.suffixes, "@"+value.Text())
		}
		p.addAffixes(value)
	}
	for _, item := range n.Items() {
		p.addAffixes(item)
	}
}

// gives reports whether a value is public, or is what a build makes of a public one, such as prod-db of db.
func (p *publicText) gives(value string) bool {
	pending, seen := []string{value}, map[string]bool{value: true}
	add := func(rest string, _ bool) {
		if rest != "" && !seen[rest] {
			pending, seen[rest] = append(pending, rest), true
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if holds(p.values, pending[0]) {
			return true
		}
		for _, prefix := range p.prefixes {
			add(strings.CutPrefix(pending[0], prefix))
		}
		for _, suffix := range p.suffixes {
			add(strings.CutSuffix(pending[0], suffix))
		}
	}
	return false
}
