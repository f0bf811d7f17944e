// Package kube groups what Kubernetes objects are.
//
//   - resource: identity, history, layers and the indexed set
//   - schema: merge keys, scopes and field tables, as kustomize has them
//   - object: facts that are no part of kustomize, such as where a pod template is
package kube
