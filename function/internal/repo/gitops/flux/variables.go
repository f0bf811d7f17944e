package flux

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
	"github.com/laminate-fn/laminate/function/internal/kube/object"
	"github.com/laminate-fn/laminate/function/internal/repo/gitops"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// postBuild says where a Flux Kustomization's variables come from.
type postBuild struct {
	Substitute     spec.Pairs `yaml:"substitute"`
	SubstituteFrom []struct {
		Kind     string `yaml:"kind"`
		Name     string `yaml:"name"`
		Optional bool   `yaml:"optional"`
	} `yaml:"substituteFrom"`
	SubstituteStrategy string `yaml:"substituteStrategy"`
	At                 report.Place
}

// variables are what Flux substitutes with.
type variables struct {
	// enabled is false where Flux leaves the resources as they are.
	enabled bool
	values  map[string]string
	// secret has the names of those that a step has copied from a Secret.
	secret map[string]bool
	// hidden has the names of those whose values only the cluster is to know.
	hidden map[string]bool
	// incomplete is set if the cluster may define more variables than the repository does.
	incomplete bool
	// badNames are the keys of substituteFrom's sources that Flux refuses.
	badNames []*node.Node
}

// mayStay reports whether an expression may be left for the cluster to fill in.
func (v variables) mayStay() bool { return v.incomplete || len(v.hidden) > 0 }

func (v variables) defines(name string) bool {
	_, isKnown := v.values[name]
	return isKnown || v.hidden[name]
}

func (v variables) definition() string {
	badNames := collect.Map(v.badNames, (*node.Node).Text)
	return fmt.Sprintf("%t %t %q %v %v %q", v.enabled, v.incomplete, v.values, v.secret, v.hidden, badNames)
}

func refusedName(key *node.Node) *report.Result {
	return report.Errorf(report.SpecInvalid, key.Origin(), "Flux refuses %q as a variable's name", key.Text()).
		Suggestf("use letters, digits and underscores, and do not start with a digit")
}

func checkVariables(b *gitops.Build) {
	for key, value := range b.Object.Doc.Get("spec", "postBuild", "substitute").Fields() {
		if !isVariableName(key.Text()) {
			b.Report(refusedName(key))
		}
		if kind := value.Kind(); kind == node.Int || kind == node.Float || kind == node.Bool {
			b.Report(report.Errorf(report.SpecInvalid, value.Origin(),
				"the variable %s is %s, but must be a string", key.Text(), kind).
				Suggestf("put the value in quotes"))
		}
	}
}

// variablesOf gathers an object's variables. A later source overrides an earlier one, and the
// object's own values override all. Of a Secret only the keys are read, so that no output shows its values.
func variablesOf(o *gitops.Object, settings *postBuild) variables {
	if settings == nil {
		return variables{}
	}
	v := variables{values: map[string]string{}, secret: map[string]bool{}, hidden: map[string]bool{}}
	v.incomplete = o.Doubtful || hasParentsVariables(o)
	for _, from := range settings.SubstituteFrom {
		v.take(o.LookUp(gitops.Reference{Kind: gitops.Kind{Name: from.Kind}, Namespace: o.ID.Namespace,
			Name: from.Name}))
	}
	for _, pair := range settings.Substitute {
		v.set(pair.Key, pair.Value, o.Doc.Get("spec", "postBuild", "substitute", pair.Key))
	}
	v.enabled = len(v.values)+len(v.badNames) > 0 || v.mayStay() || settings.SubstituteStrategy == "Always"
	return v
}

// take adds the variables of a ConfigMap or a Secret, which is nil if the repository lacks it.
func (v *variables) take(doc *node.Node) {
	isSecret, isEncrypted := object.IsSecret(doc), doc.Get("sops") != nil
	// A Secret that stands in git unencrypted is most often a stub, which something else fills.
	v.incomplete = v.incomplete || doc == nil || isSecret && !isEncrypted
	for _, field := range []string{"data", "stringData"} {
		v.incomplete = v.incomplete || doc.Get(field).TextOrEmpty() != ""
		for key, value := range doc.Get(field).Fields() {
			switch name := key.Text(); {
			case !isVariableName(name):
				if !holdsVariable(key) { // else what deploys the source may yet change it
					v.badNames = append(v.badNames, key)
				}
			case isSecret || isEncrypted && strings.HasPrefix(value.Text(), "ENC["):
				v.hidden[name] = true
				delete(v.values, name)
			default:
				v.set(name, value.Text(), value)
			}
		}
	}
}

func (v *variables) set(name, value string, from *node.Node) {
	v.values[name], v.secret[name] = strings.ReplaceAll(value, "\n", ""), from.IsSecret()
	delete(v.hidden, name)
}

// secretsFor returns what the variables that hold a Secret's value put into a text.
func (v variables) secretsFor(text string) (secrets []string) {
	for _, rest := range strings.Split(text, "${")[1:] {
		if name := leadingName(rest); v.secret[name] {
			expression := "${" + rest
			changed, _, _ := v.evaluate(expression[:expressionLength(expression)], new(float64))
			secrets = append(secrets, v.values[name], changed)
		}
	}
	return secrets
}

// hasParentsVariables reports whether the object holds variables that its parent fills in from
// a source that we do not have. Its patches may carry those into its resources.
func hasParentsVariables(o *gitops.Object) bool {
	return parentLeavesVariables(o) && holdsVariable(o.Doc.Get("spec").Without("postBuild"))
}

func parentLeavesVariables(o *gitops.Object) bool {
	if o.Parent == nil || len(o.Parent.Builds) == 0 {
		return false
	}
	parent, isFlux := o.Parent.Builds[0].Rules.(*rules)
	return isFlux && parent.leavesVariables
}

func holdsVariable(tree *node.Node) bool {
	return bytes.Contains(node.AppendJSON(nil, tree), []byte("${"))
}

// leadingName returns the variable's name that a text starts with, if any.
func leadingName(text string) string {
	return strings.TrimSuffix(text, strings.TrimLeft(text, digits+letters))
}

const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func isVariableName(name string) bool {
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+digits) == ""
}
