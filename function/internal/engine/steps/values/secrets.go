package values

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// A value may go into a Secret after it has gone elsewhere. So a build that finds one in a Secret is
// run again, with that value marked from the start.

// secretNames has the names of the values that go into a Secret.
type secretNames map[string]bool

// FindSecrets notes the values that some resources hold as a Secret's, and reports whether there are any.
func (b *Build) FindSecrets(resources []*resource.Resource) bool {
	if len(b.declarations) == 0 {
		return false
	}
	placed := collect.Filter(b.declarations, func(d *declaration) bool { return d.origins != nil })
	byOrigin := map[report.Place][]*declaration{}
	for _, d := range placed {
		for origin := range d.origins {
			byOrigin[origin] = append(byOrigin[origin], d)
		}
	}
	for _, r := range resources {
		b.noteSecretsIn(r, byOrigin, placed)
	}
	return len(b.secrets) > 0
}

// noteSecretsIn knows a value by its origin, or that of a replacement's source. A chain of copies and
// helm keep none, so there it goes by the text alone, unless that is so short as to be there by chance.
func (b *Build) noteSecretsIn(r *resource.Resource, byOrigin map[report.Place][]*declaration, placed []*declaration) {
	const longEnough = 6
	asRead := sync.OnceValue(func() map[report.Place]bool {
		return collect.Set(slices.Collect(r.AsRead.All()), (*node.Node).Origin)
	})
	for secret := range r.Root().All() {
		if !secret.IsSecret() || !secret.IsScalar() {
			continue
		}
		decoded, _ := base64.StdEncoding.DecodeString(secret.Text())
		note := func(candidates []*declaration, shortest int) {
			for _, d := range candidates {
				if d.isIn(secret.Text(), shortest) || d.isIn(string(decoded), shortest) {
					b.noteSecret(d)
				}
			}
		}
		if note(byOrigin[secret.Origin()], 1); r.FromChart || !asRead()[secret.Origin()] {
			note(placed, longEnough)
			for _, source := range r.CopiedIn {
				note(byOrigin[source.Origin()], 1)
			}
		}
	}
}

// isIn reports whether a text is one of the value's scalars, or holds one of some length.
func (d *declaration) isIn(text string, shortest int) bool {
	for n := range d.given.All() {
		if n.Text() != "" && n.Text() == text || len(n.Text()) >= shortest && strings.Contains(text, n.Text()) {
			return true
		}
	}
	return false
}

func (b *Build) noteSecret(d *declaration) {
	collect.Put(&b.secrets, d.name(), true)
	if file := d.key.Origin().File; d.inFile && file.Item == nil && file.Secret != nil {
		file.Secret.Store(true) // it is guarded like a secretGenerator's file
	}
}

// KeepSecretsOf makes a further build of a tree mark what an earlier one has found in Secrets. seek
// is given the texts of each such value, with each origin that it went into.
func (b *Build) KeepSecretsOf(earlier *Build, seek func(report.Place, ...string)) {
	b.secrets = earlier.secrets
	for _, d := range earlier.declarations {
		if !b.secrets[d.name()] || d.origins == nil {
			continue
		}
		for origin, texts := range d.textsByOrigin() {
			seek(origin, texts...)
		}
	}
}

// textsByOrigin has a scalar's text at each place that it went into, and a list's or a map's texts at their own.
func (d *declaration) textsByOrigin() (texts map[report.Place][]string) {
	for n := range d.given.All() {
		collect.Append(&texts, n.Origin(), n.Text())
	}
	if d.given.IsScalar() {
		for origin := range d.origins {
			collect.Put(&texts, origin, []string{d.given.Text()})
		}
	}
	return texts
}

// conceal keeps the lines of some trees out of excerpts.
func conceal(trees ...*node.Node) {
	for _, tree := range trees {
		for n := range tree.All() {
			at := n.Origin()
			at.File.Conceal(int(at.Line), int(at.Line)+strings.Count(n.Text(), "\n"))
		}
	}
}
