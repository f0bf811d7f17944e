package transform

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/pattern"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/engine/portable"
	"github.com/laminate-fn/laminate/function/internal/engine/step"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/verify/mistake"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Images applies all the entries of images in one pass: to the containers and initContainers
// anywhere in a resource, and to the fields of the table.
func Images(c *step.Context, entries []spec.Image, table *schema.Table) {
	if len(entries) == 0 {
		return
	}
	step := &images{rewritten: map[string]rewrite{}, repeated: map[visits]rewrite{}}
	longest := 0
	for _, entry := range entries {
		longest = max(longest, len(entry.NewName+entry.NewTag+entry.TagSuffix+entry.Digest))
		step.rules = append(step.rules, newImageRule(c, entry))
		c.ReportAll(mistake.InImage(entry))
	}
	fields := imageFields{table}
	edit := func(r *resource.Resource) (*node.Node, error) {
		return fields.edit(r, (&imageEditor{images: step, c: c, r: r}).apply)
	}
	holders, narrowed := fields.holders(c.Set, entries)
	if !narrowed {
		holders = c.Set.All()
	}
	switch c.Build.Work.Examined += len(holders); {
	case !c.MayAdd(0, longest, len(holders), entries[0].At):
		return
	case narrowed:
		c.Edit(holders, entries[0].At, edit)
	default:
		c.EditAll(entries[0].At, edit)
	}
	step.reportUnmatched(c)
	step.rules, step.rewritten = slices.DeleteFunc(step.rules, func(rule *imageRule) bool { return !rule.used }), map[string]rewrite{}
	c.Checks.ImagesRewritten(c.Set.Layer, step.rewriteWithPlace)
}

type images struct {
	mu        sync.Mutex
	rules     []*imageRule
	rewritten map[string]rewrite // by each distinct image
	repeated  map[visits]rewrite
}

// visits are how often the step has reached a field, and the image that it first found there.
type visits struct {
	image string
	count int
}

// rewrite is what the rules make of one image. by is the last that matched.
type rewrite struct {
	image string
	by    *imageRule
}

func (s *images) rewrite(image string) rewrite {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, known := s.rewritten[image]
	if !known {
		result.image = image
		for _, rule := range s.rules {
			if rule.matches(result.image) {
				result, rule.used = rewrite{rule.rewrite(result.image), rule}, true
			}
		}
		s.rewritten[image] = result
	}
	return result
}

func (s *images) rewriteWithPlace(image string) (string, report.Place) {
	if result := s.rewrite(image); result.by != nil {
		return result.image, result.by.At
	}
	return image, report.Place{}
}

// rewriteRepeatedly is rewrite as kustomize does it, which applies each rule once for each visit.
// by is the last rule that changed the image again.
func (s *images) rewriteRepeatedly(v visits) rewrite {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, known := s.repeated[v]
	if !known {
		result.image = v.image
		for _, rule := range s.rules {
			for visit := 0; visit < v.count && rule.matches(result.image); visit++ {
				next := rule.rewrite(result.image)
				if visit > 0 && next != result.image {
					result.by = rule
				}
				result.image = next
			}
		}
		s.repeated[v] = result
	}
	return result
}

// imageEditor changes the images of one resource.
type imageEditor struct {
	*images
	c    *step.Context
	r    *resource.Resource
	made map[*node.Node]visits // so that a field that is reached twice changes once
}

func (e *imageEditor) apply(image *node.Node) *node.Node {
	if v, again := e.made[image]; again {
		return e.revisit(image, visits{v.image, v.count + 1})
	}
	result := e.rewrite(image.Text())
	if result.by == nil {
		return image
	}
	at := spec.GivenAt(result.by.Node, result.by.At, "digest", "newTag", "tagSuffix", "newName")
	next := resource.Overwrite(image, node.Infer(result.image, at))
	collect.Put(&e.made, next, visits{image.Text(), 1})
	return next
}

// revisit leaves an image that is changed already as it is, unless kustomize is being imitated.
func (e *imageEditor) revisit(image *node.Node, v visits) *node.Node {
	if theirs := e.rewriteRepeatedly(v); theirs.by != nil && theirs.image != image.Text() && e.c.AsKustomize(e.r, image,
		portable.Infof(theirs.by.At, "kustomize applies this entry twice, and turns %s into %s", v.image, theirs.image).
			Suggestf("give the whole tag as newTag")) {
		image = image.WithText(theirs.image)
	}
	e.made[image] = v
	return image
}

