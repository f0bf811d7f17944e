package helm

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
	"github.com/laminate-fn/laminate/function/internal/input/remoteurl"
	"github.com/laminate-fn/laminate/function/internal/input/source/osfile"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// checkSchemas takes a file of a chart that must keep to a boundary. helm follows the references of a
// values.schema.json, in a packed subchart too, to any file and to loopback addresses.
func (r *release) checkSchemas(ctx context.Context, name string, data []byte, depth int) error {
	switch {
	case !r.layer.Confined():
	case depth > maxPacking:
		return report.Errorf(report.LimitExceeded, report.Place{},
			"the chart %s is packed more than %d deep", r.Name, maxPacking)
	case path.Base(name) == "values.schema.json":
		text, _ := node.DecodeText(data)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		var schema any
		_ = decoder.Decode(&schema) // helm reports a broken one
		return r.checkReferences(ctx, name, schema)
	case path.Ext(name) == ".tgz":
		return r.checkArchive(ctx, name, data, depth)
	}
	return nil
}

// checkArchive leaves it to helm to report an archive that is broken.
func (r *release) checkArchive(ctx context.Context, name string, data []byte, depth int) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	archive := tar.NewReader(io.LimitReader(unzipped, node.MaxInputSize)) // helm unpacks less
	for header, _ := archive.Next(); header != nil; header, _ = archive.Next() {
		file, _ := osfile.ReadLimited(archive, header.Size)
		inner := name + path.Clean("/"+strings.ReplaceAll(header.Name, `\`, "/"))
		if err := r.checkSchemas(ctx, inner, file, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) checkReferences(ctx context.Context, file string, schema any) (err error) {
	base := webBase(schema)
	for _, ref := range textsUnder(schema, "$ref", "$dynamicRef", "$recursiveRef", "$schema") {
		if base != nil && !strings.HasPrefix(ref, "#") {
			if resolved, err := base.Parse(ref); err == nil {
				ref = resolved.String()
			}
		}
		err = cmp.Or(err, r.checkReference(ctx, file, ref))
	}
	return err
}

// webBase returns a schema's $id if it is certain that each relative reference leads to the web, through
// the proxy. Some drafts ignore an $id, and one further in replaces it.
func webBase(schema any) *url.URL {
	root, _ := schema.(map[string]any)
	id, _ := root["$id"].(string)
	draft, _ := root["$schema"].(string)
	_, hasRef := root["$ref"]
	base, err := url.Parse(id)
	if err != nil || id == "" || hasRef || draft != "" && !draftWithID().MatchString(draft) {
		return nil
	}
	for _, inner := range textsUnder(schema, "$id", "id") {
		resolved, err := base.Parse(inner)
		if err != nil {
			return nil
		}
		if host, _ := hosts.Of(resolved.String()); !remoteurl.IsWeb(resolved.String()) || host.SkipsProxy() {
			return nil
		}
	}
	return base
}

var draftWithID = pattern.Lazy(`^https?://json-schema\.org/(draft-0[67]/|draft/20[\d-]+/)?schema#?$`)

// textsUnder returns the strings that some keys have, at any depth of a JSON value.
func textsUnder(value any, keys ...string) (texts []string) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if text, isText := value[key].(string); isText && slices.Contains(keys, key) {
				texts = append(texts, text)
			}
			texts = append(texts, textsUnder(value[key], keys...)...)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsUnder(item, keys...)...)
		}
	}
	return texts
}

func (r *release) checkReference(ctx context.Context, file, ref string) error {
	host, _ := hosts.Of(ref)
	switch {
	case ref == "" || ref[0] == '#' || strings.HasPrefix(ref, "urn:"):
		return nil
	case host.SkipsProxy():
		return r.inflater.Network.Hosts.Check(ctx, ref)
	case remoteurl.IsWeb(ref):
		return nil
	}
	return report.Errorf(report.FileOutsideRoot, report.Place{},
		"%s refers to %s, which helm would look for outside the repository", file, ref).
		Suggestf("put the definition into the schema itself")
}
