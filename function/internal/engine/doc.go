// Package engine takes a folder and options, and returns resources and results. It has no global
// state and does not know which front end called it. layer.go lists a layer's steps, and finish.go
// the final ones. Other groups import this package, and none of those below it:
//
//   - step: what a step may touch, and the results that steps share
//   - portable: which departures from kustomize reach the output
//   - steps/values: ${name} and kpt-set comments
//   - steps/generate: ConfigMaps, Secrets and their hashes
//   - steps/transform: namespace, names, labels, annotations, replicas and images
//   - steps/patch: merge patches and JSON patches
//   - steps/replace: replacements and vars
//   - steps/reference: the fields that name a renamed resource
//   - steps/plugin: KRM functions and exec plugins
package engine
