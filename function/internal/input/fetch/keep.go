package fetch

import (
	"context"
	"errors"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// ErrNotCached is Ask's error for a file that --offline cannot serve.
var ErrNotCached = errors.New("it is not in the cache")

// Copy is a server's answer for a file.
type Copy struct {
	// Data is empty if the server has no such file.
	Data []byte
	// Cached is set for the answer that an earlier run got.
	Cached bool
}

// Keep is Ask for a file over HTTP, whose answer counts only if accept takes it.
func (n *Network) Keep(ctx context.Context, ref string, accept func([]byte) error) (Copy, error) {
	return n.Ask(KeyOf("download", remoteurl.StoredKey(ref)), remoteurl.Redact(ref), func() ([]byte, error) {
		data, err := n.Get(ctx, ref)
		switch {
		case errors.Is(err, errNotFound):
			return nil, nil
		case err != nil:
			return nil, err
		}
		return data, accept(data)
	})
}

// AskOnce is Ask for what never changes, so a cached answer always serves.
func (n *Network) AskOnce(key Key, what string, request func() ([]byte, error)) (Copy, error) {
	if cached := n.load(key); cached.Cached {
		return cached, nil
	}
	return n.Ask(key, what, request)
}

// Ask puts a request to a server, and caches the answer, which is empty if the server has no such file.
// Offline it returns the cached answer. If the request fails, it returns that answer with the error.
// The error is a *report.Result only if the rule on hosts refuses the request.
func (n *Network) Ask(key Key, what string, request func() ([]byte, error)) (Copy, error) {
	if n.Offline {
		if cached := n.load(key); cached.Cached {
			return cached, nil
		}
		return Copy{}, ErrNotCached
	}
	defer n.ShowProgress(what)()
	data, err := request()
	if refusal, refused := errors.AsType[*report.Result](err); refused {
		return Copy{}, refusal
	}
	if err != nil {
		return n.load(key), errors.New(remoteurl.Redact(networkCause(err).Error()))
	}
	n.store(key, data)
	return Copy{Data: data}, nil
}
