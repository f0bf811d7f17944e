package flux

import (
	"bytes"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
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
	// incomplete is set if the cluster may define more variables than the repository does.
	incomplete bool
}

func checkVariables(b *gitops.Build) {
	for key, value := range b.Object.Doc.Get("spec", "postBuild", "substitute").Fields() {
		if !isVariableName(key.Text()) {
			b.Report(report.Errorf(report.SpecInvalid, key.Origin(), "Flux refuses %q as a variable's name", key.Text()).
				Suggestf("use letters, digits and underscores, and do not start with a digit"))
		}
		if kind := value.Kind(); kind == node.Int || kind == node.Float || kind == node.Bool {
			b.Report(report.Errorf(report.SpecInvalid, value.Origin(), "the variable %s is %s, but must be a string", key.Text(), kind).
				Suggestf("put the value in quotes"))
		}
	}
}

// variablesOf gathers an object's variables. A later source overrides an earlier one, and the
// object's own values override all. A Secret is never read, so that no output shows its values.
func variablesOf(o *gitops.Object, settings *postBuild) variables {
	if settings == nil {
		return variables{}
	}
	v := variables{values: map[string]string{}, secret: map[string]bool{}}
	v.incomplete = o.Doubtful || hasParentsVariables(o)
	set := func(name, value string, from *node.Node) {
		v.values[name], v.secret[name] = strings.ReplaceAll(value, "\n", ""), from.IsSecret()
	}
	for _, from := range settings.SubstituteFrom {
		var configMap *node.Node
		if from.Kind == gitops.ConfigMap.Name {
			configMap = o.LookUp(gitops.Reference{Kind: gitops.ConfigMap, Namespace: o.ID.Namespace, Name: from.Name})
		}
		if isEncrypted := configMap.Get("sops") != nil; configMap == nil || isEncrypted {
			v.incomplete = true
			continue
		}
		for name, value := range configMap.Get("data").Fields() {
			set(name.Text(), value.Text(), value)
		}
	}
	for _, pair := range settings.Substitute {
		set(pair.Key, pair.Value, o.Doc.Get("spec", "postBuild", "substitute", pair.Key))
	}
	v.enabled = len(v.values) > 0 || v.incomplete || settings.SubstituteStrategy == "Always"
	return v
}

// secretsFor returns what the variables that hold a Secret's value put into a text.
func (v variables) secretsFor(text string) (secrets []string) {
	for _, rest := range strings.Split(text, "${")[1:] {
		if name := strings.TrimSuffix(rest, strings.TrimLeft(rest, digits+letters)); v.secret[name] {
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
	if o.Parent == nil || len(o.Parent.Builds) == 0 {
		return false
	}
	parent, isFlux := o.Parent.Builds[0].Rules.(*rules)
	return isFlux && parent.leavesVariables &&
		bytes.Contains(node.AppendJSON(nil, o.Doc.Get("spec").Without("postBuild")), []byte("${"))
}

const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func isVariableName(name string) bool {
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+digits) == ""
}
