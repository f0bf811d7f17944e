package revision_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/revision"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func TestRevision(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "revision")
}

var _ = DescribeTable("a revision is the work tree with its changes undone",
	func(change string, more ...string) {
		repo := NewRepository(Tree{".gitignore": "*.env", "app/a": "one", "b": "two", "link": "-> app/a"})
		Run(repo.Dir, "sh", "-c", change)
		GinkgoT().Chdir(repo.Dir)
		commit, err := revision.Open(GinkgoT().Context(), "main", revision.Options{})
		Expect(err).NotTo(HaveOccurred())
		defer commit.Close()

		view := source.NewLoader(commit, source.Options{}).View()
		files, unlisted := view.Below(".")
		Expect(unlisted).To(BeEmpty())
		for i, file := range files {
			files[i] += "=" + string(view.Text(file, source.Exact))
		}
		Expect(files).To(ConsistOf(append(more, ".gitignore=*.env", "app/a=one", "b=two", "link=one")))
		Expect(view.Exists("new")).To(BeFalse())
	},
	Entry("an edit, also through a symlink", "echo edit >app/a"),
	Entry("a staged edit", "echo edit >b && git add b"),
	Entry("a later commit", "git checkout -qb next && git mv b c && git commit -qm move"),
	Entry("a deleted folder", "rm -r app"),
	Entry("a new folder", "mkdir new && touch new/c"),
	Entry("a file in place of a folder", "rm -r app && touch app"),
	Entry("a symlink's new target", "ln -sf b link"),
	Entry("but not an ignored file", "printf key >local.env", "local.env=key"),
)
