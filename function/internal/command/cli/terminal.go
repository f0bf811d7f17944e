package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// printResults writes results to stderr, and returns errReported if one is an error.
func printResults(cmd *cobra.Command, results report.Results) error {
	if err := cmd.Context().Err(); err != nil {
		return err // the results would only tell of what was cut short
	}
	stderr := cmd.ErrOrStderr()
	_ = results.WriteText(stderr, report.PaletteFor(stderr)) // there is nowhere else to say that stderr is broken
	if results.Failed() {
		return errReported
	}
	return nil
}

// progress is one line of a terminal that shows the work under way. Elsewhere it shows nothing.
type progress struct {
	terminal *os.File

	mu      sync.Mutex
	shown   string
	task    string
	fetches []string
}

func newProgress(stderr io.Writer) *progress {
	if file, ok := stderr.(*os.File); ok && report.ObeysEscapes(file) {
		return &progress{terminal: file}
	}
	return &progress{}
}

// count shows how far many builds have come, and clears the line after the last.
func (p *progress) count(done, total int) {
	p.update(func() {
		if p.task = ""; done < total {
			p.task = fmt.Sprintf("built %d of %d overlays", done, total)
		}
	})
}

func (p *progress) fetching(what string, done bool) {
	p.update(func() {
		p.fetches = slices.DeleteFunc(p.fetches, func(other string) bool { return other == what })
		if !done {
			p.fetches = append(p.fetches, what)
		}
	})
}

func (p *progress) clear() { p.update(func() { p.task, p.fetches = "", nil }) }

func (p *progress) update(change func()) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	text := p.task
	if len(p.fetches) > 0 {
		text = strings.TrimSpace(text + " fetching " + strings.Join(p.fetches, ", "))
	}
	if text == p.shown {
		return
	}
	p.shown = text
	// With wrapping off, a long line stays one line, which the next update can erase.
	fmt.Fprintf(p.terminal, "\r\x1b[K\x1b[?7l%s\x1b[?7h", report.Printable(text))
}
