package infer

import (
	"cmp"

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

func (x *Found) indexMadeSecrets() map[qualifiedName]bool {
	made := map[qualifiedName]bool{}
	for _, r := range x.Deployed {
		if name, _ := secretMadeBy(r); name != "" {
			made[qualifiedName{NamespaceOf(r), name}] = true
		}
	}
	return made
}

// IsMadeByController reports whether a resource of the build has a controller write a Secret.
func (x *Found) IsMadeByController(secret *resource.Resource) bool {
	return x.madeSecrets()[qualifiedName{NamespaceOf(secret), secret.ID().Name}]
}

// secretMaker returns the resource that stands for the Secret of its name, if nothing has or makes the
// Secret that a reference names.
func (x *Found) secretMaker(ref *Reference) (maker *resource.Resource) {
	if ref.kind.kind != "Secret" || len(x.madeSecrets()) == 0 || x.madeSecrets()[qualifiedName{ref.Home(), ref.Name}] {
		return nil
	}
	for _, kind := range [...]string{"ExternalSecret", "SealedSecret"} {
		asMaker := *ref
		asMaker.kind = kindEvidence{kind: kind}
		maker = cmp.Or(maker, x.Nearest(&asMaker, func(r *resource.Resource) bool {
			_, isOwnName := secretMadeBy(r)
			return isOwnName && ref.reaches(r)
		}))
	}
	return maker
}
