package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// digest fingerprints a list of texts. Carried charts store it, so its method must never change.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
