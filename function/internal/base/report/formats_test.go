package report_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/laminate-fn/laminate/function/internal/base/report"
)

// assorted has a result for each kind of place.
func assorted() report.Results {
	return report.Results{
		*unmatched(),
		*report.Warnf(report.FileUnused, placeIn("a b/50%,c:d.yaml", "", 0, 0), "100%% [odd](x)\n::error::\x1b"),
		*report.Infof(report.SpecDeprecated, placeIn("https://example.com/r//k.yaml", "", 2, 1), "remote"),
		*report.Errorf(report.FileMissing, inItem(), "item"),
		*report.Errorf(report.FileMissing, report.Place{}, "nowhere"),
	}
}

// misspelt proposes a name for the one that is written on a line.
func misspelt(line string, column int32) *report.Result {
	result := report.Errorf(report.PatchUnmatched, placeIn("patch.yaml", line, 1, column), "no match").Propose("wbe", "web")
	result.Nearest = report.ResourceRef{APIVersion: "v1", Kind: "Service", Name: "web"}
	return result
}

var _ = Describe("JSON", func() {
	It("has the proposed value, the nearest resource and the candidates as data", func() {
		result := misspelt("name: wbe", 7)
		result.Candidates = []report.ResourceRef{{Kind: "Service", Name: "a"}, {Kind: "Service", Name: "b"}}
		var out strings.Builder
		Expect(report.EncodeJSON(&out, report.Results{*result}.JSON())).To(Succeed())
		Expect(out.String()).To(MatchJSON(`[{
			"severity": "error", "code": "patch-unmatched", "message": "no match", "suggestion": "did you mean web?",
			"location": {"file": "patch.yaml", "line": 1, "column": 7},
			"currentValue": "wbe", "proposedValue": "web",
			"nearest": {"apiVersion": "v1", "kind": "Service", "name": "web"},
			"candidates": [{"kind": "Service", "name": "a"}, {"kind": "Service", "name": "b"}]
		}]`))
	})

	It("has every part of a result, and no line of stdin", func() {
		var out strings.Builder
		Expect(report.EncodeJSON(&out, report.Results{assorted()[0], assorted()[3]}.JSON())).To(Succeed())
		Expect(out.String()).To(MatchJSON(`[{
			"severity": "error", "code": "patch-unmatched", "message": "no Deployment is called wbe",
			"location": {"file": "prod/patch.yaml", "line": 3, "column": 9},
			"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "wbe"}, "field": "metadata.name",
			"related": [
				{"message": "the nearest is web", "location": {"file": "base/web.yaml", "line": 4, "column": 9}},
				{"message": "the build has 2 Deployments"}
			],
			"suggestion": "write name: web"
		}, {
			"severity": "error", "code": "file-missing", "message": "item",
			"location": {"file": "base/kustomization.yaml", "document": 0, "field": "patches[0].path"}
		}]`))
	})

	It("escapes what would act on a terminal or a CI runner, and loses none of it", func() {
		const text = "\x1b\x7f\u009b\u202e##[error]<é>"
		var out strings.Builder
		Expect(report.EncodeJSON(&out, text)).To(Succeed())
		Expect(out.String()).To(Equal(`"\u001b\u007f\u009b\u202e#\u0023[error]<é>"` + "\n"))
		var decoded string
		Expect(json.Unmarshal([]byte(out.String()), &decoded)).To(Succeed())
		Expect(decoded).To(Equal(text))
	})
})

var _ = Describe("GitHub annotations", func() {
	It("are one escaped line each", func() {
		var out strings.Builder
		Expect(assorted().WriteGitHub(&out)).To(Succeed())
		Expect(strings.Split(out.String(), "\n")).To(Equal([]string{
			"::error title=patch-unmatched,file=prod/patch.yaml,line=3,col=9::no Deployment is called wbe" +
				"%0Anote: base/web.yaml:4: the nearest is web%0Anote: the build has 2 Deployments%0Ahelp: write name: web",
			`::warning title=file-unused,file=a b/50%25%2Cc%3Ad.yaml::100%25 [odd](x)%0A::error::\x1b`,
			"::notice title=spec-deprecated::https://example.com/r//k.yaml:2: remote",
			"::error title=file-missing,file=base/kustomization.yaml::item",
			"::error title=file-missing::nowhere",
			"",
		}))
	})
})

