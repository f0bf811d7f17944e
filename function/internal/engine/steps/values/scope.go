package values

import (
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// packageContextName is the name of the ConfigMap that kpt writes into each package.
const packageContextName = "kptfile.kpt.dev"

// Scope is the values in force in one use of a layer. A nil *Scope has none, and fills nothing.
type Scope struct {
	build *Build
	outer *Scope
	// own has the layer's declarations of each name, the weakest first, and names has their order.
	own      map[string][]*declaration
	names    []string
	resolved map[string]*value
	patches  map[patchFor]*node.Node
}

// value is what a name stands for in a scope.
type value struct {
	// node is nil if the value is missing or invalid, which has been reported.
	node *node.Node
	// chain has the name's declarations from the innermost to the outermost, and winner gave the node.
	chain  []*declaration
	winner *declaration
	// depth counts the scopes from this one out to the winner's.
	depth int
	// isText is set if node is bare text that no default has given a type.
	isText bool
}

// Enter returns the scope of a layer within another's, and whether each of its values is sound.
// read returns the documents of a values file.
func (b *Build) Enter(outer *Scope, k *spec.Kustomization, read func(spec.Text) ([]*node.Node, bool)) (*Scope, bool) {
	if outer == nil && !k.HasValues() {
		return nil, true
	}
	s, ok := &Scope{build: b, outer: outer}, true
	for _, ref := range k.ValuesFrom {
		docs, found := read(ref)
		ok = ok && found
		for _, doc := range docs {
			ok = s.declareFile(doc) && ok
		}
	}
	if !s.declareAll(k.Values, declaration{}) || !ok {
		return s, false
	}
	for _, name := range s.names {
		ok = s.resolve(name).node != nil && ok
	}
	return s, ok
}

func (s *Scope) declareFile(doc *node.Node) bool {
	s.build.log.ReportAll(mistake.RepeatedKeys(doc))
	kind := doc.Get("kind")
	switch {
	case doc.Get("apiVersion") == nil || kind == nil:
		return s.declareAll(doc, declaration{inFile: true})
	case kind.Text() == "ConfigMap":
		isContext := doc.Get("metadata", "name").Text() == packageContextName
		return s.declareAll(doc.Get("data"), declaration{inFile: true, isText: true, isContext: isContext})
	}
	s.build.log.Report(report.Errorf(report.ValueInvalid, kind.Origin(),
		"a values file must be a plain map or a ConfigMap, and this is a %s", kind.Text()))
	return false
}

// declareAll declares each entry of a map, with the settings of like.
func (s *Scope) declareAll(entries *node.Node, like declaration) bool {
	if !entries.IsNull() && entries.Kind() != node.Map {
		conceal(entries)
		s.build.log.Report(report.Errorf(report.ValueInvalid, entries.Origin(),
			"these values are %s, but must be a map", entries.Kind()).Suggestf("write each as NAME: VALUE"))
		return false
	}
	if !s.build.mayProduce(entries.Len(), 0, entries.Origin()) {
		return false
	}
	for key, given := range entries.Fields() {
		d := like
		d.key, d.value, d.isText = key, given, like.isText && given.IsScalar()
		if d.isText || given.Kind() == node.Timestamp {
			d.value = node.NewString(given.TextOrEmpty(), given.Origin())
		}
		s.declare(d)
	}
	return true
}

func (s *Scope) declare(d declaration) {
	b, name := s.build, d.name()
	if b.byKey[d.key] == nil {
		b.declarations = append(b.declarations, &d)
		collect.Put(&b.byKey, d.key, &d)
	}
	if s.own[name] == nil {
		s.names = append(s.names, name)
	}
	collect.Append(&s.own, name, b.byKey[d.key])
}

// resolve returns nil if no layer in force declares the name.
func (s *Scope) resolve(name string) *value {
	if v, known := s.resolved[name]; known {
		return v
	}
	v := &value{}
	var required *declaration
	for scope, depth := s, 0; scope != nil; scope, depth = scope.outer, depth+1 {
		for _, d := range scope.own[name] {
			if v.chain = append(v.chain, d); !d.value.IsNull() {
				v.winner, v.depth = d, depth
			} else if required == nil {
				required = d
			}
		}
	}
	switch {
	case v.chain == nil:
		v = nil
	case v.winner == nil:
		collect.Put(&s.build.wanted, name, true)
		s.build.log.Report(report.Errorf(report.ValueMissing, required.key.Origin(), "the value %s is required", name).
			Suggestf("give it under values in a layer that includes this one, or with --set %s=VALUE", name))
	default:
		s.build.settle(v)
	}
	collect.Put(&s.resolved, name, v)
	return v
}

// settle gives a value the type of its default, which is the innermost declaration that has a type.
func (b *Build) settle(v *value) {
	given := v.winner.value
	if i := slices.IndexFunc(v.chain, func(d *declaration) bool { return !d.isText && !d.value.IsNull() }); i < 0 {
		v.isText = true
	} else if given = b.likeDefault(v.winner, v.chain[i]); given == nil {
		return
	}
	if v.node = given; b.secrets[v.winner.name()] {
		v.node = given.AsSecret()
	}
}

// likeDefault returns a declaration's value if that has, or spells, the type of the default.
func (b *Build) likeDefault(d, standard *declaration) *node.Node {
	given, kind := d.value, standard.value.Kind()
	if d.isText {
		given = readAs(kind, given)
	}
	if kind.Admits(given.Kind()) {
		return given
	}
	problem := "is " + given.Kind().String() + ", but its default is " + kind.String()
	if d.isText {
		problem = "cannot be read as " + kind.String() + ", which its default is"
	}
	result := report.Errorf(report.ValueInvalid, d.value.Origin(), "the value %s %s", d.name(), problem).
		Notef(standard.key.Origin(), "the default is here").Suggestf("give %s, or change the default", kind)
	if kind == node.String && given.IsScalar() {
		result.Suggestf("put the value in quotes")
	}
	b.log.Report(result)
	return nil
}

// use returns what a name stands for, or nil if it stands for nothing.
func (s *Scope) use(name string) *value {
	collect.Put(&s.build.wanted, name, true)
	v := s.resolve(name)
	if v == nil {
		return nil
	}
	for _, d := range v.chain {
		d.used = true
	}
	if v.node == nil {
		return nil
	}
	return v
}

// declares reports whether the layer itself declares a name, so that its ${name} is filled.
func (s *Scope) declares(name string) bool { return s.own[name] != nil }

// fills reports whether there is any such name.
func (s *Scope) fills() bool { return s != nil && len(s.own) > 0 }
