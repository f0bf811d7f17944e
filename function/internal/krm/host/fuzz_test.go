package host_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/krm/host"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

func FuzzResourceList(f *testing.F) {
	f.Add([]byte(fromKpt))
	f.Add([]byte(strings.Replace(fromKpt, "{namePrefix: prod-}", "{namespace: ../a, output: b, strict: 'true'}", 1)))
	f.Add([]byte(`{kind: ResourceList, results: [&r {message: a}, *r], items: [&i {kind: A, metadata: {name: a}}, {<<: *i, kind: B}],
functionConfig: {apiVersion: laminate.dev/v1alpha1, kind: Overlay, spec: {mode: add, path: a, links: {c: a}, binaryFiles: {a/b: AA==},
files: {a/kustomization.yaml: "secretGenerator: [{name: s, files: [b]}]"}}}}`))
	f.Fuzz(keepsContract)
}

// editedPackage has one edit step, and an item with the record that is filled in.
const editedPackage = `kind: ResourceList
functionConfig: &config
  apiVersion: laminate.dev/v1alpha1
  kind: Overlay
  metadata: {name: step, annotations: {internal.config.kubernetes.io/path: step.yaml}}
  spec: {mode: edit, kustomization: {namePrefix: b-}}
items:
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata: {name: shop, annotations: {internal.config.kubernetes.io/path: Kptfile}}
  pipeline: {mutators: [{exec: laminate, configPath: step.yaml}]}
- *config
- apiVersion: v1
  kind: Pod
  metadata:
    name: a-web
    annotations: {internal.config.kubernetes.io/path: web.yaml, laminate.dev/edits: %q}
  spec: {containers: [{name: b, args: [x]}, {name: a}]}
`

func FuzzEditRecord(f *testing.F) {
	f.Add(`[{"step":"step.yaml","from":"web","to":"a-web"}]`)
	f.Add(`{"name":"a-web","steps":[{"step":"step.yaml","from":"web","prefix":"a-","ids":["Pod/x/~web"],` +
		`"edits":{"spec":{"hostNetwork":["hostNetwork: true","",1],` +
		`"containers":{"name=b":["","",2,0,{"args":{"-1":["- v","",2],"0~553f121d":["w","553f121d"]}}]}}}}]}`)
	f.Add(`{"name":"a-web","steps":[{"step":"step.yaml","deleted":` +
		`{"file":"old.yaml","index":1,"item":"{apiVersion: v1, kind: Pod, metadata: {name: old}}"}}]}`)
	f.Add(`{"name":"a-web","steps":[{"step":"gone.yaml"}],"lost":[{"step":"gone.yaml","field":["spec"]}],` +
		`"links":[{"field":["metadata","name"],"text":"web","start":2,"kind":"Pod","name":"web"}]}`)
	f.Fuzz(func(t *testing.T, record string) {
		keepsContract(t, fmt.Appendf(nil, editedPackage, record))
	})
}

// keepsContract checks that the function refuses the input or writes a whole list, with the input's
// items if it fails, and that it writes no file outside the package.
func keepsContract(t *testing.T, input []byte) {
	g := NewWithT(t)
	list, err := host.Read(bytes.NewReader(input))
	if err != nil {
		g.Expect(err).To(BeAssignableToTypeOf(&report.Result{}))
		return
	}
	reply := host.Run(t.Context(), list, host.Options{})
	g.Expect(reply.Results).NotTo(ContainElement(haveCode(report.InternalError)))
	for _, item := range reply.Items() {
		doc, _ := node.FromYAML(item, nil)
		annotations := doc.Get("metadata", "annotations")
		if item.Line == 0 && annotations.Get(host.RenderedBy) != nil && annotations.Get(host.LegacyPath) != nil {
			g.Expect(filepath.IsLocal(annotations.Get(host.LegacyPath).Text())).To(BeTrue())
		}
	}
	var out bytes.Buffer
	g.Expect(reply.Write(&out)).To(Succeed())
	back, err := host.Read(bytes.NewReader(out.Bytes()))
	g.Expect(err).NotTo(HaveOccurred(), out.String())
	g.Expect(back.Items).To(HaveLen(len(reply.Items())))
	// Of two items with one id, only one comes back.
	if reply.Results.Failed() && !bytes.Contains(input, []byte("kpt-resource-id")) {
		g.Expect(back.Items).To(HaveLen(len(list.Items)))
	}
}
