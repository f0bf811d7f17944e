package adopt

import (
	"bytes"
	"slices"
	"strings"

	kptfileapi "github.com/kptdev/kpt/pkg/api/kptfile/v1"
	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// itemsIfPreserved returns the items that kpt sends for a file with these documents. It returns none if kpt
// would refuse the file, change what it means, or change its text again on a second render.
func itemsIfPreserved(name string, data []byte, docs []*node.Node) []*yaml.Node {
	items, saved := roundTrip(name, data)
	if items == nil || bytes.Equal(saved, data) {
		return items
	}
	if after, err := node.Parse(&report.File{Text: saved}); err != nil || !slices.EqualFunc(docs, after, node.Equal) {
		return nil
	}
	if _, again := roundTrip(name, saved); !bytes.Equal(again, saved) {
		return nil
	}
	return items
}

// hasCommentDocument reports whether a file has a document of comments alone, which kpt drops.
func hasCommentDocument(data []byte) bool {
	text, _ := node.DecodeText(data)
	hasComment, hasContent := false, false
	for line := range bytes.Lines(append(slices.Clip(text), "\n---"...)) {
		if bytes.HasPrefix(line, []byte("---")) {
			if hasComment && !hasContent || bytes.Contains(line, []byte("#")) {
				return true
			}
			hasComment, hasContent = false, false
		} else if line = bytes.TrimSpace(line); len(line) > 0 {
			hasComment, hasContent = hasComment || line[0] == '#', hasContent || line[0] != '#'
		}
	}
	return false
}

// readAsKpt returns a file's objects, or none if kpt would refuse it.
func readAsKpt(name string, data []byte) []*kyaml.RNode {
	objects, err := (&kio.ByteReader{
		Reader: bytes.NewReader(data), SetAnnotations: map[string]string{kioutil.PathAnnotation: name},
		DisableUnwrapping: true, PreserveSeqIndent: true, WrapBareSeqNode: true,
	}).Read()
	if err != nil || kptfileapi.AreKRM(objects) != nil {
		return nil
	}
	return objects
}

// roundTrip sends a file to the function and back, with the library that kpt uses for that.
// It returns the items and the file's new text, or nothing.
func roundTrip(name string, data []byte) (items []*yaml.Node, saved []byte) {
	objects := readAsKpt(name, data)
	if len(objects) == 0 || slices.ContainsFunc(objects, getsAttribution) {
		return nil, nil
	}
	var request, reply, file bytes.Buffer
	sender := kio.ByteWriter{Writer: &request, WrappingKind: kio.ResourceListKind, KeepReaderAnnotations: true}
	if sender.Write(objects) != nil {
		return nil, nil
	}
	list, err := host.Read(&request)
	if err != nil || host.Echo(list).Write(&reply) != nil {
		return nil, nil
	}
	objects, err = (&kio.ByteReader{Reader: &reply}).Read()
	if err != nil || (kio.ByteWriter{Writer: &file, ClearAnnotations: []string{kioutil.PathAnnotation, host.LegacyPath}}).Write(objects) != nil {
		return nil, nil
	}
	return list.Items, file.Bytes()
}

// getsAttribution reports whether kpt would add an annotation of its own, as it does for Config Connector.
func getsAttribution(object *kyaml.RNode) bool {
	return strings.Contains(object.GetApiVersion(), ".cnrm.")
}
