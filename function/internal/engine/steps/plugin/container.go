package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/program"
)

// containerCommand is the `docker run` that kustomize would start.
func (c *call) containerCommand(spec runtimeutil.ContainerSpec) (program.Command, error) {
	if strings.HasPrefix(spec.Image, "-") {
		return program.Command{}, c.errorf(report.SpecInvalid, "has an image that starts with a dash, so docker would take it for an option")
	}
	mounts, err := c.mounts(spec.StorageMounts)
	if err != nil {
		return program.Command{}, err
	}
	network, user := runtimeutil.NetworkNameNone, "nobody"
	if spec.Network {
		network = runtimeutil.NetworkNameHost
	}
	if c.runner.AsCurrentUser {
		user = fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
	}
	return program.Command{Path: "docker", Args: slices.Concat(
		[]string{"run", "--rm", "-i", "-a", "STDIN", "-a", "STDOUT", "-a", "STDERR"},
		[]string{"--network", string(network), "--user", user, "--security-opt=no-new-privileges"},
		mounts,
		runtimeutil.NewContainerEnvFromStringSlice(slices.Concat(spec.Env, c.runner.Env)).GetDockerFlags(),
		[]string{spec.Image},
	)}, nil
}

// mounts returns docker's options for the mounts of the config, then those of the command line.
func (c *call) mounts(declared []runtimeutil.StorageMount) ([]string, error) {
	all := slices.Clone(declared)
	for _, mount := range declared {
		if err := c.checkMount(mount); err != nil {
			return nil, err
		}
	}
	for _, flag := range c.runner.Mounts {
		all = append(all, runtimeutil.StringToStorageMount(flag))
	}
	var args []string
	for _, mount := range all {
		if !filepath.IsAbs(mount.Src) {
			mount.Src = filepath.Join(c.folder, mount.Src)
		}
		args = append(args, "--mount", mount.String())
	}
	return args, nil
}

func (c *call) checkMount(mount runtimeutil.StorageMount) error {
	if strings.ContainsAny(mount.MountType+mount.Src+mount.DstPath, ",\"\n") {
		return c.errorf(report.SpecInvalid, "has a mount with a comma, a quote or a line break, which docker would read as further options")
	}
	if !filepath.IsLocal(filepath.Clean(mount.Src)) || c.leavesRemoteLayer(mount.Src) {
		return c.errorf(report.FileOutsideRoot, "mounts a path outside %s, the folder of its kustomization", c.dir.Path()).
			Suggestf("give src as a relative path inside that folder, or mount it yourself with --mount")
	}
	return nil
}

// leavesRemoteLayer reports whether a symbolic link would show this machine's files to a remote layer.
func (c *call) leavesRemoteLayer(src string) bool {
	if _, _, _, remote := c.dir.Repo(); !remote {
		return false
	}
	target, err := filepath.EvalSymlinks(filepath.Join(c.folder, src))
	if err != nil {
		return false // docker says that it is missing
	}
	inside, err := filepath.Rel(c.folder, target)
	return err != nil || !filepath.IsLocal(inside)
}
