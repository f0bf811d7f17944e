package helm

import (
	"context"
	"os"
	"path/filepath"

	"github.com/laminate-fn/laminate/function/internal/input/source"
)

func (in *installation) output(ctx context.Context) (*source.File, error) {
	text, err := in.run(ctx)
	if err != nil {
		return nil, err
	}
	return in.parse(text)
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
