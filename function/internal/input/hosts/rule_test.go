package hosts

import (
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// No test here looks a name up or makes a connection.
func TestHosts(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "hosts")
}

var _ = DescribeTable("an address is public",
	func(addresses string, want bool) {
		for address := range strings.FieldsSeq(addresses) {
			Expect(new(Rule).admit(Host{"name", "80"}, netip.MustParseAddr(address)) == nil).To(Equal(want), address)
		}
	},
	Entry("if it is routed everywhere",
		"203.0.113.7 172.32.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107", true),
	Entry("not on this machine", "127.0.0.1 127.8.8.8 0.0.0.0 0.1.2.3 ::1 :: ::ffff:127.0.0.1", false),
	Entry("not on the link", "169.254.1.1 fe80::1 fe80::1%eth0 224.0.0.1 ff02::1 255.255.255.255", false),
	Entry("not in a private network", "10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 198.18.0.1 fd00::1 fec0::1", false),
	Entry("not if IPv6 leads to a private one", "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::1", false),
)

var _ = DescribeTable("a host that is not public is allowed",
	func(name, port, address string, want bool) {
		rule := Rule{
			Allowed: []Host{{Name: "any"}, {"one", "80"}},
			Known:   func() []Host { return []Host{{"git", "22"}, {"localhost", "8080"}} },
		}
		Expect(rule.admit(Host{name, port}, netip.MustParseAddr(address)) == nil).To(Equal(want))
	},
	Entry("by a flag, at any port", "any", "81", "127.0.0.1", true),
	Entry("by a flag, at its port", "one", "80", "10.0.0.1", true),
	Entry("but not at another", "one", "81", "10.0.0.1", false),
	Entry("if it is known, at any port", "git", "443", "10.0.0.1", true),
	Entry("on this machine at the known port", "localhost", "8080", "127.0.0.1", true),
	Entry("but not at another there", "localhost", "8081", "127.0.0.1", false),
)

var _ = DescribeTable("the host of a URL",
	func(address, want string) {
		host, certain := Of(address)
		Expect(host.String()).To(Equal(want))
		Expect(certain).To(Equal(want != ""))
	},
	Entry(nil, "https://user:word@Git.example/a?b", "git.example:443"),
	Entry(nil, "oci://charts.example:5000/a", "charts.example:5000"),
	Entry(nil, "ssh://git@git.example:2222/my%20team/app", "git.example:2222"),
	Entry(nil, "git://[::1]/app", "[::1]:9418"),
	Entry(nil, "git@git.example:team/app", "git.example:22"),
	Entry(nil, "git.example:/srv/app", "git.example:22"),
	Entry(nil, "ssh://a.example#@b.example/app", ""),
	Entry(nil, "ssh://a.example%2f@b.example/app", ""),
	Entry(nil, "ssh://a.example/x@[b.example]/app", ""),
	Entry(nil, "helper::a.example", ""),
	Entry(nil, "ftp://a.example/app", ""),
	Entry(nil, "file:///srv/app", ""),
	Entry(nil, "../base", ""),
)

func FuzzOf(f *testing.F) {
	f.Add("ssh://git@git.example:22/app")
	f.Add("git@[::1]:app")
	f.Fuzz(func(t *testing.T, address string) {
		if host, certain := Of(address); certain && (host.Name == "" || host.Port == "") {
			t.Errorf("%q gives %#v", address, host)
		}
	})
}
