package node

import "github.com/laminate-fn/laminate/function/internal/base/report"

// Validate returns a *report.Result for the first thing in a document that kustomize refuses to
// print, or that is nested too deeply. The writers have no errors of their own.
func Validate(doc *Node) error {
	problem := validator{annotations: doc.Get("metadata", "annotations")}.check(doc, 0)
	if problem == nil {
		return nil
	}
	if problem.Code != report.LimitExceeded {
		problem.Field = doc.pathWhere(func(n *Node) bool { return n.origin == problem.Place })
	}
	return problem
}

type validator struct {
	annotations *Node // kustomize rebuilds this map, which hides a repeated key
}

func (v validator) check(n *Node, depth int) *report.Result {
	switch kind := n.Kind(); {
	case kind == Float:
		if f, _ := n.Float(); !finite(f) {
			return report.Errorf(report.YAMLInvalid, n.origin, "this number is infinite or not a number, which JSON cannot hold").
				Suggestf("put it in quotes if it is meant as text")
		}
		return nil
	case kind < Map:
		return nil
	case depth >= MaxDepth:
		return tooDeep(n.origin)
	case kind == Map:
		if problem := v.checkKeys(n, depth); problem != nil {
			return problem
		}
	}
	for _, kid := range n.kids() {
		if kid.Kind() == String {
			continue
		}
		if problem := v.check(kid, depth+1); problem != nil {
			return problem
		}
	}
	return nil
}

func (v validator) checkKeys(n *Node, depth int) *report.Result {
	if first := n.RepeatedKey(); first != nil && n != v.annotations {
		if last := n.Key(first.text()); last != nil {
			return report.Errorf(report.YAMLInvalid, last.origin, "the key %q appears twice in one map", first.text()).
				Notef(first.origin, "it first appears here").
				Suggestf("remove one of the two, or put --- between them if they belong to different resources")
		}
	}
	if depth == 0 {
		return nil // kustomize takes any scalar for its text there
	}
	for key := range n.Fields() {
		if key.kind != String && key.kind != Int {
			return report.Errorf(report.YAMLInvalid, key.origin, "the key %q is %s, but keys must be strings", key.text(), key.kind).
				Suggestf("put the key in quotes")
		}
	}
	return nil
}
