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

var _ = It("has written the table that is checked in", func() {
	written, err := os.ReadFile("../builtin.txt")
	Expect(err).NotTo(HaveOccurred())
	Expect(string(written)).To(Equal(table()), "run go generate ./function/internal/kube/schema")
})
