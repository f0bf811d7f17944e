package host

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/config"
)

// carriedFiles are the copies in a Carried, which can go stale.
type carriedFiles struct {
	source.FS
	// at is the place of every result, so that they fold into one.
	at report.Place
	// overlay is the folder being built.
	overlay   string
	originals *packageDisk
	// fetched means that the package came from `kpt pkg get`, so that a YAML file's copy may be the newer one.
	fetched bool
}

func (c carriedFiles) Read(name string, use source.Use) (source.Content, error) {
	content, err := c.FS.Read(name, use)
	if err != nil {
		return content, err
	}
	file := display(name)
	content.Result = report.Infof(report.FileCarried, c.at, "%s is read from its carried copy", file)
	if original, ok := c.originals.read(file); ok && (!c.fetched || !fspath.IsYAML(file)) &&
		config.Digest(original) != config.Digest(content.Data) {
		content.Result = report.Errorf(report.FileOutdated, report.InFile(file),
			"this file differs from its carried copy")
	}
	if !c.fetched && c.originals.lacks(file) {
		content.Result = report.Errorf(report.FileOutdated, report.InFile(file),
			"this file is gone, but is still carried")
	}
	content.Result.Suggestf("after a change to the original, run `laminate adopt . %s` in the package",
		ShellWord(c.overlay))
	return content, err
}

// ShellWord returns text as one word of a command line, for a shell or for a Kptfile's exec.
func ShellWord(text string) string {
	if text != "" && strings.IndexFunc(text, func(r rune) bool { return !isPortable(r) && r != '/' }) < 0 {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
