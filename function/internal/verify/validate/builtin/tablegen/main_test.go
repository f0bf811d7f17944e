package main

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestTablegen(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "tablegen")
}

var _ = It("has written the table of kinds that is checked in", func() {
	release, err := currentRelease()
	Expect(err).NotTo(HaveOccurred())
	current, err := table(release)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.ReadFile("../kinds.txt")).
		To(BeEquivalentTo(current), "run go generate ./function/internal/verify/validate/builtin")
})
