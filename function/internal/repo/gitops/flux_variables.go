package gitops

import (
	"bytes"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/spec"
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

func (f *finder) planPostBuild(p *plan, settings *postBuild) {
	if p.postBuild = settings; settings == nil {
		return
	}
	for key, value := range p.object.doc.Get("spec", "postBuild", "substitute").Fields() {
		if !isVariableName(key.Text()) {
			p.report(report.Errorf(report.SpecInvalid, key.Origin(), "Flux refuses %q as a variable's name", key.Text()).
				Suggestf("use letters, digits and underscores, and do not start with a digit"))
		}
		if kind := value.Kind(); kind == node.Int || kind == node.Float || kind == node.Bool {
			p.report(report.Errorf(report.SpecInvalid, value.Origin(), "the variable %s is %s, but must be a string", key.Text(), kind).
				Suggestf("put the value in quotes"))
		}
	}
	for _, from := range settings.SubstituteFrom {
		if f.askingHomes[from.Name] == nil {
			f.askingHomes[from.Name] = map[string]bool{}
		}
		f.askingHomes[from.Name][p.object.home] = true
	}
}

// variablesOf gathers a plan's variables. A later source overrides an earlier one, and the
// object's own values override all. A Secret is never read, so that no output shows its values.
func (f *finder) variablesOf(p *plan) variables {
	if p.postBuild == nil {
		return variables{}
	}
	o := p.object
	v := variables{values: map[string]string{}, secret: map[string]bool{}}
	v.incomplete = o.doubtful || o.hasParentsVariables()
	set := func(name, value string, from *node.Node) {
		v.values[name], v.secret[name] = strings.ReplaceAll(value, "\n", ""), from.IsSecret()
	}
	for _, from := range p.postBuild.SubstituteFrom {
		var configMap *node.Node
		if from.Kind == configMapKind {
			configMap = f.lookUp(o, o.id.Namespace, referentName{configMapKind, from.Name})
		}
		if isEncrypted := configMap.Get("sops") != nil; configMap == nil || isEncrypted {
			v.incomplete = true
			continue
		}
		for name, value := range configMap.Get("data").Fields() {
			set(name.Text(), value.Text(), value)
		}
	}
	for _, pair := range p.postBuild.Substitute {
		set(pair.Key, pair.Value, o.doc.Get("spec", "postBuild", "substitute", pair.Key))
	}
	v.enabled = len(v.values) > 0 || v.incomplete || p.postBuild.SubstituteStrategy == "Always"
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
func (o *object) hasParentsVariables() bool {
	return o.parent != nil && o.parent.plans[0].leavesVariables &&
		bytes.Contains(node.AppendJSON(nil, o.doc.Get("spec").Without("postBuild")), []byte("${"))
}

const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func isVariableName(name string) bool {
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+digits) == ""
}
