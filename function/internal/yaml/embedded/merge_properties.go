package embedded

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/yaml/yamltext"
)

// property is one logical line of a Java properties file, with the lines that continue it.
type property struct {
	// key is "" for a comment or a blank line.
	key   string
	lines []string
}

// mergeProperties replaces each key on its line, and puts new keys last.
func mergeProperties(base, upper string) (string, error) {
	changes, latest := propertiesOf(upper), map[string]property{}
	for _, change := range changes {
		if change.key != "" {
			latest[change.key] = change
		}
	}
	var merged strings.Builder
	newline, written := yamltext.NewlineOf(base), map[string]bool{"": true}
	write := func(p property) {
		if change, changed := latest[p.key]; changed {
			p = change
		}
		written[p.key] = true
		merged.WriteString(strings.Join(p.lines, newline) + newline)
	}
	for _, p := range propertiesOf(base) {
		write(p)
	}
	for _, change := range changes {
		if !written[change.key] {
			write(change)
		}
	}
	return merged.String(), nil
}

func propertiesOf(text string) (properties []property) {
	continued := false
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if !continued {
			properties = append(properties, property{key: keyOfProperty(line)})
		}
		last := &properties[len(properties)-1]
		last.lines = append(last.lines, line)
		continued = last.key != "" && (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
	}
	if continued { // it must not take in a line that is put after it
		last := &properties[len(properties)-1]
		last.lines = append(last.lines, "")
	}
	return properties
}

// keyOfProperty returns the text before the first =, : or space that has no backslash before it.
func keyOfProperty(line string) string {
	line = strings.TrimLeft(line, " \t\f")
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!") {
		return ""
	}
	var key strings.Builder
	for i := 0; i < len(line) && !strings.ContainsRune("=: \t\f", rune(line[i])); i++ {
		if line[i] == '\\' && i+1 < len(line) {
			i++
		}
		key.WriteByte(line[i])
	}
	return key.String()
}