var _ = Describe("SARIF", func() {
	sarifOf := func(results report.Results) string {
		var out strings.Builder
		Expect(results.WriteSARIF(&out, "v1")).To(Succeed())
		return out.String()
	}

	It("gives rules, levels, locations as URIs and related locations", func() {
		log := sarifOf(assorted()[:3])
		unused := report.FileUnused.Cases()[0]
		Expect(log).To(ContainSubstring(`"text": "` + unused.Cause + "."))
		Expect(log).To(ContainSubstring("Cure: " + unused.Cure))
		descriptions := regexp.MustCompile(`,\s*"(shortDescription|fullDescription|help)": \{\s*"text": ".+"\s*\}`)
		Expect(descriptions.FindAllString(log, -1)).To(HaveLen(3 * 3))
		Expect(descriptions.ReplaceAllString(log, "")).To(MatchJSON(`{
			"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
			"version": "2.1.0",
			"runs": [{
				"tool": {"driver": {"name": "laminate", "version": "v1",
					"rules": [{"id": "patch-unmatched"}, {"id": "file-unused"}, {"id": "spec-deprecated"}]}},
				"columnKind": "unicodeCodePoints",
				"results": [{
					"ruleId": "patch-unmatched", "level": "error",
					"message": {"text": "no Deployment is called wbe\nnote: base/web.yaml:4: the nearest is web\nnote: the build has 2 Deployments\nhelp: write name: web"},
					"locations": [{"physicalLocation": {"artifactLocation": {"uri": "prod/patch.yaml"}, "region": {"startLine": 3, "startColumn": 9}}}],
					"relatedLocations": [{"id": 1, "message": {"text": "the nearest is web"},
						"physicalLocation": {"artifactLocation": {"uri": "base/web.yaml"}, "region": {"startLine": 4, "startColumn": 9}}}]
				}, {
					"ruleId": "file-unused", "level": "warning", "message": {"text": "100% [odd\\](x)\n::error::\\x1b"},
					"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a%20b/50%25,c:d.yaml"}}}]
				}, {
					"ruleId": "spec-deprecated", "level": "note", "message": {"text": "https://example.com/r//k.yaml:2: remote"}
				}]
			}]
		}`))
	})

	DescribeTable("has a fix that replaces the misspelt text alone", func(line string, column int32, region string) {
		Expect(strings.Join(strings.Fields(sarifOf(report.Results{*misspelt(line, column)})), "")).To(ContainSubstring(
			`"replacements":[{"deletedRegion":{"startLine":1,` + region + `},"insertedContent":{"text":"web"}}]`))
	},
		Entry("plain", "name: wbe # é", int32(7), `"startColumn":7,"endColumn":10`),
		Entry("quoted", `é: "wbe"`, int32(4), `"startColumn":5,"endColumn":8`),
	)

	It("has no fix where the text is not at the result's place, or is concealed", func() {
		concealed := misspelt("name: wbe", 7)
		concealed.Place.File.Conceal(1, 1)
		results := report.Results{*misspelt("name: *alias", 7), *concealed}
		Expect(sarifOf(results.ForCodeScanning("app"))).NotTo(ContainSubstring("fixes"))
	})

	It("is valid by the schema of version 2.1.0", func() {
		path := os.Getenv("SARIF_SCHEMA")
		if path == "" {
			Skip("SARIF_SCHEMA does not name the schema's file, as it does in .ci/run")
		}
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema, err := compiler.Compile(path)
		Expect(err).NotTo(HaveOccurred())
		validate := func(text string) error {
			log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			Expect(err).NotTo(HaveOccurred())
			return schema.Validate(log)
		}
		Expect(validate(sarifOf(assorted()))).To(Succeed())
		Expect(validate(sarifOf(report.Results{*misspelt("name: wbe", 7)}))).To(Succeed())
		Expect(validate(sarifOf(nil))).To(Succeed())
		Expect(validate(strings.Replace(sarifOf(assorted()), `"note"`, `"info"`, 1))).NotTo(Succeed())
	})
})
