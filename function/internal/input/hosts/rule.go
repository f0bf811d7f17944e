// Package hosts says which hosts a change that is not trusted may have laminate contact, and holds
// downloads and other programs to that.
package hosts

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// Rule allows every public address, and the other hosts that the user names. A nil *Rule allows all.
type Rule struct {
	// Allowed are the hosts of --allow-host. One without a port stands for all of its ports.
	Allowed []Host
	// Known returns the hosts that were in use before the change. It is called only for a host that
	// is not public. Of this machine, only the port that was in use is allowed.
	Known func() []Host
}

// Host is a name or an address in lower case, with a port.
type Host struct{ Name, Port string }

func (h Host) String() string { return strings.TrimSuffix(net.JoinHostPort(h.Name, h.Port), ":") }

// Parse reads HOST or HOST:PORT.
func Parse(text string) (Host, error) {
	u, err := url.Parse("//" + text)
	if err != nil || u.Host != text || u.Hostname() == "" {
		return Host{}, errors.New("write HOST or HOST:PORT, with an IPv6 address in brackets")
	}
	return hostOf(u), nil
}

func hostOf(u *url.URL) Host {
	usual := map[string]string{"http": "80", "https": "443", "oci": "443", "ssh": "22", "git": "9418"}
	return Host{strings.ToLower(u.Hostname()), cmp.Or(u.Port(), usual[u.Scheme])}
}

const gitHost, gitPath = `(?:\w[\w.+-]*@)?(\w[\w.-]*|\[[\da-fA-F:.]+\])`, `(?:[^%\[]|%20)*$`

// gitAddress matches ssh:// and git:// URLs, and the form USER@HOST:PATH. It is strict, since git
// finds the host of an odd URL elsewhere than package url does: after "@[", or by decoding it first.
var gitAddress = pattern.Lazy(`^(?:(ssh|git)://` + gitHost + `(:\d+)?/|` + gitHost + `:/?[^:/%\[])` + gitPath)

// Of returns the host of a URL, if that is certain.
func Of(address string) (Host, bool) {
	if m := gitAddress().FindStringSubmatch(address); m != nil {
		return hostOf(&url.URL{Scheme: cmp.Or(m[1], "ssh"), Host: m[2] + m[3] + m[4]}), true
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "oci"}, u.Scheme) {
		return Host{}, false
	}
	return hostOf(u), true
}

// Check returns an error unless the rule allows the host of a URL, at each address that its name has.
// It is for a program that makes its own connections.
func (r *Rule) Check(ctx context.Context, address string) error {
	if r == nil {
		return nil
	}
	host, ok := Of(address)
	if !ok {
		return report.Errorf(report.NotEnabled, report.Place{},
			"it is not certain which host %s names", remoteurl.Redact(address)).
			Suggestf("write a plain https://, http://, ssh:// or oci:// URL")
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host.Name)
	if err != nil { // ssh or a proxy may know the name
		return r.admit(host, netip.Addr{})
	}
	for _, addr := range addresses {
		err = cmp.Or(err, r.admit(host, addr))
	}
	return err
}

// admit judges a host at one of its addresses.
func (r *Rule) admit(host Host, addr netip.Addr) error {
	addr = addr.Unmap()
	if isPublic(addr) || slices.Contains(r.Allowed, host) || slices.Contains(r.Allowed, Host{Name: host.Name}) {
		return nil
	}
	isHere := addr.IsLoopback() || addr.IsUnspecified()
	if r.Known != nil && slices.ContainsFunc(r.Known(), func(known Host) bool {
		return known == host || known.Name == host.Name && !isHere
	}) {
		return nil
	}
	return report.Errorf(report.NotEnabled, report.Place{},
		"%s has no public address, and is new with this change", host).
		Suggestf("if a change may read from it, add --allow-host %s", host)
}

// isPublic goes by IANA's registries of addresses for special purposes.
func isPublic(addr netip.Addr) bool {
	in := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool {
			return netip.MustParsePrefix(prefix).Contains(addr)
		})
	}
	switch {
	case in("64:ff9b::/96"): // NAT64 leads to the IPv4 address at its end
		return isPublic(netip.AddrFrom4([4]byte(addr.AsSlice()[12:])))
	case addr.Is6(): // Teredo and 6to4 lead to any IPv4 address
		return in("2000::/3") && !in("2001::/32", "2002::/16")
	}
	const azureHost = "168.63.129.16/32"
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!in("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", azureHost)
}
