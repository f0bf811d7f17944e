package private

import (
	"context"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/git"
)

// Sort asks git, from a folder, which files it ignores and which it would commit. One that is in no
// work tree is among the latter, marked as Unversioned.
func Sort(ctx context.Context, folder string, files []File) (ignored, committed []File, err error) {
	paths := collect.Map(files, func(file File) string { return file.OSPath })
	isIgnored, err := git.Ignores(ctx, folder, paths)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		ignores, inWorkTree := isIgnored[file.OSPath]
		if file.Unversioned = !inWorkTree; ignores {
			ignored = append(ignored, file)
		} else {
			committed = append(committed, file)
		}
	}
	return ignored, committed, nil
}

// CheckWritten reports each file that git would commit and that has one of the values in its one document.
func (v *Values) CheckWritten(ctx context.Context, folder string, files []File, log *report.Log) error {
	_, committed, err := Sort(ctx, folder, files)
	for _, file := range committed {
		if from := v.SourceOf(file.Documents[0]); from != "" {
			log.Add(Exposed(from, file.Path).
				Suggestf("have git ignore that file too and stop tracking it, or supply the value in another way"))
		}
	}
	return err
}

// Exposed is the error for a value of an ignored file that would be written to a file that is not ignored.
func Exposed(from, to string) *report.Result {
	return report.Errorf(report.SecretExposed, report.InFile(from),
		"git ignores this file, but a value of it would be written to %s, which git would commit", to)
}

// Unvetted is the error for a Secret's file of which git cannot say whether it is ignored.
func Unvetted(from, to string) *report.Result {
	return report.Errorf(report.SecretExposed, report.InFile(from),
		"this file feeds a Secret, which would be written to %s, "+
			"and laminate cannot ask git whether it ignores the file", to).
		Suggestf("if its values may be in the package, set allowSecretFiles: true in the config, " +
			"as `laminate adopt --allow-secret-files` does")
}
