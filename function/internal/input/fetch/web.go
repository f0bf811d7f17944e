package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
)

// maxDownloadTime ends a download that is very slow but never stalls.
const maxDownloadTime = 10 * time.Minute

// A busy server is asked again after firstRetryDelay, which doubles each time, unless it says when.
const (
	maxRetries      = 3
	firstRetryDelay = 250 * time.Millisecond
)

var (
	errStalled  = errors.New("the server did not answer in time")
	errNotFound = errors.New("the server answered 404 Not Found")
)

// Download returns the body of an HTTP GET.
func (n *Network) Download(ctx context.Context, ref string) ([]byte, error) {
	shown := remoteurl.Redact(ref)
	if n.Offline {
		return nil, OfflineError(shown).Suggestf("leave out --offline, or keep a copy of the file beside the kustomization")
	}
	defer n.ShowProgress(shown)()
	data, err := n.Get(ctx, ref)
	switch refusal, refused := errors.AsType[*report.Result](err); {
	case refused:
		return nil, refusal
	case errors.Is(err, osfile.ErrTooLarge):
		return nil, err
	case errors.Is(err, errStalled):
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "downloading %s timed out", shown).
			Suggestf("check that the server can be reached, or allow it longer with timeout=2m in the URL's query")
	case err != nil:
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "%s cannot be downloaded: %s", shown, remoteurl.Redact(err.Error()))
	}
	return data, nil
}

// Get is the bare request, for Ask. It gives up when nothing has come for as long as the URL's timeout.
func (n *Network) Get(ctx context.Context, ref string) ([]byte, error) {
	ctx, stopAll := context.WithTimeoutCause(ctx, maxDownloadTime, errStalled)
	defer stopAll()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, ref, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL") // the parser's reason may quote part of a password
	}
	timeout := remoteurl.ParseTimeout(request.URL.Query().Get("timeout"))
	stall := time.AfterFunc(timeout, func() { stop(errStalled) })
	defer stall.Stop()

	response, err := doWithRetries(n.Hosts.Client(), request, timeout, func() { stall.Reset(timeout) })
	if err != nil {
		return nil, networkCause(err)
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotFound
	case response.StatusCode == http.StatusPartialContent:
		return nil, errors.New("the server answered " + response.Status + ", which is only part of the file")
	case response.StatusCode/100 != 2:
		return nil, errors.New("the server answered " + response.Status)
	}
	data, err := osfile.ReadLimited(progressReader{response.Body, func() { stall.Reset(timeout) }}, response.ContentLength)
	return data, networkCause(err)
}

// doWithRetries repeats a request that is answered 429 or 503, as long as the waits end within the
// timeout. It returns the last answer, and calls progress before and after each wait.
func doWithRetries(
	client *http.Client, request *http.Request, timeout time.Duration, progress func(),
) (*http.Response, error) {
	deadline := time.Now().Add(timeout)
	for retries := 0; ; retries++ {
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable
		delay := retryAfter(response.Header.Get("Retry-After"), firstRetryDelay<<retries)
		if !busy || retries == maxRetries || delay >= time.Until(deadline) {
			return response, nil
		}
		_ = response.Body.Close()
		progress()
		select {
		case <-time.After(delay):
			progress()
		case <-request.Context().Done():
			return nil, context.Cause(request.Context())
		}
	}
}

// retryAfter reads a Retry-After header, which holds seconds or a date.
func retryAfter(header string, fallback time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return fallback
}

// networkCause leaves out the URL, and the addresses that change from run to run.
func networkCause(err error) error {
	if dnsError, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New(dnsError.Err)
	}
	if opError, ok := errors.AsType[*net.OpError](err); ok {
		return opError.Err
	}
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		return urlError.Err
	}
	return err
}

type progressReader struct {
	reader   io.Reader
	progress func()
}

func (w progressReader) Read(p []byte) (int, error) {
	w.progress()
	return w.reader.Read(p)
}
