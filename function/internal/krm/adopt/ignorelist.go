package adopt

import (
	"path"
	"slices"
	"strings"

	gitignore "github.com/monochromegane/go-gitignore"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// The lines around adopt's part of a .krmignore. A subpackage may be adopted too, and has both parts.
const (
	ownStart    = "# laminate adopt keeps the patterns from here"
	parentStart = "# laminate adopt, for a package above, keeps the patterns from here"
	blockEnd    = "# to here. Write your own outside them."
)

// ignoreList is the .krmignore of one package. Paths start at the top package.
type ignoreList struct {
	folder string
	saved  string
	// before and after are the user's own lines.
	before, after string
	user          gitignore.IgnoreMatcher

	ignored []string
	kept    map[string]bool // with the folders above
}

func newIgnoreList(folder, saved string) *ignoreList {
	l := &ignoreList{folder: folder, saved: saved, before: saved, kept: map[string]bool{}}
	if before, rest, found := strings.Cut(saved, l.start()+"\n"); found {
		if _, after, found := strings.Cut(rest, blockEnd); found {
			l.before, l.after = before, strings.TrimPrefix(after, "\n")
		}
	}
	l.user = l.matcherWith("")
	return l
}

func (l *ignoreList) start() string {
	if l.folder == "." {
		return ownStart
	}
	return parentStart
}

// matcherWith reads the user's lines and one more, with the library that kpt uses.
func (l *ignoreList) matcherWith(pattern string) gitignore.IgnoreMatcher {
	return gitignore.NewGitIgnoreFromReader(l.folder, strings.NewReader(l.before+"\n"+l.after+"\n"+pattern))
}

func (l *ignoreList) userIgnores(name string, isDir bool) bool { return l.user.Match(name, isDir) }

// userKeeps reports whether the user keeps a file in the package, with a line that starts with "!".
func (l *ignoreList) userKeeps(name string) bool { return !l.matcherWith("*").Match(name, false) }

func (l *ignoreList) keep(name string) {
	for ; !l.kept[name]; name = path.Dir(name) {
		l.kept[name] = true
	}
}

// text returns the whole file, with adopt's patterns brought up to date.
func (l *ignoreList) text() string {
	if len(l.ignored) == 0 {
		return l.before + l.after
	}
	patterns := collect.Map(l.ignored, l.pattern)
	before := l.before
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	return before + l.start() + "\n" + strings.Join(slices.Compact(patterns), "\n") + "\n" + blockEnd + "\n" + l.after
}

// pattern names a file, or the widest folder around it with nothing to keep: a file added there
// later cannot fail a render either.
func (l *ignoreList) pattern(name string) string {
	end := ""
	for folder := path.Dir(name); folder != l.folder && !l.kept[folder]; folder = path.Dir(folder) {
		name, end = folder, "/"
	}
	if l.folder != "." {
		name = name[len(l.folder)+1:]
	}
	if strings.ContainsAny(name, "*?[\n\r") {
		name = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?").Replace(name)
	}
	return "/" + name + end
}
