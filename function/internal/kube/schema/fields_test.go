package schema_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// kustomizeFields reads kustomize's default configuration. Its package is internal, so the
// constants are taken from its source in the module cache.
func kustomizeFields() *schema.Fields {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "sigs.k8s.io/kustomize/api/internal/konfig/builtinpluginconsts").Output()
	Expect(err).NotTo(HaveOccurred())
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*.go"))
	constants := map[string]ast.Expr{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		Expect(err).NotTo(HaveOccurred())
		for n := range ast.Preorder(file) {
			if constant, ok := n.(*ast.ValueSpec); ok && len(constant.Values) == 1 {
				constants[constant.Names[0].Name] = constant.Values[0]
			}
		}
	}
	var value func(ast.Expr) string
	value = func(e ast.Expr) (text string) {
		switch e := e.(type) {
		case *ast.BasicLit:
			text, _ = strconv.Unquote(e.Value)
		case *ast.BinaryExpr:
			text = value(e.X) + value(e.Y)
		case *ast.Ident:
			text = value(constants[e.Name])
		}
		return text
	}
	var config []byte
	for _, constant := range constants {
		if text := strings.TrimSpace(value(constant)); text != "" && text[0] != '-' {
			config = append(config, text+"\n"...)
		}
	}
	docs, err := node.Parse(&report.File{Text: config})
	Expect(err).NotTo(HaveOccurred())
	fields, problems := spec.ParseConfiguration(docs[0])
	Expect(problems).To(BeEmpty())
	return fields
}

func listed(fields *schema.Fields) []string {
	var lines []string
	add := func(use string, table *schema.Table) {
		for _, field := range table.Specs() {
			lines = append(lines, use+" "+field.SortKey()+" "+field.Path+" "+strconv.FormatBool(field.Create))
		}
	}
	for purpose, table := range fields.Tables {
		add(strconv.Itoa(purpose), table)
	}
	for _, to := range fields.References {
		if !strings.Contains(to.Target.Group, "/") { // no resource has such a group
			add(to.Target.SortKey(), to.From)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

var _ = Describe("the default fields", func() {
	It("are kustomize's", func() {
		Expect(listed(schema.DefaultFields())).To(BeComparableTo(listed(kustomizeFields())))
	})

	It("lose nothing in a merge, which Merge and Join rely on to skip it", func() {
		var none *schema.Fields
		merged, err := none.Merge(kustomizeFields())
		Expect(err).NotTo(HaveOccurred())
		Expect(listed(merged)).To(Equal(listed(schema.DefaultFields())))
	})
})
