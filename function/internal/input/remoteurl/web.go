package remoteurl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// IsWeb reports whether a reference is an HTTP or HTTPS URL.
func IsWeb(ref string) bool {
	scheme, _ := cutScheme(ref)
	return scheme == "https://" || scheme == "http://"
}

// mustBeGit reports whether an HTTP URL, without its query, has a form that only repositories have.
func mustBeGit(address string) bool {
	_, rest := cutScheme(address)
	if _, onGitHub := cutPrefixFold(rest, "github.com/"); onGitHub {
		return !strings.Contains(rest, "/releases/") && !strings.Contains(rest, "/raw/")
	}
	return strings.Contains(rest, "//") || strings.Contains(rest, "/_git/") || strings.Contains(rest+"/", ".git/")
}

// TryFileAndRepository decides whether an HTTP URL names a file or a folder of a git repository.
// If the spelling allows both, it is a file when the server answers with resources. If both fail,
// the error is for whichever the user more likely meant.
//
// download must return the body even if it is not YAML. It is not called if the spelling decides.
func TryFileAndRepository(ref string, download func() ([]byte, []*node.Node, error), checkOut func(Git) error) (isFile bool, err error) {
	repo, maybeRepo := ParseGit(ref)
	address, _, _ := strings.Cut(ref, "?")
	switch {
	case !maybeRepo || fspath.IsManifest(address):
		return true, nil
	case mustBeGit(address):
		return false, checkOut(repo)
	}
	body, documents, fileErr := download()
	if fileErr == nil && !slices.ContainsFunc(documents, func(doc *node.Node) bool { return !doc.IsEmpty() && doc.Get("kind") == nil }) {
		return true, nil
	}
	if err = checkOut(repo); err == nil {
		return false, nil
	}
	asRepo := report.From(err, report.RemoteFailed, report.Place{})
	switch {
	case repo.Ref != "" || asRepo.Code == report.FileMissing || asRepo.Code == report.FileOutsideRoot:
		return false, err
	case fileErr == nil || body != nil:
		return !strings.HasPrefix(http.DetectContentType(body), "text/html"), err
	}
	asFile := report.From(fileErr, report.RemoteFailed, report.Place{})
	if asFile.Code == report.RemoteFailed {
		return false, asFile.Notef(report.Place{}, "nor is it a git repository that can be used: %s", asRepo.Message)
	}
	return false, asFile
}
