package inventory

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestInventory(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "inventory")
}

var _ = DescribeTable("a near miss",
	func(a, b string, want bool) {
		Expect(isNearMiss(a, b)).To(Equal(want))
		Expect(isNearMiss(b, a)).To(Equal(want))
	},
	func(a, b string, _ bool) string { return a + " and " + b },
	Entry(nil, "database", "databse", true),
	Entry(nil, "database", "databases", true),
	Entry(nil, "web", "wbe", true),
	Entry(nil, "Web", "web", true),
	Entry(nil, "cert-manager", "certmanager", true),
	Entry(nil, "cert-manager", "cert_manager", true),
	Entry(nil, "web", "web", false),
	Entry(nil, "", "a", false),
	Entry(nil, "shard1", "shard2", false),
	Entry(nil, "relay", "relay2", false),
	Entry(nil, "api-us", "api-uk", false),
	Entry(nil, "a-values", "b-values", false),
	Entry(nil, "database", "datastore", false),
)
