// Package verify groups the judges of finished resources. None changes a resource.
//
//   - mistake: what builds and yet is wrong, one file for each rule
//   - infer: the references that no table lists
//   - policy: the admission policies and Pod Security labels that a repository deploys
//   - validate: what a cluster would refuse, and which step is to blame
package verify
