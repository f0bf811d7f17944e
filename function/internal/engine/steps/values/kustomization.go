package values

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/outline"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Kustomization fills in the layer's own kustomization, apart from its paths and inline documents.
func (s *Scope) Kustomization(doc *node.Node) *node.Node {
	if !s.fills() {
		return doc
	}
	filled := s.fill(doc, specSlot{spec.Root()})
	return filled.EditChildren(func(key, generators *node.Node) *node.Node {
		written := doc.Get(key.Text())
		if !strings.HasSuffix(strings.ToLower(key.Text()), "generator") || written.Kind() != node.List {
			return generators
		}
		entries := generators.Children()
		for i, entry := range written.Items() {
			entries[i] = s.finishGenerator(entries[i], entry)
		}
		return generators.WithChildren(entries)
	})
}

// finishGenerator minds the syntax of a generator's KEY=VALUE and KEY=PATH.
func (s *Scope) finishGenerator(filled, written *node.Node) *node.Node {
	if files := written.Get("files"); files != nil {
		filled = filled.With("files", files.EditChildren(func(_, file *node.Node) *node.Node {
			key, path, hasKey := strings.Cut(file.Text(), "=")
			if !hasKey {
				return file
			}
			return file.WithText(s.fillText(file.WithText(key), nil).Text() + "=" + path)
		}))
	}
	if literals := written.Get("literals"); literals.Kind() == node.List {
		entries := filled.Get("literals").Children()
		for i, literal := range literals.Items() {
			// A generator strips the quotes around a literal's value, which must not be a value's own.
			if key, text, _ := strings.Cut(entries[i].Text(), "="); isQuoted(text) {
				if _, was, hasKey := strings.Cut(literal.Text(), "="); hasKey && !isQuoted(was) {
					entries[i] = entries[i].WithText(key + `="` + text + `"`)
				}
			}
		}
		filled = filled.With("literals", literals.WithChildren(entries))
	}
	return filled
}

func isQuoted(text string) bool {
	return len(text) > 1 && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], `"'`)
}

// Config fills in a plugin's config that is written inside the kustomization.
func (s *Scope) Config(doc *node.Node) *node.Node {
	if !s.fills() {
		return doc
	}
	return s.fill(doc, configSlot{})
}

// CheckPaths reports each path that has a ${name} or comes from a value, and whether there is none.
// What a change reaches must be known without a build, so a path is always as it is written.
func (s *Scope) CheckPaths(dir *source.Dir, written, filled *spec.Kustomization) (ok bool) {
	const roles = outline.Entry | outline.Setting
	isWritten := collect.Set(outline.Refs(written, roles), func(ref spec.Text) string { return ref.Value })
	ok = true
	for _, ref := range outline.Refs(filled, roles) {
		if isWritten[ref.Value] && !s.isMeantForValue(dir, ref.Value) {
			continue
		}
		at := ref.At()
		if at.File == nil {
			at = filled.At
		}
		ok = false
		s.build.log.Report(report.Errorf(report.ValueInvalid, at, "a path to a file or a folder takes no value").
			Suggestf("write the path out, and give each choice an overlay or a component"))
	}
	return ok
}

func (s *Scope) isMeantForValue(dir *source.Dir, path string) bool {
	for _, part := range parsePattern(path).named() {
		if s.declares(part.name) {
			_, err := dir.Find(path)
			return err != nil
		}
	}
	return false
}
