// Package verify groups the judges of finished resources. None changes a resource.
//
//   - mistake: what builds and yet is wrong, one file for each rule
//   - infer: the references that no table lists
//   - policy: the admission policies and Pod Security labels that a repository deploys
//   - validate: what a cluster would refuse, and which step is to blame
//   - validate/builtin, validate/rules: the schemas and the rules of Kubernetes' own kinds
//   - validate/crd: the schema and the rules of a custom kind
//   - validate/schemas: the CRDs and catalogues from outside the builds
//   - validate/spelling: misspelt keys in Flux and Argo CD objects that have no schema
//   - validate/update: the fields that an update may not change
//   - validate/inspect: the values that all of those read, and their findings
package verify
