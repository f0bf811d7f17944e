package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/base/save"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// writeOutput writes resources where -o says: stdout for "", a folder that exists, or else a file.
func writeOutput(cmd *cobra.Command, target string, resources []*resource.Resource) error {
	if target == "" {
		return writeStream(cmd.OutOrStdout(), resources)
	}
	info, err := os.Stat(target)
	if err == nil && info.IsDir() {
		files, results := filesIn(target, resources)
		if err := printResults(cmd, results); err != nil {
			return err
		}
		return save.Output(cmd.Context(), files...)
	}
	// The user named the symlink, so it is the file behind it that they mean.
	path, isDescriptor, linkErr := osfile.FollowSymlinks(target)
	switch {
	case linkErr != nil:
		return fmt.Errorf("cannot write %s: %w", target, fspath.WithoutPath(linkErr))
	case isDescriptor || err == nil && !info.Mode().IsRegular():
		return appendStream(cmd, target, info, resources)
	}
	var text bytes.Buffer
	if err := writeStream(&text, resources); err != nil {
		return err
	}
	return save.Output(cmd.Context(), save.File{Path: path, Data: text.Bytes()})
}

// appendStream writes to a device, a pipe or an open file such as /dev/stdout, after what it holds.
func appendStream(cmd *cobra.Command, target string, info fs.FileInfo, resources []*resource.Resource) error {
	// Opening stdout again would lose the offset that we share with the shell, and fails for a socket.
	if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(info, stdout) {
		return writeStream(cmd.OutOrStdout(), resources)
	}
	stream, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeStream(stream, resources), stream.Close())
}

func writeStream(w io.Writer, resources []*resource.Resource) error {
	return node.Write(w, collect.Map(resources, (*resource.Resource).Root))
}

// filesIn gives each resource the file that kustomize would, or says why it cannot have it.
func filesIn(folder string, resources []*resource.Resource) ([]save.File, report.Results) {
	var (
		files     []save.File
		log       report.Log
		owners    = map[string]*resource.Resource{}
		qualified = spansNamespaces(resources)
	)
	for _, r := range resources {
		name, at := fileName(r, qualified), r.Root().Get("metadata", "name").Origin()
		if strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name) {
			log.Add(report.Errorf(report.OutputConflict, at, "%s cannot have a file of its own: %q is not a file name", r, name).
				Suggestf("rename it, or give -o a file"))
		} else if owner := owners[name]; owner != nil {
			log.Add(report.Errorf(report.OutputConflict, at, "%s and %s would both be written to %s", owner, r, name).
				Notef(owner.At(), "the other one").Suggestf("rename one, or give -o a file"))
		}
		owners[name] = r
		files = append(files, save.File{Path: filepath.Join(folder, name), Data: node.Append(nil, r.Root())})
	}
	return files, log.Results()
}

func spansNamespaces(resources []*resource.Resource) bool {
	namespaces := map[string]bool{}
	for _, r := range resources {
		if !r.ClusterScoped() {
			namespaces[r.Key().Namespace] = true
		}
	}
	return len(namespaces) > 1
}

func fileName(r *resource.Resource, qualified bool) string {
	key := r.Key()
	parts := slices.DeleteFunc([]string{key.Group, key.Version, key.Kind}, func(part string) bool { return part == "" })
	if qualified && !r.ClusterScoped() {
		parts = slices.Insert(parts, 0, key.Namespace)
	}
	return strings.ToLower(fmt.Sprintf("%s_%s.yaml", strings.Join(parts, "_"), key.Name))
}
