package patch_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// TestMain seeds the properties; flags on the command line still override these.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestPatch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "patch")
}

// document parses a file of one document. Lines may start with tabs, to suit Go's indentation.
func document(path, text string) *node.Node {
	docs, err := node.Parse(&report.File{Path: path, Text: []byte(strings.TrimPrefix(strings.ReplaceAll(text, "\t", ""), "\n"))})
	if err != nil || len(docs) != 1 {
		panic(fmt.Sprintf("%d documents and error %v in:\n%s", len(docs), err, text))
	}
	return docs[0]
}

func asJSON(n *node.Node) string { return string(node.AppendJSON(nil, n)) }

// told gives all that an error tells its reader.
func told(err error) string {
	GinkgoHelper()
	r, isResult := errors.AsType[*report.Result](err)
	Expect(isResult).To(BeTrue(), "%v is no result", err)
	lines := []string{fmt.Sprintf("%s %s [%s]: %s", r.Code, r.Place, r.Field, r.Message)}
	for _, note := range r.Related {
		lines = append(lines, fmt.Sprintf("%s: %s", note.Place, note.Message))
	}
	if r.Help() != "" {
		lines = append(lines, r.Help())
	}
	return strings.Join(lines, "\n")
}
