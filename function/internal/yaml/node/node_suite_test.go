package node_test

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
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestNode(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "node")
}

func fileOf(text string) *report.File { return &report.File{Path: "in.yaml", Text: []byte(text)} }

func parseAll(text string) []*node.Node {
	GinkgoHelper()
	docs, err := node.Parse(fileOf(text))
	Expect(err).NotTo(HaveOccurred())
	return docs
}

func parse(text string) *node.Node {
	GinkgoHelper()
	docs := parseAll(text)
	Expect(docs).To(HaveLen(1))
	return docs[0]
}

func printed(docs ...*node.Node) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(node.Write(&out, docs)).To(Succeed())
	return out.String()
}

func position(at report.Place) string { return fmt.Sprintf("%d:%d", at.Line, at.Column) }

// describe gives all that a result tells its reader, on one line.
func describe(err error) string {
	GinkgoHelper()
	result, ok := errors.AsType[*report.Result](err)
	Expect(ok).To(BeTrue(), "not a result: %v", err)
	Expect(result.Place.Path()).To(Equal("in.yaml"))
	text := fmt.Sprintf("%s %s %s", result.Code, position(result.Place), result.Message)
	if result.Field != "" {
		text += " in " + result.Field
	}
	for _, note := range result.Related {
		text += fmt.Sprintf(" (%s %s)", position(note.Place), note.Message)
	}
	if result.Suggestion != "" {
		text += " => " + result.Suggestion
	}
	return text
}

func refusal(text string) string {
	GinkgoHelper()
	_, err := node.Parse(fileOf(text))
	return describe(err)
}
