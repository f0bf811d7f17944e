// Package config holds laminate's own kinds, Overlay and Carried, and reads the three forms of
// functionConfig as an Overlay. Users store these objects, so every release must keep reading them.
package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"maps"

	"github.com/laminate-fn/laminate/function/internal/base/fspath"
	"github.com/laminate-fn/laminate/function/internal/input/option"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// The names of laminate's kinds.
const (
	Group       = "laminate.dev"
	Version     = "v1alpha1"
	APIVersion  = Group + "/" + Version
	OverlayKind = "Overlay"
	CarriedKind = "Carried"
)

// Overlay is the spec of an Overlay: what to render, and how.
type Overlay struct {
	Path          spec.Text  `yaml:"path" help:"the folder to build, from the top of the package. It holds a kustomization"`
	Kustomization *node.Node `yaml:"kustomization" help:"a kustomization to build instead. Its paths start at the folder of the Overlay's own file"`
	Delivery
	option.Options
	Attachments
}

// Delivery says how the function returns what it has rendered. A ConfigMap can give it too.
type Delivery struct {
	Mode             spec.Text `yaml:"mode" choices:"add edit replace" help:"mode add returns the sources and rendered copies, edit changes the sources where they are, and replace returns only the rendered resources. The default is add where the host may write in place"`
	Output           spec.Text `yaml:"output" help:"the folder that mode add writes. The default is rendered/NAME. Mode edit writes generated resources there, by default to generated/NAME"`
	DeleteSources    bool      `yaml:"deleteSources" help:"allow mode replace under a host that may write in place, which then deletes every other file of the package"`
	AllowSecretFiles bool      `yaml:"allowSecretFiles" help:"write a Secret that was generated from a file into the package, also where git cannot say whether it ignores that file"`
}

// Attachments is what a host cannot send as items.
type Attachments struct {
	source.Files
	source.Carried
}

// Carried is the spec of a Carried, which adopt writes.
type Carried struct {
	Attachments
	// Digests has the [Digest] of each YAML file that the function reads from disk and kpt ignores.
	// `kpt pkg update` skips such a file but merges this entry, which shows that the file is behind.
	Digests map[string]string `yaml:"digests"`
	// Fetched has the upstream version of each such file, in a package that was fetched before it was adopted.
	// Upstream keeps no digests then, so only the version shows that an update has skipped the file.
	Fetched map[string]string `yaml:"fetched"`
}

// SkippedFiles returns the [Digest] of each file that `kpt pkg update` skips, whether it is carried or not.
func (c *Carried) SkippedFiles() map[string]string {
	digests := map[string]string{}
	maps.Copy(digests, c.Digests)
	for name, text := range c.Text {
		digests[name] = Digest([]byte(text))
	}
	for name, text := range c.Binary {
		data, _ := base64.StdEncoding.DecodeString(text) // DecodeCarried has checked it
		digests[name] = Digest(data)
	}
	maps.DeleteFunc(digests, func(name, _ string) bool { return !fspath.IsYAML(name) })
	return digests
}

// Digest fingerprints a text file. Line ends do not count, since they depend on the checkout.
func Digest(text []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return "sha256:" + hex.EncodeToString(sum[:12])
}

// OverlaysKey is the key of a ConfigMap that names a folder of Overlays to render in one step.
const OverlaysKey = "overlays"

// The values of mode.
const (
	Add     = "add"
	Edit    = "edit"
	Replace = "replace"
)
