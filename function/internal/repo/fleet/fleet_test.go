package fleet_test

import (
	"path"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	. "github.com/laminate-fn/laminate/function/internal/testkit/sourcetest"
)

func TestFleet(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "fleet")
}

// find takes each folder's kustomization.
func find(layers Tree) (found *fleet.Fleet, top string) {
	files := Tree{"tools/config.yaml": "{kind: PatchTransformer, path: ../tools/patch.yaml}"}
	for folder, text := range layers {
		files[folder+"/kustomization.yaml"] = text
	}
	disk := source.Disk(files.Write())
	return fleet.FindOverlays(fleet.Tree{Loader: source.NewLoader(disk, source.Options{})}, nil), disk.WorkDir()
}

var _ = DescribeTable("the targets",
	func(layers Tree, want ...string) {
		found, _ := find(layers)
		var names []string
		for _, target := range found.Targets {
			names = append(names, target.Name)
		}
		Expect(names).To(Equal(want))
	},
	Entry("are the layers that no other includes", Tree{"base": "", "a": "resources: [../base]", "b": ""}, "a", "b"),
	Entry("leave out what a glob includes", Tree{"all": "resources: ['../apps/*']", "apps/web": ""}, "all"),
	Entry("leave out a folder of configs", Tree{"a": "transformers: [../configs]", "configs": ""}, "a"),
	Entry("leave out components", Tree{"a": "", "unused": "kind: Component"}, "a"),
	Entry("have one folder of a cycle", Tree{"a": "resources: [../b]", "b": "resources: [../a]"}, "a"),
)

var _ = DescribeTable("a changed file reaches the targets",
	func(changed string, want ...string) {
		found, top := find(Tree{
			"base":   "{resources: ['web/*.yaml'], secretGenerator: [{files: [key=secret.txt]}]}",
			"prod":   "{resources: [../base], helmCharts: [{name: db}]}",
			"dev":    "resources: [../base, gone.yaml]",
			"plugin": "transformers: [../tools/config.yaml]",
		})
		reach := found.Reach(fleet.NewChanges(top, []string{path.Join(top, changed)}, nil))
		var names []string
		for _, target := range found.Targets {
			if reach.Includes(target) {
				names = append(names, target.Name)
			}
		}
		Expect(names).To(ConsistOf(want))
	},
	Entry("that include the layer which names it", "base/secret.txt", "dev", "prod"),
	Entry("whose glob would match it", "base/web/new.yaml", "dev", "prod"),
	Entry("that name it, though it is missing", "dev/gone.yaml", "dev"),
	Entry("whose chart holds it", "prod/charts/db/templates/a.yaml", "prod"),
	Entry("whose plugin's config names it", "tools/patch.yaml", "plugin"),
	Entry("whose plugin runs in its folder", "plugin/any.txt", "plugin"),
	Entry("and no others", "base/README.md"),
)
