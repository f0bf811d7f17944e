package plugin

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/shlex"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
)

// longestVariable is the most that Linux takes in one variable of the environment.
const longestVariable = 128<<10 - 1

// runLegacy runs one of kustomize's older plugins: a program in the plugin home that is given its
// config as a file, and plain resources on stdin.
func (c *call) runLegacy(config []byte, input io.Reader) ([]byte, error) {
	executable, err := c.findLegacy()
	if err != nil {
		return nil, err
	}
	args, err := c.legacyArguments()
	if err != nil {
		return nil, err
	}
	configFile, err := writeTemporary(config)
	if err != nil {
		return nil, c.errorf(report.PluginFailed, "cannot be given its config: no temporary file can be written")
	}
	defer func() { _ = os.Remove(configFile) }()

	env := append(os.Environ(), "KUSTOMIZE_PLUGIN_CONFIG_ROOT="+c.folder)
	if variable := "KUSTOMIZE_PLUGIN_CONFIG_STRING=" + string(config); len(variable) <= longestVariable {
		env = append(env, variable)
	}
	home := strings.TrimSuffix(executable, filepath.Base(executable))
	return c.execute(program.Command{Path: executable, Args: append([]string{configFile}, args...), Env: env, Stdin: input},
		configFile, c.config.Origin().Path(), home, "")
}

func (c *call) findLegacy() (string, error) {
	kind := c.config.Get("kind").Text()
	place := path.Join(c.config.Get("apiVersion").Text(), strings.ToLower(kind), kind)
	if !filepath.IsLocal(place) {
		return "", c.errorf(report.SpecInvalid, "has an apiVersion or kind that leads out of the plugin home")
	}
	if home := pluginHome(); home != "" {
		executable := filepath.Join(home, place)
		if _, err := os.Stat(executable); err == nil {
			return filepath.Abs(executable)
		}
		if _, err := os.Stat(executable + ".so"); err == nil {
			return "", c.errorf(report.PluginFailed, "is a Go plugin (%s.so), which only the kustomize binary that it was built for can load", place).
				Suggestf("build it as an executable, or as a KRM function")
		}
	}
	return "", c.errorf(report.PluginFailed, "has no config.kubernetes.io/function annotation, and the plugin home has no %s", place).
		Suggestf("add the annotation, or set KUSTOMIZE_PLUGIN_HOME; one of kustomize's own plugins has apiVersion: builtin")
}

// pluginHome returns the first of kustomize's places for plugins that exists, or "".
func pluginHome() string {
	places := []string{os.Getenv("KUSTOMIZE_PLUGIN_HOME")}
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		places = append(places, filepath.Join(config, "kustomize", "plugin"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		places = append(places, filepath.Join(home, ".config", "kustomize", "plugin"), filepath.Join(home, "kustomize", "plugin"))
	}
	for _, place := range places {
		if _, err := os.Stat(place); err == nil {
			return place
		}
	}
	return ""
}

// legacyArguments returns the words of argsOneLiner, then the lines of argsFromFile.
func (c *call) legacyArguments() ([]string, error) {
	args, err := shlex.Split(c.config.Get("argsOneLiner").Text())
	if err != nil {
		return nil, c.errorf(report.SpecInvalid, "has an argsOneLiner that cannot be split: %v", err)
	}
	ref := c.config.Get("argsFromFile")
	if ref.TextOrEmpty() == "" {
		return args, nil
	}
	file, err := c.dir.Exact(ref.Text())
	if err != nil {
		return nil, report.From(err, report.FileUnreadable, ref.Origin())
	}
	for line := range strings.Lines(string(file.Data)) {
		if arg := strings.TrimRight(strings.TrimLeft(line, " "), "\r\n"); arg != "" {
			args = append(args, arg)
		}
	}
	return args, nil
}

func writeTemporary(data []byte) (string, error) {
	file, err := os.CreateTemp("", "laminate-plugin-config-")
	if err != nil {
		return "", err
	}
	_ = file.Close()
	return file.Name(), os.WriteFile(file.Name(), data, 0o600)
}
