package fetch

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
)

// ErrNotCached is Keep's error for a file that --offline cannot serve.
var ErrNotCached = errors.New("it is not in the cache")

// Copy is a server's answer for a file.
type Copy struct {
	// Data is empty if the server has no such file.
	Data []byte
	// Cached is set for the answer that an earlier run got.
	Cached bool
}

// Keep downloads a file that the server may lack, and caches the answer if accept takes it.
// Offline it returns the cached answer. If the download fails, it returns that answer with the error.
// The error is a *report.Result only if the rule on hosts refuses the download.
func (n *Network) Keep(ctx context.Context, ref string, accept func([]byte) error) (Copy, error) {
	key := digest.Of(remoteurl.StoredKey(ref))
	if n.Offline {
		if cached := n.cached(key); cached.Cached {
			return cached, nil
		}
		return Copy{}, ErrNotCached
	}
	defer n.ShowProgress(remoteurl.Redact(ref))()
	data, err := get(ctx, n.Hosts.Client(), ref)
	if err == nil {
		err = accept(data)
	}
	if refusal, refused := errors.AsType[*report.Result](err); refused {
		return Copy{}, refusal
	}
	if err != nil && !errors.Is(err, errNotFound) {
		return n.cached(key), errors.New(remoteurl.Redact(err.Error()))
	}
	n.store(key, data)
	return Copy{Data: data}, nil
}

func (n *Network) downloadsDir() string { return filepath.Join(n.CacheDir, "downloads") }

func (n *Network) cached(key string) Copy {
	if n.CacheDir == "" {
		return Copy{}
	}
	data, err := os.ReadFile(filepath.Join(n.downloadsDir(), key))
	return Copy{Data: data, Cached: err == nil}
}

// store renames a whole file into place, so no other run sees part of it. A cache that cannot be
// written is no error.
func (n *Network) store(key string, data []byte) {
	if n.CacheDir == "" || os.MkdirAll(n.downloadsDir(), 0o700) != nil {
		return
	}
	n.cleanDownloads.Do(func() { save.RemoveOldDrafts(n.downloadsDir()) })
	target := filepath.Join(n.downloadsDir(), key)
	folder, err := save.DraftFolder(target)
	if err != nil {
		return
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if draft := filepath.Join(folder, key); os.WriteFile(draft, data, 0o600) == nil {
		_ = os.Rename(draft, target)
	}
}
