package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

// This is a plain test, since synctest, which gives it a clock of its own, needs a testing.T.
func TestProgressShowsWaitsOfOverASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := &progress{terminal: &terminal}
		fetching, rendering := p.waitsFor("fetching"), p.waitsFor("rendering")

		fetching("a file", false)
		time.Sleep(900 * time.Millisecond)
		fetching("a file", true)
		rendering("the chart web", false)
		time.Sleep(1500 * time.Millisecond)
		p.count(1, 2)
		time.Sleep(time.Second)
		rendering("the chart web", true)
		p.clear()
		time.Sleep(time.Minute)

		lines := strings.NewReplacer("\r\x1b[K\x1b[?7l", "[", "\x1b[?7h", "]").Replace(terminal.String())
		NewWithT(t).Expect(lines).To(Equal("[rendering the chart web (1s)]" +
			"[built 1 of 2 overlays, rendering the chart web (1s)]" +
			"[built 1 of 2 overlays, rendering the chart web (2s)]" +
			"[built 1 of 2 overlays][]"))
	})
}
