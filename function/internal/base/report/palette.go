package report

// Palette says whether text for people gets colour. The zero Palette leaves it plain.
type Palette struct {
	Colored bool
}

// Ink is a terminal's code for a colour or a weight.
type Ink string

// The inks. A terminal's theme picks their exact shades.
const (
	Bold   Ink = "1"
	Faint  Ink = "2"
	Red    Ink = "31"
	Green  Ink = "32"
	Yellow Ink = "33"
	Blue   Ink = "34"
	Cyan   Ink = "36"
)

// Paint returns text, which must be Printable, in an ink.
func (p Palette) Paint(ink Ink, text string) string {
	if !p.Colored || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}

func (s Severity) ink() Ink {
	return Bold + ";" + [...]Ink{Info: Cyan, Warning: Yellow, Error: Red}[s]
}
