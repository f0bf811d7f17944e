package source

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
)

// download is a file fetched over HTTP.
type download struct {
	url   string
	data  []byte
	files memo[Use, *File]
	used  atomic.Bool // a repository's web page is fetched, but not used
}

// downloadName is the one file of a carried download.
const downloadName = "content"

// slowest ends a download that never quite stalls.
const slowest = 10 * time.Minute

var errStalled = errors.New("the server did not answer in time")

func isWebURL(ref string) bool {
	scheme, _ := cutScheme(ref)
	return scheme == "https://" || scheme == "http://"
}

// webEntry returns the file or the repository folder at a URL. Where the spelling leaves it open,
// it is a file if the server answers with resources.
func (l *Loader) webEntry(ref string, from *tree) (*File, *Dir, error) {
	repo, maybeRepo := parseGitURL(ref)
	address, _, _ := strings.Cut(ref, "?")
	if !maybeRepo || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(address)) {
		file, err := l.webFile(ref, Parsed)
		return file, nil, err
	}
	var asFile error
	if !marksRepository(address) {
		if asFile = l.probe(ref); asFile == nil {
			file, err := l.webFile(ref, Parsed)
			return file, nil, err
		}
	}
	dir, err := l.remoteDir(repo, from)
	if err == nil || asFile == nil {
		return nil, dir, err
	}
	return l.neither(ref, repo, asFile, err)
}

// marksRepository reports whether a URL, less its query, is spelt as only a repository's is.
func marksRepository(address string) bool {
	_, rest := cutScheme(address)
	if _, onGitHub := cutPrefixFold(rest, "github.com/"); onGitHub {
		return !strings.Contains(rest, "/releases/") && !strings.Contains(rest, "/raw/")
	}
	return strings.Contains(rest, "//") || strings.Contains(rest, "/_git/") || strings.Contains(rest+"/", ".git/")
}

var errNotResources = errors.New("the answer holds no resources")

func (l *Loader) probe(ref string) error {
	d, err := l.download(ref)
	if err != nil {
		return err
	}
	file, err := d.file(l, Parsed)
	if err != nil || slices.ContainsFunc(file.Documents, func(doc *node.Node) bool { return !doc.IsEmpty() && doc.Get("kind") == nil }) {
		return errNotResources
	}
	return nil
}

// neither reports a URL that failed both as a file and as a repository, as the one that was meant.
func (l *Loader) neither(ref string, repo gitURL, asFile, asRepo error) (*File, *Dir, error) {
	repoResult := report.From(asRepo, report.RemoteFailed, report.Place{})
	if repo.ref != "" || repoResult.Code == report.FileMissing || repoResult.Code == report.FileOutsideRoot {
		return nil, nil, asRepo
	}
	if d, err := l.download(ref); err == nil {
		if strings.HasPrefix(http.DetectContentType(d.data), "text/html") {
			return nil, nil, asRepo
		}
		file, err := l.webFile(ref, Parsed)
		return file, nil, err
	}
	fileResult := report.From(asFile, report.RemoteFailed, report.Place{})
	if fileResult.Code == report.RemoteFailed {
		return nil, nil, fileResult.Notef(report.Place{}, "nor is it a git repository that can be used: %s", repoResult.Message)
	}
	return nil, nil, fileResult
}

func (l *Loader) webFile(ref string, use Use) (*File, error) {
	d, err := l.download(ref)
	if err != nil {
		return nil, err
	}
	d.used.Store(true)
	return d.file(l, use)
}

func (d *download) file(l *Loader, use Use) (*File, error) {
	return d.files.get(use, func() (*File, error) { return l.newFile(Redact(d.url), Content{Data: d.data}, use) })
}

func (d *download) remote() Remote {
	remote := Remote{URL: carriedURL(d.url)}
	remote.Add(downloadName, d.data)
	return remote
}

// carriedURL names a download without its credentials. A query may hold a token or choose the
// content, so a digest stands for it.
func carriedURL(ref string) string {
	address, query, found := strings.Cut(ref, "?")
	if !found || strings.HasSuffix(Redact(ref), "?"+query) {
		return Redact(ref)
	}
	return Redact(address) + "#" + digest(query)
}

func (l *Loader) download(ref string) (*download, error) {
	return l.downloads.get(ref, func() (*download, error) {
		data, err := l.obtain(ref)
		return &download{url: ref, data: data}, err
	})
}

func (l *Loader) obtain(ref string) ([]byte, error) {
	shown := Redact(ref)
	if files, ok := l.carriedRemote(Remote{URL: carriedURL(ref)}); ok {
		content, err := files.FS().Read("/"+downloadName, Exact)
		if err != nil {
			return nil, report.Errorf(report.ConfigInvalid, report.Place{}, "the carried copy of %s is damaged", shown).Suggestf(recarry)
		}
		return content.Data, nil
	}
	switch {
	case !l.options.Network.Allowed:
		return nil, notCarried(shown)
	case l.options.Network.Offline:
		return nil, offline(shown).Suggestf("leave out --offline, or keep a copy of the file beside the kustomization")
	}
	defer l.track(shown)()
	data, err := get(l.ctx, ref)
	switch {
	case errors.Is(err, errTooLarge):
		return nil, tooLarge(shown)
	case errors.Is(err, errStalled):
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "downloading %s timed out", shown).
			Suggestf("check that the server can be reached, or allow it longer with timeout=2m in the URL's query")
	case err != nil:
		return nil, report.Errorf(report.RemoteFailed, report.Place{}, "%s cannot be downloaded: %s", shown, Redact(err.Error()))
	}
	return data, nil
}

// get downloads a file, and gives up when nothing has come for as long as the URL's timeout.
func get(ctx context.Context, ref string) ([]byte, error) {
	ctx, stopAll := context.WithTimeoutCause(ctx, slowest, errStalled)
	defer stopAll()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, ref, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL") // the parser's reason may quote part of a password
	}
	patience := parseTimeout(request.URL.Query().Get("timeout"))
	stall := time.AfterFunc(patience, func() { stop(errStalled) })
	defer stall.Stop()

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, networkCause(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, errors.New("the server answered " + response.Status)
	}
	data, err := readLimited(watchedReader{response.Body, func() { stall.Reset(patience) }}, response.ContentLength)
	return data, networkCause(err)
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

type watchedReader struct {
	reader   io.Reader
	progress func()
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.progress()
	return w.reader.Read(p)
}
