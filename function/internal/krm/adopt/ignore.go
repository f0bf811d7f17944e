package adopt

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
)

// sentFiles are the files that overlays read and kpt sends, as their items.
type sentFiles map[string][]*yaml.Node

// packageFile is a file that kpt reads unless it is ignored.
type packageFile struct {
	path    string
	regular bool
	// list is the ignore list of the package or subpackage that it is in.
	list *ignoreList

	keep  bool
	items []*yaml.Node
	// losesComments is set for a file that must stay in the package, although kpt will drop comments of it.
	losesComments bool
}

// planIgnoring lists in .krmignore the files that kpt would refuse or damage, and those that nothing needs.
func (a *adoption) planIgnoring(reads []source.Read, k *kptfile) (sentFiles, error) {
	lists, files, err := a.walk()
	if err != nil {
		return nil, err
	}
	byPath := map[string]*source.Read{}
	for i := range reads {
		byPath[reads[i].Path] = &reads[i]
	}
	configs, ownSteps := k.configPaths(), k.hasOwnSteps()
	for _, adopted := range a.Overlays {
		configs[adopted.file] = true
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		workers.Go(func() error { return a.classify(file, byPath[file.path], configs, ownSteps) })
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}

	if data, _ := a.read(kptfileName); hasCommentDocument(data) {
		a.log.Add(report.Warnf(report.CommentsDropped, report.InFile(kptfileName),
			"kpt rewrites this file on any render, and drops its documents that hold only comments").
			Suggestf("move those comments into the document that has content"))
	}
	sent := sentFiles{}
	for _, adopted := range a.Overlays {
		lists[0].keep(adopted.Output)
		lists[0].keep(adopted.file)
	}
	for _, file := range files {
		a.checkComments(file)
		if file.items != nil {
			sent[file.path] = file.items
		}
		switch wanted := file.list.userKeeps(file.path); {
		case wanted && !file.keep && byPath[file.path] != nil:
			a.log.Add(report.Errorf(report.ConfigInvalid, report.InFile(path.Join(file.list.folder, ignoreFile)),
				"a line with ! keeps %s in the package, but kpt would refuse it or change the build",
				file.path).
				Suggestf("narrow that line, so that the file can be ignored"))
		case wanted || file.keep:
			file.list.keep(file.path)
		default:
			file.list.ignored = append(file.list.ignored, file.path)
			a.Ignored++
		}
	}
	a.checkConflicts(lists[0])
	for _, list := range lists {
		if text := list.text(); text != list.saved {
			a.Changes = append(a.Changes, Change{Path: path.Join(list.folder, ignoreFile), Data: []byte(text)})
		}
	}
	return sent, nil
}

// checkComments refuses to leave comments to kpt that it would drop, unless the user keeps their file with a "!".
func (a *adoption) checkComments(file *packageFile) {
	if file.keep && file.losesComments && !file.list.userKeeps(file.path) {
		a.log.Add(report.Errorf(report.CommentsDropped, report.InFile(file.path),
			"other steps may need this file, and kpt drops its documents that hold only comments").
			Suggestf("move those comments into a document that has content, or to let them go add `!/%s` to %s",
				strings.TrimPrefix(file.path, file.list.folder+"/"), path.Join(file.list.folder, ignoreFile)))
	}
}

// classify decides whether a file stays visible to kpt. read is nil if no overlay reads it.
func (a *adoption) classify(file *packageFile, read *source.Read, configs map[string]bool, ownSteps bool) error {
	// Other steps, such as a subpackage's, may need whatever kpt takes.
	mayBeNeeded := ownSteps || file.list.folder != "."
	switch {
	case file.path == CarriedFile || configs[file.path]:
		file.keep = true
	case !file.regular: // kpt would write through a link
	case read != nil:
		// A step could take a source that was copied from rendered output for output, and exclude it.
		if read.Use == source.Parsed && (a.inOutput(file.path) || !bytes.Contains(read.Data, []byte(host.RenderedBy))) {
			file.items = itemsIfPreserved(file.path, read.Data, read.Documents)
		}
		file.losesComments = hasCommentDocument(read.Data)
		if file.losesComments && !mayBeNeeded && !file.list.userKeeps(file.path) {
			file.items = nil
		}
		file.keep = file.items != nil
	default:
		data, err := a.read(file.path)
		if err != nil {
			return err
		}
		// `kpt pkg update` would skip a file from upstream if it were ignored.
		isWanted := mayBeNeeded || a.isOutputOrInventory(file.path, data) || isFromUpstream(data)
		file.keep = isWanted && len(readAsKpt(file.path, data)) > 0
		file.losesComments = hasCommentDocument(data)
	}
	return nil
}

func (a *adoption) inOutput(name string) bool {
	return slices.ContainsFunc(a.Overlays, func(o *Overlay) bool { return strings.HasPrefix(name, o.Output+"/") })
}

// isOutputOrInventory reports whether a file is output or an inventory, which a render must see to prune or to spare.
func (a *adoption) isOutputOrInventory(name string, data []byte) bool {
	return a.inOutput(name) || bytes.Contains(data, []byte(host.RenderedBy)) || bytes.Contains(data, []byte("apiVersion: kpt.dev/"))
}

// walk finds the files that kpt would read without adopt's patterns. The first list is the top package's.
func (a *adoption) walk() (lists []*ignoreList, files []*packageFile, err error) {
	byFolder := map[string]*ignoreList{}
	err = fs.WalkDir(os.DirFS(a.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		list := byFolder[path.Dir(name)]
		switch {
		case err != nil:
			return err
		case name == "." || entry.IsDir() && a.exists(path.Join(name, kptfileName)):
			if list != nil {
				list.keep(name)
			}
			saved, err := a.readText(path.Join(name, ignoreFile))
			byFolder[name] = newIgnoreList(name, saved)
			lists = append(lists, byFolder[name])
			return err
		case entry.IsDir() && (entry.Name() == ".git" || list.userIgnores(name, true)):
			return fs.SkipDir
		case entry.IsDir():
			byFolder[name] = list
		case slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) && !list.userIgnores(name, false):
			files = append(files, &packageFile{path: name, regular: entry.Type().IsRegular(), list: list})
		}
		return nil
	})
	return lists, files, err
}
