package hosts

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Serve starts an HTTP server on a loopback port, for another program to use until stop.
func Serve(ctx context.Context, handler http.Handler) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

// Proxied calls run with the URL of an HTTP proxy that keeps to the rule, or with "" for a nil Rule.
// If run fails after the proxy has refused a host, that is the error.
func (r *Rule) Proxied(ctx context.Context, run func(proxyURL string) error) error {
	if r == nil {
		return run("")
	}
	p := &proxy{rule: r}
	address, stop, err := Serve(ctx, p)
	if err != nil {
		return err
	}
	defer stop()
	if err = run(address); err != nil && p.refusal.Load() != nil {
		return p.refusal.Load()
	}
	return err
}

// ProxyVariables returns the variables that make a program use a proxy for every host.
func ProxyVariables(proxyURL string) []string {
	if proxyURL == "" {
		return nil
	}
	return []string{
		"HTTP_PROXY=" + proxyURL, "HTTPS_PROXY=" + proxyURL, "NO_PROXY=",
		"http_proxy=" + proxyURL, "https_proxy=" + proxyURL, "no_proxy=",
	}
}

// SkipsProxy reports whether a program in Go contacts the host directly, whatever its variables say.
func (h Host) SkipsProxy() bool {
	addr, _ := netip.ParseAddr(h.Name)
	return h.Name == "localhost" || addr.IsLoopback()
}

type proxy struct {
	rule    *Rule
	refusal atomic.Pointer[report.Result]
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodConnect {
		forward := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: p.rule,
			ErrorHandler: p.fail}
		forward.ServeHTTP(w, request)
		return
	}
	server, greeting, err := p.connect(request.Context(), request.Host)
	if err != nil {
		p.fail(w, request, err)
		return
	}
	defer func() { _ = server.Close() }()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(client, io.MultiReader(strings.NewReader(greeting), server))
		_ = client.Close()
	}()
	_, _ = io.Copy(server, buffered)
}

// connect opens a tunnel. Through the user's own proxy, it is that proxy which greets the client.
func (p *proxy) connect(ctx context.Context, hostPort string) (server net.Conn, greeting string, err error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Scheme: "https", Host: hostPort},
		Header: http.Header{}}
	upstream, _ := http.ProxyFromEnvironment(request)
	if upstream == nil {
		server, err = p.rule.dial(ctx, "tcp", hostPort)
		return server, "HTTP/1.1 200 OK\r\n\r\n", err
	}
	if err := p.rule.Check(ctx, request.URL.String()); err != nil {
		return nil, "", err
	}
	if password, _ := upstream.User.Password(); upstream.User != nil {
		request.SetBasicAuth(upstream.User.Username(), password)
		request.Header = http.Header{"Proxy-Authorization": request.Header["Authorization"]}
	}
	if server, err = new(net.Dialer).DialContext(ctx, "tcp", hostOf(upstream).String()); err == nil {
		_ = request.Write(server) // the client sees the tunnel close
	}
	return server, "", err
}

func (p *proxy) fail(w http.ResponseWriter, _ *http.Request, err error) {
	if refusal, ok := errors.AsType[*report.Result](err); ok {
		p.refusal.CompareAndSwap(nil, refusal)
	}
	w.WriteHeader(http.StatusBadGateway)
}
