package hosts

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
)

// Client returns an HTTP client that keeps to the rule, in each redirect too.
func (r *Rule) Client() *http.Client {
	if r == nil {
		return http.DefaultClient
	}
	return &http.Client{Transport: r}
}

// RoundTrip makes a Rule an http.RoundTripper.
func (r *Rule) RoundTrip(request *http.Request) (*http.Response, error) {
	if upstream, _ := http.ProxyFromEnvironment(request); upstream == nil {
		direct := http.Transport{DialContext: r.dial, DisableKeepAlives: true}
		return direct.RoundTrip(request)
	}
	if err := r.Check(request.Context(), request.URL.String()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

// dial judges the very address that it connects to, so a name cannot change its answer in between.
func (r *Rule) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		addr, _ := netip.ParseAddrPort(address) // one that cannot be read is not public
		return r.admit(hostOf(&url.URL{Host: hostPort}), addr.Addr())
	}}
	return dialer.DialContext(ctx, network, hostPort)
}
