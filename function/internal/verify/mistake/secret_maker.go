package mistake

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
)

// secretMadeBy returns the name of the Secret that a controller writes for a resource, or "".
// isOwnName says that the resource gives none, so that the Secret is renamed with it.
func secretMadeBy(r *resource.Resource) (name string, isOwnName bool) {
	switch r.ID().Kind {
	case "Certificate":
		return r.Root().Get("spec", "secretName").Text(), false
	case "ExternalSecret":
		if name := r.Root().Get("spec", "target", "name").Text(); name != "" {
			return name, false
		}
		return r.ID().Name, true
	case "SealedSecret":
		return r.ID().Name, true
	}
	return "", false
}

func (v *review) indexMadeSecrets() map[qualifiedName]bool {
	made := map[qualifiedName]bool{}
	for _, r := range v.deployed {
		if name, _ := secretMadeBy(r); name != "" {
			made[qualifiedName{namespaceOf(r), name}] = true
		}
	}
	return made
}

// bindToSecretMaker lets a resource stand for the Secret of its name, if nothing has or makes the
// Secret that a reference names.
func (v *review) bindToSecretMaker(ref *reference) {
	if ref.target != nil || ref.kind.kind != "Secret" || len(v.madeSecrets()) == 0 || v.madeSecrets()[qualifiedName{ref.home(), ref.name}] {
		return
	}
	for _, kind := range [...]string{"ExternalSecret", "SealedSecret"} {
		asMaker := *ref
		asMaker.kind = kindEvidence{kind: kind}
		ref.target = cmp.Or(ref.target, v.names.nearest(&asMaker, func(r *resource.Resource) bool {
			_, isOwnName := secretMadeBy(r)
			return isOwnName && ref.reaches(r)
		}))
	}
}

func (ref *reference) isToSecretMaker() bool {
	return ref.kind.kind == "Secret" && ref.target.ID().Kind != "Secret"
}

func cureSecretMaker(result *report.Result, ref *reference) *report.Result {
	result.Notef(ref.target.At(), "the Secret takes the name of this %s", ref.target.ID().Kind)
	if ref.target.ID().Kind == "ExternalSecret" {
		return result.Suggestf("give the ExternalSecret spec.target.name: %s, or set inferReferences: true", ref.name)
	}
	return result.Suggestf("keep the SealedSecret from the rename; if it is sealed for its new name or for any, set inferReferences: true")
}
