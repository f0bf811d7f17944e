package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/report"
)

// urlPattern finds a URL's scheme, user, address and query. The second form of user has a password
// with a "/" or "?" that should have been escaped.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([a-zA-Z][a-zA-Z0-9+]*://)([^\s/?]*@|[^\s/:@]+:\d*[^\d/\s][^\s@]*@)?([^\s?'"]*)(\?[^\s'"]*)?`)
})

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

// concealCredentials keeps the lines whose URLs may hold a credential out of excerpts.
func concealCredentials(file *report.File) {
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

// Tidy makes another program's words fit for a result: no credentials, and each folder of this
// machine, given in turn with what to show for it, replaced.
func Tidy(text string, folders ...string) string {
	return Redact(strings.NewReplacer(folders...).Replace(strings.ToValidUTF8(text, "?")))
}

// Quote adds the last lines that a program printed to a result, one note for each.
func Quote(result *report.Result, program, printed string) *report.Result {
	const most = 20
	lines := slices.DeleteFunc(strings.Split(printed, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range lines[max(0, len(lines)-most):] {
		result = result.Notef(report.Place{}, "%s: %s", program, strings.TrimRight(line, " \r"))
	}
	return result
}
