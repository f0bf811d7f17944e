package schemas

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// catalogue has a JSON schema for each kind and version, named GROUP/kind_version.json.
type catalogue interface {
	// read returns no file if the catalogue lacks it. A problem may come with a file or without.
	read(name string) (*report.File, *report.Result)
}

// Entry is what a catalogue has for a kind.
type Entry struct {
	Kind schema.GVK
	// Schema has the form of a CRD's openAPIV3Schema.
	Schema *node.Node
	// From is the file's path or URL, as results show it.
	From string
}

// readsAtOnce is more than the cores, since a read may wait for a server.
const readsAtOnce = 16

// LookUp returns the schema of each kind that a catalogue has, from the first that has it.
// It reports a problem once, however many kinds have it.
func (s *Sources) LookUp(kinds []schema.GVK) (entries []Entry, problems report.Results) {
	if !s.HasCatalogue() {
		return nil, nil
	}
	found, met := make([]Entry, len(kinds)), make([]report.Results, len(kinds))
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for i, kind := range kinds {
		reads.Go(func() error {
			found[i], met[i] = s.lookUp(kind)
			return nil
		})
	}
	_ = reads.Wait()
	for _, problem := range slices.Concat(met...) {
		if !slices.ContainsFunc(problems, func(r report.Result) bool { return r.Message == problem.Message }) {
			problems = append(problems, problem)
		}
	}
	return slices.DeleteFunc(found, func(entry Entry) bool { return entry.Schema == nil }), problems
}

func (s *Sources) lookUp(kind schema.GVK) (entry Entry, problems report.Results) {
	name, ok := fileName(kind)
	if !ok {
		return Entry{}, nil
	}
	for _, c := range s.catalogues {
		file, problem := c.read(name)
		if problem != nil {
			problems = append(problems, *problem)
		}
		if file == nil {
			continue
		}
		parsed, err := Parse(file.Text)
		if err != nil {
			invalid := report.Errorf(report.FileUnreadable, report.Place{},
				"%s is not a JSON schema: %v", file.Path, err)
			return Entry{}, append(problems, *invalid)
		}
		if parsed != nil {
			return Entry{Kind: kind, Schema: parsed, From: file.Path}, problems
		}
	}
	return Entry{}, problems
}

// fileName is not ok for a kind that no CRD can have. So no resource can lead it out of the catalogue.
func fileName(kind schema.GVK) (name string, ok bool) {
	lower := strings.ToLower(kind.Kind)
	faults := slices.Concat(
		validation.IsDNS1123Subdomain(kind.Group),
		validation.IsDNS1035Label(lower),
		validation.IsDNS1035Label(kind.Version),
	)
	name = kind.Group + "/" + lower + "_" + kind.Version + ".json"
	return name, len(faults) == 0 && strings.Contains(kind.Group, ".")
}

var schemaName = pattern.Lazy(`_v\d[a-z\d]*\.json$`)

// IsSchemaFile reports whether a file is named as those of a catalogue are.
func IsSchemaFile(name string) bool { return schemaName().MatchString(name) }

// isCatalogue goes by the first file that has such a name.
func isCatalogue(dir *source.Dir) bool {
	for _, group := range dir.List(".") {
		if !strings.Contains(group, ".") {
			continue
		}
		names := dir.List(group)
		if i := slices.IndexFunc(names, IsSchemaFile); i >= 0 {
			text := dir.View().Text(path.Join(group, names[i]), source.Exact)
			return !bytes.Contains(text, []byte(`"apiextensions.k8s.io/v1"`)) // else a folder of CRDs
		}
	}
	return false
}

// folder is a catalogue on disk, or in a commit.
type folder struct{ dir *source.Dir }

func (f folder) read(name string) (*report.File, *report.Result) {
	if _, err := f.dir.Find(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := f.dir.Exact(name)
	if err != nil {
		return nil, report.From(err, report.FileUnreadable, report.Place{})
	}
	return file.Source, nil
}
