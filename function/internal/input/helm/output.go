package helm

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/program"
	"github.com/laminate-fn/laminate/function/internal/input/source"
)

// releaseTime is how long helm may take for a release, whose templates are a stranger's code.
const releaseTime = time.Minute

// output returns the release's documents, and starts helm only if the cache lacks them.
func (in *installation) output(ctx context.Context) (*source.File, error) {
	if err := in.checkOwnSchemas(ctx); err != nil {
		return nil, err
	}
	if in.inflater.Options.Steady {
		in.chance = in.chart.chance()
	}
	in.noteChance(in.values...)
	in.noteChance(valuesFile{data: in.replaced["values.yaml"]})
	output, err := in.inflater.Network.Cached(in.key(ctx), func() ([]byte, error) {
		output, err := in.run(ctx)
		return []byte(output), err
	})
	if err != nil {
		return nil, err
	}
	return in.parse(string(output))
}

func (in *installation) checkOwnSchemas(ctx context.Context) error {
	if in.spec.SkipSchemaValidation {
		return nil
	}
	_, err := in.inflater.schemaChecks.Get(in.chart, func() (_ struct{}, err error) {
		for _, name := range in.chart.files.names() {
			err = cmp.Or(err, in.checkSchemas(ctx, path.Join(in.shown, name), in.chart.files[name], 0))
		}
		return struct{}{}, err
	})
	return err
}

// key covers all that the output depends on.
func (in *installation) key(ctx context.Context) fetch.Key {
	arguments := slices.Concat(in.TemplateArguments("", nil), in.spec.TemplateArguments())
	inputs := []string{
		"release", in.inflater.identity(ctx), in.chart.digest, in.replaced.digest(),
		fmt.Sprintf("%v %q", in.chance, arguments),
	}
	for _, file := range in.values {
		inputs = append(inputs, string(file.data))
	}
	return fetch.KeyOf(inputs...)
}

// identity tells one helm from another. That of a real helm is read from its file, and is the same
// wherever it is installed. A script or a version manager's shim has to be asked.
func (i *Inflater) identity(ctx context.Context) string {
	return i.identities.Value(i.command(), func() string {
		file := program.Find(i.command())
		stat, err := os.Stat(file)
		if err != nil {
			return "" // rendering says that it is missing
		}
		if info, err := buildinfo.ReadFile(file); err == nil && strings.HasPrefix(info.Path, "helm.sh/helm/") {
			return fmt.Sprint(stat.Size(), info)
		}
		ask := program.Command{Path: file, Args: []string{"version"}, Timeout: releaseTime, Detached: true}
		version, _ := ask.Run(ctx)
		return fmt.Sprint(file, stat.Size(), stat.ModTime().UnixNano(), string(version.Stdout))
	})
}

// run has helm render the release.
func (in *installation) run(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp("", "laminate-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	archive, err := in.files().pack()
	if err != nil {
		return "", err
	}
	chart := filepath.Join(scratch, "chart.tgz")
	if err := os.WriteFile(chart, archive, 0o600); err != nil {
		return "", err
	}
	return in.template(ctx, chart, in.values, scratch, in.spec.TemplateArguments()...)
}
