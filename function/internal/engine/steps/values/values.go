// Package values fills in a kustomization's parameters: ${name} in the kustomization and its
// patches, and the fields that have a kpt-set comment. A value is put into the parsed tree, and is
// never looked at for further names.
package values

import (
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The most that the values of one build may produce.
const (
	MaxNodes = 2_000_000
	MaxBytes = 64 << 20
)

// Build is what the layers of one build share.
type Build struct {
	log     *step.Log
	secrets secretNames
	// flags has the values of --set, or is nil.
	flags *Scope
	// declarations are in the order of reading. A base that is used twice adds its own once.
	declarations []*declaration
	byKey        map[*node.Node]*declaration
	// wanted has each name that was asked for, and strays each ${name} that was left as it is.
	wanted map[string]bool
	strays []stray

	nodes, bytes int
}

// declaration is one entry of values, of a values file, or of --set.
type declaration struct {
	key, value *node.Node
	// isText is set if the value is bare text, which has no type of its own.
	isText bool
	// isFlag is set for --set, inFile for a values file, and isContext for kpt's package context.
	isFlag, inFile, isContext bool
	used                      bool
	// origins are those of the nodes that the value has gone into, and given is what went there.
	origins map[report.Place]bool
	given   *node.Node
}

func (d *declaration) notePlaced(given *node.Node, at report.Place) {
	d.given = given
	collect.Put(&d.origins, at, true)
}

func (d *declaration) name() string { return d.key.Text() }

// New starts a build. Each of flags is NAME=VALUE.
func New(log *step.Log, flags []string) *Build {
	b := &Build{log: log}
	for _, flag := range flags {
		name, text, found := strings.Cut(flag, "=")
		if !found || name == "" {
			log.Report(report.Errorf(report.ValueInvalid, report.Place{},
				"an entry of --set is not of the form NAME=VALUE"))
			continue
		}
		if b.flags == nil {
			b.flags = &Scope{build: b}
		}
		at := report.Place{File: &report.File{Path: "--set " + name, Printed: true}}
		key, given := node.NewString(name, at), node.NewString(text, at)
		b.flags.declare(declaration{key: key, value: given, isText: true, isFlag: true})
	}
	return b
}

// Flags returns the scope around the root layer.
func (b *Build) Flags() *Scope { return b.flags }

// mayProduce counts what is about to be made. If that passes a limit it reports so.
func (b *Build) mayProduce(nodes, bytes int, at report.Place) bool {
	b.nodes, b.bytes = b.nodes+nodes, b.bytes+bytes
	if b.nodes <= MaxNodes && b.bytes <= MaxBytes {
		return true
	}
	if !b.log.OverLimit {
		b.log.Report(report.Errorf(report.LimitExceeded, at,
			"the build's values produce more than %d nodes or %d MiB", MaxNodes, MaxBytes>>20).
			Suggestf("a value counts once for each place that it goes into"))
	}
	return false
}
