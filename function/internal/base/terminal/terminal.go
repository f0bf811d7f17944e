// Package terminal tells what a stream can show.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Is reports whether a reader or a writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ObeysEscapes reports whether w is a terminal that can colour text and erase a line.
func ObeysEscapes(w io.Writer) bool { return Is(w) && os.Getenv("TERM") != "dumb" }

// Palette returns the colours to use on w.
func Palette(w io.Writer) report.Palette {
	return report.Palette{Colored: ObeysEscapes(w) && os.Getenv("NO_COLOR") == ""}
}
