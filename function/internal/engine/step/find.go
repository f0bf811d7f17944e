package step

import (
	"fmt"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Request is a patch without a target, or a merging generator, naming its resource.
type Request struct {
	// Doc is the patch or the generated object, whose id is searched for.
	Doc *node.Node
	// NextNamespace is the namespace that the layer is about to set.
	NextNamespace string
	// Asker says who is looking, such as "patch".
	Asker string
	At    report.Place
	// ListedAt is the line that names the asker's file, if it has one of its own.
	ListedAt report.Place
	// Otherwise is the way out if no resource comes near.
	Otherwise string
}

func wayToTellApart(found []*resource.Resource) string {
	differ := func(part func(resource.ID) string) bool {
		return slices.ContainsFunc(found, func(r *resource.Resource) bool { return part(r.Key()) != part(found[0].Key()) })
	}
	way := "move it into the layer of the one that is meant"
	if differ(func(id resource.ID) string { return id.Namespace }) {
		way = "give the namespace of the one that is meant"
	} else if differ(func(id resource.ID) string { return id.Name }) {
		way = "give the current name of the one that is meant"
	}
	return way + "; only a patch with a target changes them all"
}

const mostNoted = 8

// NoteEach lists candidates in a result, each with the layers that it came through.
func NoteEach(result *report.Result, candidates []*resource.Resource) *report.Result {
	result.Candidates = append(result.Candidates, collect.Map(candidates, (*resource.Resource).Ref)...)
	for _, r := range candidates[:min(len(candidates), mostNoted)] {
		result.Notef(r.At(), "%s, from %s", r, r.Layer.Chain())
	}
	if more := len(candidates) - mostNoted; more > 0 {
		result.Notef(report.Place{}, "and %d more", more)
	}
	return result
}

// Find returns the one resource that a request means, or reports why there is none.
func (c *Context) Find(request Request) *resource.Resource {
	id := resource.IDOf(request.Doc)
	found := c.Set.Find(id, request.NextNamespace)
	if len(found) == 1 {
		c.infoOnMatch(request, found[0])
		return found[0]
	}
	result := report.Errorf(report.PatchUnmatched, request.At, "%s for %s matches no resource", request.Asker, id).About(id.Ref(), "")
	if request.ListedAt.Path() != "" && request.ListedAt.Path() != request.At.Path() {
		result.Notef(request.ListedAt, "the %s is listed here", request.Asker)
	}
	if len(found) == 0 {
		c.ReportMiss(result, ExactQuery(id, request.Doc, request.Otherwise))
		return nil
	}
	result.Code, result.Message = report.PatchAmbiguous, fmt.Sprintf("%s for %s matches %d resources", request.Asker, id, len(found))
	c.Report(NoteEach(result, found).Suggestf("%s", wayToTellApart(found)))
	return nil
}
