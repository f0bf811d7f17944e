package save_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestSave(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "save")
}
