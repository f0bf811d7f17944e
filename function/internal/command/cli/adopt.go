package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/adopt"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
)

type adoptCommand struct {
	*cobra.Command
	flags   *buildFlags
	request adopt.Request
	all     bool
	check   bool
}

func newAdoptCommand() *cobra.Command {
	c := &adoptCommand{Command: &cobra.Command{
		Use:   "adopt DIR [OVERLAY...]",
		Short: "Make a kustomize tree a kpt package",
		Long: `Make DIR a kpt package that renders each OVERLAY, a folder in it, into rendered/,
all in one step. Running it again refreshes every overlay adopted so far. With
no OVERLAY and no --all or --check, it lists the candidates.`,
		Example: `  laminate adopt . overlays/prod overlays/staging
  laminate adopt . --all --exec laminate
  laminate adopt . --check`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFolders,
	}}
	set := c.Flags()
	set.BoolVar(&c.all, "all", false, "adopt every kustomization that no other includes")
	set.BoolVar(&c.check, "check", false, "write nothing, and exit 1 if a file is stale")
	set.BoolVar(&c.request.KeepLocal, "keep-local", false,
		"in a fetched package, keep the files that differ from upstream's")
	set.BoolVar(&c.request.AllowSecretFiles, "allow-secret-files", false,
		"render Secrets from files where git cannot be asked")
	set.StringVar(&c.request.Runner.Image, "image", "", "the `image` that kpt runs (at first "+adopt.DefaultImage+")")
	set.StringVar(&c.request.Runner.Exec, "exec", "", "have kpt run this `binary`, which reads the package's files itself")
	c.MarkFlagsMutuallyExclusive("image", "exec")
	c.flags = addBuildFlags(c.Command)
	c.RunE = func(_ *cobra.Command, args []string) error { return c.run(args[0], args[1:]) }
	return c.Command
}

func (c *adoptCommand) run(dir string, overlays []string) (err error) {
	if !save.FolderExists(dir) {
		return fmt.Errorf("%s is not a folder", dir)
	}
	c.request.Dir, c.request.Options, c.request.Open = dir, c.flags.Options, c.open
	switch {
	case c.all && len(overlays) > 0:
		return usagef("give either overlays or --all")
	case c.all:
		c.request.Folders, err = c.candidates()
	case len(overlays) == 0 && !c.check:
		return c.list()
	default:
		c.request.Folders, err = foldersIn(dir, overlays)
	}
	if err != nil {
		return err
	}
	plan, results := adopt.Prepare(c.Context(), c.request)
	if err := printResults(c.Command, results); err != nil {
		return err
	}
	if c.check {
		return c.reportStale(plan)
	}
	return c.apply(plan)
}

func (c *adoptCommand) open(anyFile bool) *source.Loader {
	flags := *c.flags
	if flags.LoadRestrictor = option.RootOnly; anyFile {
		flags.LoadRestrictor = option.Unrestricted
	}
	return flags.open(c.Command, source.Disk(c.request.Dir)).loader
}

// foldersIn takes paths from dir, or from the working directory as a shell completes them.
func foldersIn(dir string, paths []string) ([]string, error) {
	folders := make([]string, len(paths))
	for i, path := range paths {
		if !save.FolderExists(filepath.Join(dir, path)) && save.FolderExists(path) {
			top, _ := filepath.Abs(dir)
			path, _ = filepath.Abs(path)
			path, _ = filepath.Rel(top, path)
		}
		if !filepath.IsLocal(path) {
			return nil, usagef("%s is not inside %s", paths[i], dir)
		}
		folders[i] = filepath.ToSlash(filepath.Clean(path))
	}
	return folders, nil
}

func (c *adoptCommand) candidates() ([]string, error) {
	loader := c.open(c.flags.LoadRestrictor == option.Unrestricted)
	defer loader.Close()
	found := fleet.FindOverlays(fleet.Tree{Loader: loader}, []string{"."})
	if len(found.Targets) == 0 {
		return nil, report.Errorf(report.FileMissing, report.Place{}, "there is no overlay in or below %s", c.request.Dir)
	}
	folders := collect.Map(found.Targets, func(target fleet.Target) string { return target.Name })
	return folders, printResults(c.Command, found.Results)
}

func (c *adoptCommand) list() error {
	folders, err := c.candidates()
	if err != nil {
		return err
	}
	for _, folder := range folders {
		fmt.Fprintln(c.OutOrStdout(), report.Printable(host.ShellWord(folder)))
	}
	fmt.Fprintln(c.ErrOrStderr(), "Nothing was written. Name the overlays to adopt, or give --all.")
	return nil
}

func (c *adoptCommand) reportStale(plan *adopt.Plan) error {
	for _, change := range plan.Changes {
		c.say("stale: %s", change.Path)
	}
	if len(plan.Changes) > 0 {
		return fmt.Errorf("the package is stale; run `laminate adopt %s %s`", host.ShellWord(c.request.Dir), host.ShellWord(plan.Overlays[0].Folder))
	}
	c.say("The package is up to date.")
	return nil
}

func (c *adoptCommand) apply(plan *adopt.Plan) error {
	if len(plan.Changes) == 0 {
		return c.reportStale(plan)
	}
	for _, secret := range plan.Secrets {
		fmt.Fprintf(c.ErrOrStderr(), "warning: %s feeds a secretGenerator, and is copied into %s; "+
			"a container renders it only after adopt --allow-secret-files\n",
			report.Printable(secret), adopt.CarriedFile)
	}
	if err := c.write(plan.Changes); err != nil {
		return err
	}
	for _, adopted := range plan.Overlays {
		c.say("kpt renders %s into %s", adopted.Folder, adopted.Output)
	}
	c.say("It ignores %s, and laminate carries %s.", report.Count(plan.Ignored, "file"), report.Count(plan.Carried, "file"))
	c.say("kpt reformats every other YAML and JSON file, so commit your work first. Then run:")
	if plan.Exec {
		c.say("  kpt fn render %s --allow-exec", host.ShellWord(c.request.Dir))
	} else {
		c.say("  kpt fn render %s", host.ShellWord(c.request.Dir))
	}
	return nil
}

func (c *adoptCommand) write(changes []adopt.Change) error {
	var files []save.File
	for _, change := range changes {
		if file := (save.File{Path: filepath.Join(c.request.Dir, change.Path), Data: change.Data}); file.Data != nil {
			if err := os.MkdirAll(filepath.Dir(file.Path), 0o777); err != nil {
				return err
			}
			files = append(files, file)
		}
	}
	if err := save.Files(c.Context(), files...); err != nil {
		return err
	}
	for _, change := range changes {
		if change.Data != nil {
			c.say("wrote %s", change.Path)
		} else if err := os.Remove(filepath.Join(c.request.Dir, change.Path)); err != nil {
			return err
		} else {
			c.say("removed %s", change.Path)
		}
	}
	return nil
}

func (c *adoptCommand) say(format string, args ...any) {
	fmt.Fprintln(c.OutOrStdout(), report.Printable(fmt.Sprintf(format, args...)))
}
