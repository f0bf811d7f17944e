package report

import (
	"io"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ObeysEscapes reports whether w is a terminal that can colour text and erase a line.
func ObeysEscapes(w io.Writer) bool { return IsTerminal(w) && os.Getenv("TERM") != "dumb" }

// Painted is a writer whose colours have been chosen.
type Painted struct {
	io.Writer
	Palette Palette
}

// PaletteFor returns the colours to use on w.
func PaletteFor(w io.Writer) Palette {
	if painted, ok := w.(Painted); ok {
		return painted.Palette
	}
	return Palette{Colored: ObeysEscapes(w) && os.Getenv("NO_COLOR") == ""}
}
