// Package base groups what every other group may use.
//
//   - report: results and their renderings
//   - parallel: work on all cores
//   - collect: everyday loops over slices and maps
//   - fspath: arithmetic on paths
//   - pattern: globs and regular expressions, within limits
//   - save: writes that leave the old file if they fail, and a lock for edits
//   - digest: stored fingerprints
package base
