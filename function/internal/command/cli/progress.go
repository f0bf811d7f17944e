package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// progress is one line of a terminal that shows the work under way. Elsewhere it shows nothing.
type progress struct {
	terminal io.Writer

	mu    sync.Mutex
	shown string
	built string
	waits []wait
}

// wait is a fetch or a run of helm. It is shown once it has taken a second.
type wait struct {
	activity string
	since    time.Time
}

func newProgress(stderr io.Writer) *progress {
	if report.ObeysEscapes(stderr) {
		return &progress{terminal: stderr}
	}
	return &progress{}
}

// count shows how far many builds have come, and clears the line after the last.
func (p *progress) count(done, total int) {
	p.update(func() {
		if p.built = ""; done < total {
			p.built = fmt.Sprintf("built %d of %d overlays", done, total)
		}
	})
}

// waitsFor returns the function to tell when work of one sort, such as "fetching", starts and ends.
func (p *progress) waitsFor(verb string) func(what string, done bool) {
	return func(what string, done bool) {
		activity := verb + " " + what
		p.update(func() {
			if !done {
				p.waits = append(p.waits, wait{activity, time.Now()})
				p.tick(p.waits[len(p.waits)-1])
			} else if i := slices.IndexFunc(p.waits, func(w wait) bool { return w.activity == activity }); i >= 0 {
				p.waits = slices.Delete(p.waits, i, i+1)
			}
		})
	}
}

// tick redraws the line each second for as long as a wait lasts.
func (p *progress) tick(w wait) {
	time.AfterFunc(time.Second, func() {
		p.update(func() {
			if slices.Contains(p.waits, w) {
				p.tick(w)
			}
		})
	})
}

func (p *progress) clear() { p.update(func() { p.built, p.waits = "", nil }) }

func (p *progress) update(change func()) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if text := p.line(); text != p.shown {
		p.shown = text
		// With wrapping off, a long line stays one line, which the next update can erase.
		fmt.Fprintf(p.terminal, "\r\x1b[K\x1b[?7l%s\x1b[?7h", report.Printable(text))
	}
}

func (p *progress) line() string {
	var parts []string
	if p.built != "" {
		parts = append(parts, p.built)
	}
	for _, w := range p.waits {
		if taken := time.Since(w.since).Truncate(time.Second); taken > 0 {
			parts = append(parts, fmt.Sprintf("%s (%s)", w.activity, taken))
		}
	}
	return strings.Join(parts, ", ")
}
