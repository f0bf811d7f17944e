package fetch

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/laminate-fn/laminate/function/internal/base/save"
)

// A run that adds to the cache first removes the entries that were not used for maxIdleTime, and
// then those that were used longest ago, down to maxCacheSize.
const (
	maxIdleTime  = 30 * 24 * time.Hour
	maxCacheSize = 1 << 30
)

// Key names an entry of the cache, and encrypts it. Only a run that has all the inputs of a chart can
// read its output, even where CI shares the folder between jobs. A damaged entry counts as missing.
type Key [sha256.Size]byte

// KeyOf returns the key for all that an entry depends on.
func KeyOf(parts ...string) Key {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Key(hash.Sum(nil))
}

func (k Key) fileName() string {
	name := sha256.Sum256(k[:])
	return hex.EncodeToString(name[:])
}

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k[:]) // neither fails for a key of this size
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer
}

// Cached returns an entry of the cache, or else computes and stores it. Offline makes no difference.
func (n *Network) Cached(key Key, compute func() ([]byte, error)) ([]byte, error) {
	if cached := n.load(key); cached.Cached {
		return cached.Data, nil
	}
	data, err := compute()
	if err == nil {
		n.store(key, data)
	}
	return data, err
}

func (n *Network) entriesDir() string { return filepath.Join(n.CacheDir, "entries") }

func (n *Network) load(key Key) Copy {
	if n.CacheDir == "" {
		return Copy{}
	}
	name := filepath.Join(n.entriesDir(), key.fileName())
	sealed, err := os.ReadFile(name)
	if err != nil {
		return Copy{}
	}
	_ = os.Chtimes(name, time.Time{}, time.Now()) // for trim
	data, err := key.cipher().Open(sealed[:0], nil, sealed, nil)
	return Copy{Data: data, Cached: err == nil}
}

// store renames a whole file into place, so no other run sees part of it. A cache that cannot be
// written is no error.
func (n *Network) store(key Key, data []byte) {
	if n.CacheDir == "" || os.MkdirAll(n.entriesDir(), 0o700) != nil {
		return
	}
	n.trimEntries.Do(func() { trim(n.entriesDir(), maxCacheSize) })
	target := filepath.Join(n.entriesDir(), key.fileName())
	folder, err := save.DraftFolder(target)
	if err != nil {
		return
	}
	defer func() { _ = os.RemoveAll(folder) }()
	draft := filepath.Join(folder, "entry")
	if os.WriteFile(draft, key.cipher().Seal(nil, nil, data, nil), 0o600) == nil {
		_ = os.Rename(draft, target)
	}
}

// trim is safe while other runs use the folder, since they read each entry whole.
func trim(folder string, room int64) {
	save.RemoveOldDrafts(folder)
	listed, _ := os.ReadDir(folder)
	var entries []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		if room -= entry.Size(); room < 0 || time.Since(entry.ModTime()) > maxIdleTime {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
