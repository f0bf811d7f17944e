package adopt

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/kptdev/krm-functions-sdk/go/fn/kptfileko"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Runner is how kpt runs laminate: an image, or the path of a binary.
type Runner struct {
	Image, Exec string
	// tag is a step's own field, which overrides the tag in Image. Only an existing step can give it.
	tag string
}

// step returns the runner as a Kptfile says it.
func (r Runner) step() Runner {
	if r.Exec != "" {
		r.Exec = host.ShellWord(r.Exec) + " --root ."
	}
	return r
}

// kptfile is edited field by field, so that it keeps its comments and what newer kpts add.
type kptfile struct {
	*kptfileko.KptfileKubeObject
	// saved is what String gave before any edit, or "" if there is no file yet.
	saved string
	// header and footer are the comments around the document, which the library drops.
	header, footer string
}

const newKptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: package
  annotations:
    config.kubernetes.io/local-config: "true"
`

func (a *adoption) readKptfile() (*kptfile, error) {
	if !a.exists(kptfileName) {
		dir, err := filepath.Abs(a.Dir)
		if err != nil {
			return nil, err
		}
		object, err := kptfileko.NewFromPackage(map[string]string{kptfileName: newKptfile})
		if err != nil {
			return nil, err
		}
		return &kptfile{KptfileKubeObject: object}, object.SetName(objectName(filepath.Base(dir)))
	}
	text, err := a.readText(kptfileName)
	if err != nil {
		return nil, err
	}
	if _, err := node.Parse(&report.File{Path: kptfileName, Text: []byte(text)}); err != nil {
		return nil, err
	}
	header, body, footer := cutOuterComments(text)
	object, err := kptfileko.NewFromPackage(map[string]string{kptfileName: body})
	if err == nil {
		_, _, err = object.NestedSlice("pipeline", "mutators")
	}
	if err != nil {
		return nil, report.Errorf(report.ConfigInvalid, report.InFile(kptfileName),
			"this is not a Kptfile that kpt reads: %v", err)
	}
	return &kptfile{KptfileKubeObject: object, saved: object.String(), header: header, footer: footer}, nil
}

// cutOuterComments cuts off the lines before a file's first key, and the unindented comments at its end.
func cutOuterComments(text string) (header, body, footer string) {
	header = regexp.MustCompile(`^((---)?[ \t]*(#.*)?\n)*`).FindString(text)
	body = text[len(header):]
	if end := regexp.MustCompile(`\n(\n*(#|---).*(\n+(#|---).*)*\n*)$`).FindStringSubmatch(body); end != nil {
		footer = end[1]
	}
	return header, body[:len(body)-len(footer)], footer
}

func (k *kptfile) mutators() fn.SliceSubObjects {
	mutators, _, _ := k.NestedSlice("pipeline", "mutators")
	return mutators
}

// configPaths returns the files that the steps take their configs from.
func (k *kptfile) configPaths() map[string]bool {
	files := map[string]bool{}
	for _, file := range host.ConfigPaths(k.CopyToResourceNode().YNode()) {
		files[file] = true
	}
	return files
}

// runner returns that of the steps that adopt wrote before, if any.
func (k *kptfile) runner() Runner {
	at := slices.IndexFunc(k.mutators(), isAdopted)
	if at < 0 {
		return Runner{}
	}
	// The text of a tag counts, even if it looks like a number.
	tag, _ := k.CopyToResourceNode().Pipe(kyaml.Lookup("pipeline", "mutators", strconv.Itoa(at), "tag"))
	step := k.mutators()[at]
	return Runner{Image: step.GetString("image"), Exec: step.GetString("exec"), tag: kyaml.GetValue(tag)}
}

// hasOwnSteps reports whether the pipeline has steps that adopt did not write.
func (k *kptfile) hasOwnSteps() bool {
	validators, _, _ := k.NestedSlice("pipeline", "validators")
	return len(validators) > 0 || slices.ContainsFunc(k.mutators(), func(mutator *fn.SubObject) bool { return !isAdopted(mutator) })
}

// planKptfile gives the pipeline the shared step, and drops the steps whose Overlay is gone.
func (a *adoption) planKptfile(k *kptfile, runner Runner) error {
	mutators := slices.DeleteFunc(k.mutators(), func(mutator *fn.SubObject) bool {
		return isSingle(mutator) && !slices.ContainsFunc(a.Overlays, func(o *Overlay) bool { return o.file == configPathOf(mutator) })
	})
	mutators, shared := shareOneStep(mutators)
	if !isShared(shared) {
		if err := makeShared(shared, runner); err != nil {
			return report.From(err, report.ConfigInvalid, report.InFile(kptfileName))
		}
	}
	for _, mutator := range mutators {
		if !isAdopted(mutator) {
			continue
		}
		if err := setRunner(mutator, runner); err != nil {
			return report.From(err, report.ConfigInvalid, report.InFile(kptfileName))
		}
	}
	if err := k.UpsertMap("pipeline").SetSlice(mutators, "mutators"); err != nil {
		return err
	}
	if text := k.String(); text != k.saved {
		a.Changes = append(a.Changes, Change{Path: kptfileName, Data: []byte(k.header + text + k.footer)})
	}
	return nil
}
