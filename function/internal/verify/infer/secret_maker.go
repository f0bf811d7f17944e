package infer

import (
	"cmp"

	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// SecretMadeBy returns the name of the Secret that a controller writes for a resource, or "".
// isOwnName says that the resource gives none, so that the Secret is renamed with it.
func SecretMadeBy(doc *node.Node) (name string, isOwnName bool) {
	switch doc.Get("kind").Text() {
	case "Certificate":
		return doc.Get("spec", "secretName").Text(), false
	case "ExternalSecret":
		if name := doc.Get("spec", "target", "name").Text(); name != "" {
			return name, false
		}
		return doc.Get("metadata", "name").Text(), true
	case "SealedSecret":
		return doc.Get("metadata", "name").Text(), true
	}
	return "", false
}

func (x *Found) indexMadeSecrets() map[qualifiedName]bool {
	made := map[qualifiedName]bool{}
	for _, r := range x.Deployed {
		if name, _ := SecretMadeBy(r.Root()); name != "" {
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
			_, isOwnName := SecretMadeBy(r.Root())
			return isOwnName && ref.reaches(r)
		}))
	}
	return maker
}
