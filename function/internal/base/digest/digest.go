// Package digest makes the fingerprints that packs and the git cache store.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Of fingerprints a list of texts. Carried charts store it, so its method must never change.
func Of(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
