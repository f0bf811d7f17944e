// Package input groups what a build is given, and how that is read.
//
//   - spec: the kustomization, with its positions
//   - option: each option, declared once
//   - outline: what a kustomization names, and in which role, without building it
//   - source: the loader, which finds, confines and parses files
//   - fetch: remote files and repositories, from the network or from carried copies, and the cache
//   - remoteurl: their URLs, and the credentials in them
//   - hosts: which hosts a change that is not trusted may contact
//   - helm: charts, from helm or from their carried output
//   - helmchart: the settings of a chart, and of a controller's release
//   - chartrepo: packed charts, from HTTP and OCI repositories
//   - git: the one way to run git
//   - program: runs a program within limits of time and output
package input
