package plugin

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
)

// explainStart says why a program could not be started. It returns nil for a name that is neither
// on the PATH nor in the tree, since that program is simply not installed.
func (c *call) explainStart(written string, err error) *report.Result {
	name, isPath := path.Base(written), strings.Contains(written, "/")
	failed := func(reason string) *report.Result {
		return c.errorf(report.PluginFailed, "failed to run %s: %s", name, reason)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return failed("it is not an executable file").Suggestf("run chmod +x on it")
	case isPath && c.isFile(written) || !isPath && program.Find(written) != "":
		return failed("the interpreter that its first line names does not exist").
			Suggestf("correct its #! line, which must not end in a carriage return")
	}
	const rule = "exec.path starts at the folder of the kustomization that runs the function"
	switch meant := c.pathMeant(written); {
	case isPath && meant == "":
		return failed("there is no such file").Suggestf("correct the path; %s", rule)
	case isPath:
		return failed("there is no such file").Suggestf("write %s, as %s", meant, rule)
	case meant != "":
		return failed("a name without a slash is looked for only on the PATH").Suggestf("write %s", meant)
	}
	return nil
}

// pathMeant looks for a program from the other places where its path may be thought to start: the
// config's folder, the layer's and the working directory. It returns the path from the layer.
func (c *call) pathMeant(written string) string {
	for _, start := range []string{path.Dir(c.config.Origin().Path()), c.dir.Path(), "."} {
		meant, err := filepath.Rel(c.dir.Path(), path.Join(start, written))
		if err != nil || !c.isFile(meant) {
			continue
		}
		if filepath.IsLocal(meant) {
			return "./" + filepath.ToSlash(meant)
		}
		return filepath.ToSlash(meant)
	}
	return ""
}

func (c *call) isFile(name string) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.folder, name)
	}
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
