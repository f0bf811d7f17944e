// Package repo groups what concerns a repository of many overlays.
//
//   - fleet: what the repository has to build, and what a change reaches
//   - gitops: Flux and Argo CD objects into builds; no group below knows of either tool
//   - gitops/flux, gitops/argo: what each controller builds, and its rules
//   - gitops/argo/appset: an ApplicationSet into its Applications
//   - gitops/argo/fill: the two template languages of a set, and the limits on them
//   - gitops/apply: what each way of applying refuses, and what becomes of a resource that changes
//   - gitops/edit: the changes that both make to a kustomization
//   - gitops/values: a chart's values, and which of them is to blame for a problem
//   - inventory: what each cluster gets, and the faults that lie between its builds
//   - project: the project file, and the patterns of exclude and ignore
//   - revision: a commit, read as the work tree with its changes undone
package repo
