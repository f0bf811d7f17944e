// Package sourcetest sets up the folders, git repositories and servers that tests load from.
package sourcetest

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// Tree gives files' texts by path. "-> target" makes a symbolic link, and "#!" an executable.
type Tree map[string]string

// Write puts the files in a new folder, and returns its real path.
func (t Tree) Write() string {
	ginkgo.GinkgoHelper()
	dir, err := filepath.EvalSymlinks(ginkgo.GinkgoT().TempDir())
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	t.WriteTo(dir)
	return dir
}

// WriteTo puts the files in a folder.
func (t Tree) WriteTo(dir string) {
	ginkgo.GinkgoHelper()
	for name, text := range t {
		name = filepath.Join(dir, name)
		gomega.Expect(os.MkdirAll(filepath.Dir(name), 0o755)).To(gomega.Succeed())
		target, isLink := strings.CutPrefix(text, "-> ")
		switch {
		case isLink:
			gomega.Expect(os.Symlink(target, name)).To(gomega.Succeed())
		case strings.HasPrefix(text, "#!"):
			gomega.Expect(os.WriteFile(name, []byte(text), 0o755)).To(gomega.Succeed())
		default:
			gomega.Expect(os.WriteFile(name, []byte(text), 0o644)).To(gomega.Succeed())
		}
	}
}

// ConfigMap returns the text of an empty ConfigMap.
func ConfigMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// Need returns a program's path, or skips the test without it.
func Need(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		ginkgo.Skip(program + " is not on PATH")
	}
	return path
}

// Run runs a program in a folder and returns what it printed.
func Run(dir, program string, args ...string) string {
	ginkgo.GinkgoHelper()
	command := exec.CommandContext(ginkgo.GinkgoT().Context(), Need(program), args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	gomega.Expect(err).NotTo(gomega.HaveOccurred(), "%s", output)
	return strings.TrimSpace(string(output))
}

// Repository is a git repository on this machine, in a folder called repo.git.
type Repository struct{ Dir string }

// NewRepository commits a tree on the branch main. For the rest of the test git ignores the user's
// settings, and takes submodules from this machine.
func NewRepository(files Tree) Repository {
	ginkgo.GinkgoHelper()
	settings := Tree{"config": "[user]\nname = test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n"}.Write()
	ginkgo.GinkgoT().Setenv("GIT_CONFIG_GLOBAL", filepath.Join(settings, "config"))
	ginkgo.GinkgoT().Setenv("GIT_CONFIG_NOSYSTEM", "1")
	parent := Tree{}.Write()
	Run(parent, "git", "init", "--quiet", "--initial-branch=main", "repo.git")
	repo := Repository{filepath.Join(parent, "repo.git")}
	repo.Commit(files)
	return repo
}

// Git runs git in the repository.
func (r Repository) Git(args ...string) string {
	ginkgo.GinkgoHelper()
	return Run(r.Dir, "git", args...)
}

// Commit adds files.
func (r Repository) Commit(files Tree) {
	ginkgo.GinkgoHelper()
	files.WriteTo(r.Dir)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--message=change")
}

// URL returns the repository's file:// URL.
func (r Repository) URL() string { return "file://" + r.Dir }

// Handler serves the repository over HTTP, as /team/repo.git and /team/repo.
func (r Repository) Handler() http.Handler {
	return &cgi.Handler{
		Path: Need("git"), Args: []string{"http-backend"}, Root: "/team", Stderr: ginkgo.GinkgoWriter,
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Dir), "GIT_HTTP_EXPORT_ALL=1"},
	}
}

// Serve starts a server on the loopback address for the rest of the test, and returns its URL.
func Serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	ginkgo.DeferCleanup(server.Close)
	return server.URL
}

// Told gives all that a result tells its reader, on one line.
func Told(err error) string {
	ginkgo.GinkgoHelper()
	result, ok := errors.AsType[*report.Result](err)
	gomega.Expect(ok).To(gomega.BeTrue(), "not a result: %v", err)
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %v", result.Code, result)
	for _, note := range result.Related {
		fmt.Fprintf(&text, " (%s)", note.Message)
	}
	if help := result.Help(); help != "" {
		text.WriteString(" => " + help)
	}
	return text.String()
}

// Chart returns the files of a chart called app in a folder. It renders one ConfigMap that shows
// its values and its release.
func Chart(folder string) Tree {
	return Tree{
		path.Join(folder, "Chart.yaml"):  "apiVersion: v2\nname: app\nversion: 1.2.3\n",
		path.Join(folder, "values.yaml"): "size: small\nlimits: {cpu: 1}\n",
		path.Join(folder, "large.yaml"):  "size: large\n",
		path.Join(folder, "templates/map.yaml"): ConfigMap("{{ .Release.Name }}-app") +
			"data:\n  values: {{ toJson .Values | quote }}\n  namespace: {{ .Release.Namespace }}\n  kube: {{ .Capabilities.KubeVersion }}\n",
	}
}

// ServeChart starts a chart repository that holds Chart, and returns its URL.
func ServeChart() string {
	ginkgo.GinkgoHelper()
	dir := Chart("app").Write()
	Run(dir, "helm", "package", "app")
	Run(dir, "helm", "repo", "index", ".")
	return Serve(http.FileServer(http.Dir(dir)))
}
