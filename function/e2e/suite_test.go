//go:build e2e

// Package e2e runs laminate under the real kustomize, kpt and container engine. `make e2e` builds
// the binary and the image that it needs.
package e2e

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/laminate-fn/laminate/function/internal/krm/adopt"
)

const (
	top   = "../.."
	image = adopt.DefaultImage
)

func TestHosts(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "hosts")
}

// engine is the container engine that has the image, or "".
var engine string

var _ = BeforeSuite(func() {
	bin, err := filepath.Abs(top + "/bin")
	Expect(err).NotTo(HaveOccurred())
	Expect(filepath.Join(bin, "laminate")).To(BeARegularFile(), "run `make e2e`")
	links := GinkgoT().TempDir()
	for _, name := range []string{"docker", "podman"} {
		if path, err := exec.LookPath(name); engine == "" && err == nil && exec.Command(path, "image", "inspect", image).Run() == nil {
			engine = name
			Expect(os.Symlink(path, filepath.Join(links, "docker"))).To(Succeed()) // the only name that kustomize knows
		}
	}
	GinkgoT().Setenv("PATH", strings.Join([]string{links, bin, os.Getenv("PATH")}, string(os.PathListSeparator)))
	GinkgoT().Setenv("KRM_FN_RUNTIME", engine)
	GinkgoT().Setenv("KPT_FN_RUNTIME", engine) // its name in older kpts
})

// runtime is a way for a host to run laminate. Examples are written for exec.
type runtime string

const (
	asExec      runtime = "exec"
	asContainer runtime = "container"
)

var runtimes = []runtime{asExec, asContainer}

// adapt rewrites a file or a script for the runtime.
func (r runtime) adapt(text string) string {
	if r == asExec {
		return text
	}
	const run = "docker run -i --rm --pull never --network none --read-only "
	return strings.NewReplacer(
		"exec: laminate\n", "image: "+image+"\n",
		"--exec laminate", "--image "+image,
		"exec: {path: laminate}", "container: {image: "+image+"}",
		"| laminate", "| "+run+image,
		"laminate build -o", run+`-v "$PWD:/source" -w /source `+image+" build -o",
	).Replace(text)
}

// workspace is a folder with an example's files.
type workspace struct {
	dir     string
	runtime runtime
}

func newWorkspace(r runtime, files []txtar.File) *workspace {
	if r == asContainer && engine == "" {
		Skip("neither docker nor podman has the image " + image)
	}
	w := &workspace{dir: filepath.Join(GinkgoT().TempDir(), "shop"), runtime: r}
	Expect(os.Mkdir(w.dir, 0o755)).To(Succeed())
	for _, file := range files {
		path := filepath.Join(w.dir, file.Name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(r.adapt(string(file.Data))), 0o644)).To(Succeed())
	}
	return w
}

var hostCommand = regexp.MustCompile(`\b(kpt|kustomize) (fn|build)\b`)

// run runs a script, which must succeed, and returns its stdout.
func (w *workspace) run(script string) string {
	GinkgoHelper()
	for _, command := range hostCommand.FindAllStringSubmatch(script, -1) {
		if _, err := exec.LookPath(command[1]); err != nil {
			Skip(command[1] + " is not on the PATH")
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	var stdout bytes.Buffer
	cmd := exec.CommandContext(ctx, "bash", "-euxo", "pipefail", "-c", w.runtime.adapt(script))
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, &stdout, GinkgoWriter
	Expect(cmd.Run()).To(Succeed(), stdout.String())
	return stdout.String()
}

// runTwice is run for a script whose second run must change no file. It returns the second stdout.
func (w *workspace) runTwice(script string) string {
	GinkgoHelper()
	w.run(script)
	once := w.files()
	stdout := w.run(script)
	Expect(w.files()).To(BeComparableTo(once), "the second run changed a file")
	return stdout
}

func (w *workspace) files() map[string]string {
	files, folder := map[string]string{}, os.DirFS(w.dir)
	Expect(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(name, ".git/") {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		files[name] = string(data)
		return err
	})).To(Succeed())
	return files
}