func (s *images) reportUnmatched(c *step.Context) {
	for i, rule := range s.rules {
		if rule.used || rule.isIdle() || c.Skipped.Any() {
			continue
		}
		result := report.Warnf(report.ImageUnmatched, rule.At, "no container has the image %s", rule.Name)
		result.Severity = c.UnmatchedSeverity()
		givesName := func(later *imageRule) bool { return later.used && later.NewName == rule.Name }
		if later := collect.Find(s.rules[i+1:], givesName); later != nil {
			result.Notef(later.At, "this entry gives %s that name, but is applied later", later.Name).
				Suggestf("name the image as the containers do: %s, with %s as its new name", later.Name, rule.Name)
		} else if meant := cmp.Or(s.nearest(rule.Name), s.nearest(rule.NewName)); meant != "" {
			result.ProposeAt(rule.Node.Get("name").Origin(), rule.Name, meant)
		} else {
			result.Suggestf("remove the entry; if the image is in another field, list that under images in a configurations file")
		}
		c.Report(result)
	}
}

// nearest looks for a misspelling, a glob, or the same image in another registry.
func (s *images) nearest(wanted string) string {
	const mostCompared = 1000
	if wanted == "" || len(s.rewritten) > mostCompared {
		return ""
	}
	names := slices.Sorted(maps.Keys(s.rewritten))
	for i, image := range names {
		names[i], _, _ = schema.SplitImage(image)
	}
	if meant := strings.ReplaceAll(strings.ReplaceAll(wanted, ".*", "*"), "*", ".*"); meant != wanted {
		if glob, err := resource.CompilePattern(meant); err == nil && slices.ContainsFunc(names, glob.Matches) {
			return meant
		}
	}
	base := func(name string) string { return name[strings.LastIndex(name, "/")+1:] }
	wanted, _, _ = schema.SplitImage(wanted)
	return cmp.Or(
		collect.Find(names, func(name string) bool { return base(name) == base(wanted) }),
		collect.Find(names, func(name string) bool { return report.Distance(name, wanted) <= 2 }),
	)
}

// imageRule is an entry of images, whose name is a pattern.
type imageRule struct {
	spec.Image
	pattern *regexp.Regexp // nil for a plain name
	used    bool
}

const tagAndDigest = `(:[\w.{}-]*)?(@[[:alnum:]]+([.+_-][[:alnum:]]+)*:[\w.{}-]*)?$`

var onlyTagAndDigest = pattern.Lazy("^" + tagAndDigest)

func newImageRule(c *step.Context, entry spec.Image) *imageRule {
	rule := &imageRule{Image: entry}
	if !resource.IsPlain(entry.Name) {
		var err error
		rule.pattern, err = pattern.Regexp("^" + entry.Name + tagAndDigest)
		if rule.used = err != nil; errors.Is(err, pattern.ErrTooLarge) {
			c.Report(report.From(err, report.LimitExceeded, entry.At))
		} else if err != nil {
			c.Report(report.Warnf(report.ImageUnmatched, entry.At, "the image name %s is not a regular expression, so it matches nothing", entry.Name))
		}
	}
	return rule
}

func (r *imageRule) matches(image string) bool {
	if r.pattern != nil {
		return r.pattern.MatchString(image)
	}
	rest, found := resource.CutPlain(image, r.Name)
	return found && (rest == "" || (rest[0] == ':' || rest[0] == '@') && onlyTagAndDigest().MatchString(rest))
}

// isIdle reports whether the entry would change nothing even if it matched.
func (r *imageRule) isIdle() bool {
	return (r.NewName == "" || r.NewName == r.Name) && r.NewTag == "" && r.Digest == "" && r.TagSuffix == ""
}

func (r *imageRule) rewrite(image string) string {
	name, tag, digest := schema.SplitImage(image)
	name = cmp.Or(r.NewName, name)
	switch {
	case r.NewTag != "" || r.Digest != "":
		tag, digest = r.NewTag, r.Digest
	case r.TagSuffix != "":
		tag, digest = tag+r.TagSuffix, ""
	}
	if tag != "" {
		name += ":" + tag
	}
	if digest != "" {
		name += "@" + digest
	}
	return name
}
