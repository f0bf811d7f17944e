package remoteurl

import (
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

func TestRemoteURL(t *testing.T) {
	RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, "remoteurl")
}

var _ = ginkgo.Describe("a git URL", func() {
	entry := func(args ...any) ginkgo.TableEntry { return ginkgo.Entry(nil, args...) }

	ginkgo.DescribeTable("names a repository and a folder",
		func(ref, repo, folder string) {
			parsed, ok := ParseGit(ref)
			Expect(ok).To(BeTrue())
			Expect([]string{parsed.URL, parsed.Folder}).To(Equal([]string{repo, folder}))
		},
		entry("github.com/team/app/deploy/prod?ref=v1", "https://github.com/team/app", "deploy/prod"),
		entry("GitHub.com:team/app", "https://github.com/team/app", "."),
		entry("http://github.com/team/app.git/deploy", "https://github.com/team/app.git", "deploy"),
		entry("git@github.com/team/app//deploy/", "git@github.com:team/app", "deploy"),
		entry("ssh://git@github.com/team/app", "git@github.com:team/app", "."),
		entry("git::HTTPS://example.com/a/b/c.git//deploy", "https://example.com/a/b/c.git", "deploy"),
		entry("https://example.com/a/b/c/d", "https://example.com/a/b", "c/d"),
		entry("https://me:word@example.com:8443/a/b/c//d", "https://me:word@example.com:8443/a/b/c", "d"),
		entry("https://me@example.com/org/project/_git/app/deploy", "https://me@example.com/org/project/_git/app", "deploy"),
		entry("https://example.com/org/_git/app//deploy", "https://example.com/org/_git/app", "deploy"),
		entry("ssh://git@example.com:2222/a/b.git", "ssh://git@example.com:2222/a/b.git", "."),
		entry("org-12@example.com:a/b/c.git/d", "org-12@example.com:a/b/c.git", "d"),
		entry("git@example.com:/srv/app.git", "git@example.com:/srv/app.git", "."),
		entry("file:///srv/repos/app", "file:///srv/repos/app", "."),
		entry("file:///srv/app//a/../b", "file:///srv/app", "b"),
	)

	ginkgo.DescribeTable("is not",
		func(ref string) { Expect(IsGit(ref)).To(BeFalse()) },
		entry("../base"), entry("/srv/app.git"), entry("example.com/team/app"), entry("github.company/team/app"),
		entry("https://example.com"), entry("https://example.com/app"), entry("git@example.com"), entry("file://"),
		entry("https://example.com/a/b//../c"), entry("ext::sh -c x"), entry("-u@example.com:a/b"), entry("git://example.com/a/b"),
	)

	ginkgo.DescribeTable("has options in its query",
		func(query, ref string, timeout time.Duration, submodules bool) {
			parsed, _ := ParseGit("https://example.com/a/b?" + query)
			Expect([]any{parsed.Ref, parsed.Timeout, parsed.Submodules}).To(Equal([]any{ref, timeout, submodules}))
		},
		entry("", "", defaultTimeout, true),
		entry("version=v1&timeout=90&submodules=false", "v1", 90*time.Second, false),
		entry("version=v1&ref=release/2&timeout=1m30s", "release/2", 90*time.Second, true),
		entry("timeout=-1&submodules=perhaps", "", defaultTimeout, true),
		entry("ref=v1&bad=%zz", "", defaultTimeout, true),
	)

	ginkgo.DescribeTable("is shown without credentials",
		func(text, want string) { Expect(Redact(text)).To(Equal(want)) },
		entry("https://me:word@example.com/a/b?ref=v1", "https://example.com/a/b?ref=v1"),
		entry("https://token@example.com/a@b", "https://example.com/a@b"),
		entry("https://me:wo@rd@example.com/a", "https://example.com/a"),
		entry("https://me:wo/r?d@example.com/a", "https://example.com/a"),
		entry("https://example.com:8443/a@b", "https://example.com:8443/a@b"),
		entry("https://example.com/a.yaml?token=word&ref=v1&sig=x", "https://example.com/a.yaml?ref=v1"),
		entry("ssh://git@example.com/a/b", "ssh://git@example.com/a/b"),
		entry("fatal: unable to access 'https://me:word@example.com/a/': no", "fatal: unable to access 'https://example.com/a/': no"),
	)

	ginkgo.It("keeps a line with credentials out of excerpts", func() {
		file := &report.File{Text: []byte("resources:\n- https://example.com/a/b?ref=v1\n\n- https://me:word@example.com/a/b\n- base")}
		ConcealCredentials(file)
		Expect([]bool{file.Conceals(2), file.Conceals(3), file.Conceals(4), file.Conceals(5)}).To(Equal([]bool{false, false, true, false}))
	})
})
