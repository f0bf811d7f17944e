package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/resource"
	"github.com/laminate-fn/laminate/function/internal/save"
)

// writeOutput writes resources where -o says: stdout for "", a folder that exists, or else a file.
func writeOutput(cmd *cobra.Command, target string, resources []*resource.Resource) error {
	if target == "" {
		return writeStream(cmd.OutOrStdout(), resources)
	}
	info, err := os.Stat(target)
	switch {
	case err != nil || info.Mode().IsRegular():
		var text bytes.Buffer
		if err := writeStream(&text, resources); err != nil {
			return err
		}
		if linked, err := filepath.EvalSymlinks(target); err == nil {
			target = linked // the user named the link, so it is the file behind it that they mean
		}
		return save.Files(cmd.Context(), save.File{Path: target, Data: text.Bytes()})
	case info.IsDir():
		files, results := filesIn(target, resources)
		if err := printResults(cmd, results); err != nil {
			return err
		}
		return save.Files(cmd.Context(), files...)
	}
	device, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeStream(device, resources), device.Close())
}

func writeStream(w io.Writer, resources []*resource.Resource) error {
	docs := make([]*node.Node, len(resources))
	for i, r := range resources {
		docs[i] = r.Root()
	}
	return node.Write(w, docs)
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
