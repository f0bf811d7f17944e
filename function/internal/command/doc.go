// Package command groups what a user types.
//
//   - cli: flags into options, and resources and results into text
//   - check: builds every target of a repository, and reports each problem once
//   - diff: compares builds, field by field
//   - explain: tells which file and line set a field
//   - edit: kustomize's edit and create
package command
