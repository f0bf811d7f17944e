package generate

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// entry is one key of a generator's data.
type entry struct {
	key, value string
	at         report.Place
	// file is the path that an entry of files was read from.
	file string
	// secretKey is set if the key is really a line of a Secret's value.
	secretKey bool
	// private is set if the value must be masked even in a ConfigMap.
	private bool
}

// valueNode returns the node for the entry's value in some encoding.
func (e entry) valueNode(value string) *node.Node {
	if e.private {
		return text(value, e.at).AsSecret()
	}
	return text(value, e.at)
}

// field returns the entry's key and a value for it.
func (e entry) field(value string) []*node.Node {
	key := node.NewString(e.key, e.at)
	if e.secretKey {
		key = key.AsSecret()
	}
	return []*node.Node{key, e.valueNode(value)}
}

func text(value string, at report.Place) *node.Node {
	if strings.Contains(value, "\n") {
		return node.NewString(value, at).WithStyle(node.Literal)
	}
	return resource.Text(value, at)
}

// reader collects a generator's entries. Its messages never quote a value, which may be secret.
type reader struct {
	step.Folder
	secret     bool
	entries    []entry
	incomplete bool
}

// readEntries returns the entries of a generator's envs, literals and files, in the order of their keys.
func readEntries(folder step.Folder, g spec.Generator, secret bool) (entries []entry, incomplete bool) {
	r := reader{Folder: folder, secret: secret}
	for _, ref := range g.Envs {
		r.readEnv(ref)
	}
	for _, literal := range g.Literals {
		r.readLiteral(literal)
	}
	for _, file := range g.Files {
		r.readFiles(file)
	}
	slices.SortStableFunc(r.entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	return slices.CompactFunc(r.entries, func(second, first entry) bool {
		if first.key == second.key {
			key := "the key " + second.key
			if secret { // the lines of a pasted certificate read as keys
				key = "one key"
			}
			r.Report(report.Errorf(report.SpecInvalid, second.at, "generator %s has %s twice", g.Name.Value, key).Notef(first.at, "it is also set here"))
		}
		return first.key == second.key
	}), r.incomplete
}

// MaxGenerated is the most bytes that the generators of one build may take from files.
const MaxGenerated = 256 << 20

func (r *reader) load(ref spec.Text) (*source.File, bool) {
	file, ok := r.Exact(ref)
	if !ok {
		return nil, false
	}
	if r.secret {
		file.Source.Secret.Store(true)
	}
	if r.Build.Work.Generated += len(file.Data); r.Build.Work.Generated > MaxGenerated {
		r.Report(report.Errorf(report.LimitExceeded, ref.At(), "the build's generators read more than %d MiB", MaxGenerated>>20))
		return nil, false
	}
	return file, true
}

func (r *reader) readLiteral(literal spec.Text) {
	key, value, found := strings.Cut(literal.Value, "=")
	if !found || key == "" {
		r.Report(report.Errorf(report.SpecInvalid, literal.At(), "this literal is not of the form KEY=VALUE"))
		r.incomplete = true
		return
	}
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		value = value[1:last]
	}
	r.entries = append(r.entries, entry{key: key, value: value, at: literal.At()})
}

// readFiles reads an entry of files, which may be a glob unless it gives a key.
func (r *reader) readFiles(ref spec.Text) {
	if strings.Contains(ref.Value, "=") || !outline.IsGlob(r.Dir, ref.Value) {
		r.readFile(ref)
		return
	}
	matches, result := outline.MatchFiles(r.Dir, ref)
	r.Report(result)
	r.incomplete = r.incomplete || len(matches) == 0
	for _, match := range matches {
		r.addFile(path.Base(match.Value), match)
	}
}

func (r *reader) readFile(ref spec.Text) {
	key, name, named := strings.Cut(ref.Value, "=")
	if !named {
		key, name = path.Base(ref.Value), ref.Value
	}
	if key == "" || name == "" || strings.Contains(name, "=") {
		r.Report(report.Errorf(report.SpecInvalid, ref.At(), "this file is not of the form PATH or KEY=PATH"))
		r.incomplete = true
		return
	}
	ref.Value = name
	if r.secret && named && r.mayBeValue(ref) {
		ref.At().File.Conceal(int(ref.At().Line), int(ref.At().Line))
		r.Report(report.Errorf(report.FileMissing, ref.At(), "the file for the key %s does not exist", key).
			Suggestf("to give the value itself, list it under literals"))
		r.incomplete = true
		return
	}
	r.addFile(key, ref)
}

func (r *reader) addFile(key string, ref spec.Text) {
	file, ok := r.load(ref)
	if !ok {
		r.incomplete = true
		return
	}
	r.add(entry{key: key, value: string(file.Data), at: ref.At(), file: ref.Value}, file)
}

// add takes in an entry of a file. Messages may quote a ConfigMap's data, so a private value is noted.
func (r *reader) add(e entry, from *source.File) {
	if e.private = from.Private && !r.secret; e.private {
		r.Build.Secrets.Add(e.value)
	}
	r.entries = append(r.entries, e)
}

// mayBeValue reports whether a path names no file, and looks more like a literal in the wrong list.
func (r *reader) mayBeValue(ref spec.Text) bool {
	if strings.ContainsAny(ref.Value, "/.") {
		return false
	}
	_, err := r.Dir.Exact(ref.Value)
	missing, ok := errors.AsType[*report.Result](err)
	return ok && missing.Code == report.FileMissing
}

func (r *reader) readEnv(ref spec.Text) {
	file, ok := r.load(ref)
	if !ok {
		r.incomplete = true
		return
	}
	decoded, err := node.DecodeText(file.Data)
	at := report.Place{File: &report.File{Path: file.Source.Path, Text: decoded}, Column: 1}
	secret := r.secret || file.Private
	if secret {
		at.File.Conceal(0, math.MaxInt)
	}
	if err != nil {
		r.Report(report.From(err, report.FileUnreadable, at))
		return
	}
	if bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(file.Data, []byte("\xfe\xff")) {
		r.Report(portable.Infof(ref.At(), "kustomize fails, as it cannot read UTF-16 in %s", ref.Value).
			Suggestf("save the file as UTF-8"))
	}
	var values valueLines
	for line := range strings.Lines(string(decoded)) {
		if at.Line++; len(strings.TrimSuffix(line, "\n")) >= bufio.MaxScanTokenSize && r.AsKustomize(nil, nil,
			portable.Infof(at, "kustomize drops this line and all after it, as it has 64 KiB or more").
				Suggestf("put the long value in a file of its own, and list that under files")) {
			return
		}
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			r.Report(report.Errorf(report.FileUnreadable, at, "this line is not UTF-8 text").Suggestf("save the file as UTF-8"))
			r.incomplete = true
			return
		}
		line = strings.TrimLeftFunc(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), unicode.IsSpace)
		if strings.HasPrefix(line, "<<<<<<< ") {
			r.Report(report.Errorf(report.FileUnreadable, at, "this line is a merge-conflict marker").Suggestf("resolve the conflict"))
		}
		if key, value, _ := strings.Cut(line, "="); key != "" && key[0] != '#' {
			secretKey := secret && values.continuesValue(line)
			if secretKey {
				r.Build.Secrets.Add(key)
			}
			r.Checks.EnvLine(line, at)
			r.add(entry{key: key, value: value, at: at, secretKey: secretKey}, file)
		}
	}
}
