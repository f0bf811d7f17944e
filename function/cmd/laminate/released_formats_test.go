package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// These formats are not in every release.
var _ = Describe("what was stored with release", func() {
	forEachStored("edited", func(stored string) {
		It("an edited package keeps its resources, and a second render changes nothing", func() {
			sh := shellInCopyOf(stored)
			renderAsKpt(sh.dir)
			Expect(resourcesIn(sh.dir)).To(Equal(resourcesIn(stored)))

			sh.succeed(`cp -R . "$HOME/first"`)
			renderAsKpt(sh.dir)
			sh.succeed(`diff -ru "$HOME/first" . >&2`)
		})

		DescribeTable("the prefix of each of its steps can still be changed", func(config, old, fresh string) {
			sh := shellInCopyOf(stored)
			text, err := os.ReadFile(filepath.Join(sh.dir, config))
			Expect(err).NotTo(HaveOccurred())
			sh.write(config, bytes.Replace(text, []byte("namePrefix: "+old), []byte("namePrefix: "+fresh), 1))
			renderAsKpt(sh.dir)
			Expect(resourcesIn(sh.dir)).To(Equal(renamed(resourcesIn(stored), old, fresh)))
		},
			Entry(nil, "east.yaml", "east-", "west-"),
			Entry(nil, "Kptfile", "v1-", "v2-"),
			Entry(nil, "db/names.yaml", "db-", "store-"),
		)
	})

	forEachStored("evaluated", func(stored string) {
		It("an eval replaces the prefix that an eval gave", func() {
			sh := shellInCopyOf(stored)
			evalAsKpt(sh.dir, map[string]string{"mode": "edit", "namePrefix": "new-"})
			Expect(resourcesIn(sh.dir)).To(Equal(renamed(resourcesIn(stored), "old-", "new-")))
		})
	})

	// The project file has every key, and the tree has something for each to act on.
	forEachStored("project", func(stored string) {
		It("each key of a project file has its effect", func() {
			if program := missing([]string{"git"}); program != "" {
				Skip(program + " is not installed")
			}
			var old, current struct {
				Overlays []struct{ Path string }
				Results  []any
			}
			printed, err := os.ReadFile(filepath.Join(stored, "../json/project.json"))
			Expect(err).NotTo(HaveOccurred())
			Expect(json.Unmarshal(printed, &old)).To(Succeed())
			checked := shellInCopyOf(stored).succeed("git init -q && { laminate check --format json; [ $? = 1 ]; }")
			Expect(json.Unmarshal([]byte(checked), &current)).To(Succeed())

			Expect(current.Overlays).To(Equal(old.Overlays))
			Expect(current.Results).To(And(HaveLen(len(old.Results)), extendJSON(old.Results)))
		})
	})
})

// forEachStored describes a fixture of each release that has it.
func forEachStored(name string, describe func(folder string)) {
	folders, _ := filepath.Glob(top + "/testdata/released/*/" + name)
	It("has the fixture "+name, func() { Expect(folders).NotTo(BeEmpty()) })
	for _, folder := range folders {
		Describe(filepath.Base(filepath.Dir(folder)), func() { describe(folder) })
	}
}

func shellInCopyOf(folder string) *shell {
	sh := newShell()
	Expect(os.CopyFS(sh.dir, os.DirFS(folder))).To(Succeed())
	return sh
}

// resourcesIn returns what a cluster gets from each file, as JSON and without laminate's record.
func resourcesIn(dir string) map[string]string {
	GinkgoHelper()
	items, err := packageFiles(dir).Read()
	Expect(err).NotTo(HaveOccurred())
	byFile := map[string]string{}
	for _, item := range items {
		if item.GetAnnotations()["config.kubernetes.io/local-config"] == "true" {
			continue
		}
		file := pathOf(item)
		for key := range kioutil.GetInternalAnnotations(item) {
			Expect(item.PipeE(yaml.ClearAnnotation(key))).To(Succeed())
		}
		Expect(item.PipeE(yaml.ClearAnnotation("laminate.dev/edits"))).To(Succeed())
		Expect(yaml.ClearEmptyAnnotations(item)).To(Succeed())
		text, err := item.MarshalJSON()
		Expect(err).NotTo(HaveOccurred())
		byFile[file] += string(text) + "\n"
	}
	Expect(byFile).NotTo(BeEmpty())
	return byFile
}

func renamed(resources map[string]string, old, fresh string) map[string]string {
	for file, text := range resources {
		resources[file] = strings.ReplaceAll(text, old, fresh)
	}
	return resources
}
