package object

import (
	"math"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

func TestObject(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "object")
}

// agreesWithServer allows for the server's rounding to billionths, and its cap at 2^63.
func agreesWithServer(g Gomega, text string) {
	if at := strings.IndexAny(text, "eE"); at >= 0 && len(text)-at > len("e-9") {
		return // apimachinery takes minutes over a long exponent, and overflows
	}
	got, ok := parseQuantity(text)
	quantity, err := resource.ParseQuantity(text)
	g.Expect(ok).To(Equal(err == nil), "%q", text)
	if ok && math.Abs(got) < 1<<62 {
		g.Expect(got).To(BeNumerically("~", quantity.AsApproximateFloat64(), 1e-9+1e-12*math.Abs(got)), "%q", text)
	}
}

var _ = It("reads quantities as apimachinery does", func() {
	pieces := rapid.SampledFrom(strings.Fields("0 1 7 . - + e E n u m k K M G T P i Ki Mi Ei B x"))
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		for range 10 {
			agreesWithServer(NewWithT(t), strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), ""))
		}
	})
})

func FuzzQuantity(f *testing.F) {
	for _, seed := range []string{"500m", "1.5Gi", "+.5", "1e3", "1E", "-2e-2", "1GB", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithServer(NewWithT(t), text) })
}
