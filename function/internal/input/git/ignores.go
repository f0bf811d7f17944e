package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ignores says of each file that is in a work tree whether git would leave it out of a commit. Unlike
// [Ignored], it also answers for files that do not exist yet, or are in other work trees. It fails if
// git does, or if no work tree holds the folder.
func Ignores(ctx context.Context, folder string, files []string) (map[string]bool, error) {
	places := folderPlaces{}
	if places.of(folder).top == "" {
		return nil, errors.New("the folder is in no git repository")
	}
	byTop, ignored := map[string]map[string][]string{}, map[string]bool{}
	for _, file := range files {
		place := places.of(filepath.Dir(file))
		if place.top == "" {
			continue
		}
		if ignored[file] = false; byTop[place.top] == nil {
			byTop[place.top] = map[string][]string{}
		}
		name := place.path + "/" + filepath.Base(file)
		byTop[place.top][name] = append(byTop[place.top][name], file)
	}
	for top, byName := range byTop {
		// Only the matches are looked up in the index, which git searches anew for each name.
		names, err := checkIgnore(ctx, top, slices.Collect(maps.Keys(byName)), "--no-index")
		if err == nil && len(names) > 0 {
			names, err = checkIgnore(ctx, top, names)
		}
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			for _, file := range byName[name] {
				ignored[file] = true
			}
		}
	}
	return ignored, nil
}

func checkIgnore(ctx context.Context, top string, names []string, flags ...string) ([]string, error) {
	runner := In(top).Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS")
	runner.Stdin = strings.NewReader(strings.Join(names, "\x00") + "\x00")
	matches, err := runner.Records(ctx, append([]string{"check-ignore", "--stdin", "-z"}, flags...)...)
	var exit interface{ ExitCode() int }
	if failure, ok := errors.AsType[*Error](err); ok && errors.As(failure.Cause, &exit) && exit.ExitCode() == 1 {
		return nil, nil // nothing matches
	}
	return matches, err
}

// folderPlace is a folder's work tree, or "" for none, and its path from there, which starts with ".".
type folderPlace struct{ top, path string }

type folderPlaces map[string]folderPlace

func (known folderPlaces) of(folder string) (place folderPlace) {
	if place, ok := known[folder]; ok {
		return place
	}
	name, _ := filepath.Abs(folder)
	if resolved, err := filepath.EvalSymlinks(name); err == nil { // git refuses a path through a link
		name = resolved
	}
	if _, err := os.Lstat(filepath.Join(name, ".git")); err == nil {
		place = folderPlace{top: name, path: "."}
	} else if parent := filepath.Dir(name); parent != name {
		place = known.of(parent)
		place.path += "/" + filepath.Base(name)
	}
	known[folder] = place
	return place
}
