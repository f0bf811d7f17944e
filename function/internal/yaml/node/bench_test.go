package node_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: web
        image: example.com/web:1.2.3 # pinned
        args: ["--port", "8080"]
        ports:
        - containerPort: 8080
        resources:
          limits: {cpu: 100m, memory: 64Mi}
`

// largeSchema has the size and the make-up of a large CustomResourceDefinition.
func largeSchema() string {
	var text strings.Builder
	text.WriteString("properties:\n")
	for group := range 400 {
		fmt.Fprintf(&text, "  group%d:\n    type: object\n    properties:\n", group)
		for field := range 16 {
			fmt.Fprintf(&text, "      field%d:\n        description: |-\n", field)
			text.WriteString(strings.Repeat("          Says at some length what the field is for, and what it defaults to.\n", 2))
			text.WriteString("        type: string\n")
		}
	}
	return text.String()
}

func benchmark(b *testing.B, step func(text []byte, docs []*node.Node) error) {
	for _, input := range []struct{ name, text string }{
		{"small", deployment},
		{"many", strings.Repeat(deployment+"---\n", 1000)},
		{"schema", largeSchema()},
	} {
		b.Run(input.name, func(b *testing.B) {
			file := fileOf(input.text)
			docs, err := node.Parse(file)
			b.SetBytes(int64(len(file.Text)))
			b.ReportAllocs()
			for err == nil && b.Loop() {
				err = step(file.Text, docs)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	benchmark(b, func(text []byte, _ []*node.Node) error {
		_, err := node.Parse(&report.File{Text: text})
		return err
	})
}

func BenchmarkWrite(b *testing.B) {
	benchmark(b, func(_ []byte, docs []*node.Node) error { return node.Write(io.Discard, docs) })
}

func BenchmarkViaJSON(b *testing.B) {
	benchmark(b, func(_ []byte, docs []*node.Node) error {
		for _, doc := range docs {
			node.ViaJSON(doc)
		}
		return nil
	})
}
