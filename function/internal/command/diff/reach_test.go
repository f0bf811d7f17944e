package diff_test

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/laminate-fn/laminate/function/internal/command/check"
	"github.com/laminate-fn/laminate/function/internal/command/diff"
	"github.com/laminate-fn/laminate/function/internal/input/source"
	"github.com/laminate-fn/laminate/function/internal/repo/fleet"
	"github.com/laminate-fn/laminate/function/internal/repo/revision"
	"github.com/laminate-fn/laminate/function/internal/testkit/gittest"
)

const randomLayers = 5

// variants returns what each file of a random repository may hold. A layer includes only earlier ones.
func variants() map[string][]string {
	object := func(name string) []string {
		const text = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {size: %s}}"
		return []string{fmt.Sprintf(text, name, "small"), fmt.Sprintf(text, name, "large")}
	}
	files := map[string][]string{
		"shared/one.env": {"A=1", "A=2"},
		"shared/two.env": {"A=3", "A=4", gittest.LinkTo + "one.env"},
		"shared/notes":   {"a", "b"},
		"settings":       {gittest.LinkTo + "shared", gittest.LinkTo + "l0/more"},
		"first":          {gittest.LinkTo + "l0", gittest.LinkTo + "l1"},
	}
	for i := range randomLayers {
		in, name := fmt.Sprintf("l%d/", i), fmt.Sprintf("c%d", i)
		patch := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: %s, target: {kind: ConfigMap}}"
		maps.Copy(files, map[string][]string{
			in + "own.yaml":     object(name),
			in + "patch.yaml":   object(name),
			in + "more/one.env": {"B=1", "B=2"},
			in + "more/a.yaml":  object(name + "a"),
			in + "more/b.yaml":  object(name + "b"),
			in + "app.env":      {"C=1", "C=2", gittest.LinkTo + "../settings/two.env", gittest.LinkTo + "more/one.env"},
			in + "plugin.yaml":  {fmt.Sprintf(patch, "patch.yaml"), fmt.Sprintf(patch, "../l0/patch.yaml")},
		})
		bases := []string{""}
		for earlier := range i {
			bases = append(bases, fmt.Sprintf(", ../l%d", earlier))
		}
		if i > 1 {
			bases = append(bases, ", ../first")
		}
		for _, base := range bases {
			for _, step := range []string{
				"",
				"patches: [{path: patch.yaml}]",
				"transformers: [plugin.yaml]",
				"configMapGenerator: [{name: g" + name + ", envs: [app.env]}]",
				"configMapGenerator: [{name: g" + name + ", files: [key=../settings/one.env]}]",
				"configMapGenerator: [{name: g" + name + ", files: ['../settings/*.env']}]",
				"images: [{name: absent, newTag: v1}]",
			} {
				for _, more := range []string{"", ", more/a.yaml", ", 'more/*.yaml'"} {
					files[in+"kustomization.yaml"] = append(files[in+"kustomization.yaml"], "resources: [own.yaml"+base+more+"]\n"+step)
				}
			}
		}
	}
	return files
}

// drawVersions returns a repository, and the same with a few files edited, added or deleted.
func drawVersions(t *rapid.T) (before, after gittest.Files) {
	all := variants()
	names := slices.Sorted(maps.Keys(all))
	before = gittest.Files{}
	for _, name := range names {
		before[name] = rapid.SampledFrom(all[name]).Draw(t, name)
	}
	after = maps.Clone(before)
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 4, rapid.ID).Draw(t, "changed") {
		switch rapid.IntRange(0, 5).Draw(t, "how") {
		case 4:
			delete(before, name)
		case 5:
			delete(after, name)
		default:
			others := slices.DeleteFunc(slices.Clone(all[name]), func(text string) bool { return text == before[name] })
			after[name] = rapid.SampledFrom(others).Draw(t, "text")
		}
	}
	return before, after
}

// open returns a version that counts its builds.
func open(files source.FS, builds *int) fleet.Version {
	return fleet.Version{
		Tree:    fleet.Tree{Loader: source.NewLoader(files, source.Options{Unrestricted: true})},
		Builder: fleet.Builder{Progress: func(int, int) { *builds++ }},
	}
}

// outcome is what diff --ref and check --since print, without the overlays that fail in both versions.
func outcome(ctx context.Context, compare func() fleet.Comparison, alwaysBroken func(overlay string) bool) string {
	var text strings.Builder
	changes, _ := diff.CompareVersions(ctx, compare(), nil)
	changes = slices.DeleteFunc(changes, func(o diff.Overlay) bool { return o.NotCompared != "" && alwaysBroken(o.After) })
	Expect(changes.WriteJSON(&text, nil)).To(Succeed())
	for _, result := range check.RunSince(ctx, compare(), nil).Results {
		fmt.Fprintln(&text, result.Code, result.Place)
	}
	return text.String()
}

var _ = Describe("building only what a change reaches", func() {
	var workTree, checkout string

	BeforeEach(func() {
		if _, err := exec.LookPath("git"); err != nil {
			Skip("git is not installed")
		}
		workTree, checkout = GinkgoT().TempDir(), filepath.Join(GinkgoT().TempDir(), "checkout")
		Expect(gittest.Git(workTree, "init", "--quiet")).To(Succeed())
		GinkgoT().Chdir(workTree)
	})

	It("gives the same changes and new problems as building everything in a full checkout", func(ctx context.Context) {
		var fewBuilds, allBuilds, changed int
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			before, after := drawVersions(t)
			Expect(before.Commit(workTree)).To(Succeed())
			Expect(before.Write(checkout)).To(Succeed())
			Expect(after.Write(workTree)).To(Succeed())
			commit, err := revision.Open(ctx, "HEAD", revision.Options{})
			Expect(err).NotTo(HaveOccurred())
			defer commit.Close()

			fails := func(dir, overlay string) bool {
				version := open(source.Disk(dir), new(int))
				folder, err := version.Loader.Root(overlay)
				return err == nil && version.Builder.Build(fleet.FolderTarget(folder)).Results.Failed()
			}
			alwaysBroken := func(overlay string) bool { return fails(checkout, overlay) && fails(workTree, overlay) }
			few := outcome(ctx, func() fleet.Comparison {
				return fleet.Comparison{
					Before: open(commit, new(int)), After: open(source.Disk(""), &fewBuilds),
					Changes: fleet.NewChanges(commit.WorkDir(), commit.Changed(), commit.Symlinks()),
				}
			}, alwaysBroken)
			all := outcome(ctx, func() fleet.Comparison {
				everything := fleet.NewChanges(commit.WorkDir(), nil, nil)
				everything.Everything = true
				return fleet.Comparison{
					Before: open(source.Disk(checkout), new(int)), After: open(source.Disk(""), &allBuilds),
					Changes: everything,
				}
			}, alwaysBroken)
			if few != all {
				t.Fatalf("before:\n%s\nafter:\n%s\nreached:\n%s\neverything:\n%s", before, after, few, all)
			}
			if strings.Contains(all, "modified") {
				changed++
			}
		})
		Expect(changed).To(BeNumerically(">", 10), "too few of the random changes alter an output")
		Expect(fewBuilds).To(BeNumerically("<", allBuilds*3/4))
	})
})
