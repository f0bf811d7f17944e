package remoteurl

import (
	"bytes"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// urlPattern finds a URL's scheme, user, address and query. The second form of user has a password
// with a "/" or "?" that should have been escaped.
var urlPattern = pattern.Lazy(
	`([a-zA-Z][a-zA-Z0-9+]*://)([^\s/?]*@|[^\s/:@]+:\d*[^\d/\s][^\s@]*@)?([^\s?'"]*)(\?[^\s'"]*)?`)

// Redact returns a text with all that could be a credential taken out of its URLs: the user and
// password, and the query apart from what selects a git ref.
func Redact(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlPattern().ReplaceAllStringFunc(text, func(url string) string {
		parts := urlPattern().FindStringSubmatch(url)
		scheme, user, address, query := parts[1], parts[2], parts[3], parts[4]
		if !strings.EqualFold(scheme, "ssh://") || strings.Contains(user, ":") {
			user = "" // an ssh login is no secret, but elsewhere a lone user name is often a token
		}
		return scheme + user + address + publicQuery(query)
	})
}

func publicQuery(query string) string {
	kept := slices.DeleteFunc(strings.Split(strings.TrimPrefix(query, "?"), "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return !slices.Contains([]string{"ref", "version", "timeout", "submodules"}, key)
	})
	if len(kept) == 0 {
		return ""
	}
	return "?" + strings.Join(kept, "&")
}

// ConcealCredentials keeps the lines whose URLs may hold a credential out of excerpts.
func ConcealCredentials(file *report.File) {
	line, text := 1, file.Text
	for {
		before, after, found := bytes.Cut(text, []byte("://"))
		if !found {
			return
		}
		end := bytes.IndexAny(after, " \t\r\n")
		if end < 0 {
			end = len(after)
		}
		line, text = line+bytes.Count(before, []byte("\n")), after[end:]
		if !bytes.ContainsAny(after[:end], "@?") {
			continue
		}
		if url := string(before[max(0, len(before)-len("ssh")):]) + "://" + string(after[:end]); Redact(url) != url {
			file.Conceal(line, line)
		}
	}
}

// StoredKey is the name that a download is carried under. It has no credentials: a query may hold
// a token, but may also choose the content, so its digest takes its place.
func StoredKey(ref string) string {
	address, query, found := strings.Cut(ref, "?")
	if !found || strings.HasSuffix(Redact(ref), "?"+query) {
		return Redact(ref)
	}
	return Redact(address) + "#" + digest.Of(query)
}
