// Package yaml groups the tree, paths in it, and the ways to write it.
//
//   - node: the immutable tree, its reader and its writers
//   - fieldpath: the path of a field, its syntaxes and its walkers
//   - embedded: YAML, JSON or properties inside a string
//   - yamltext: a changed tree back into its file, with the rest of the text left alone
//   - graft: a change into an item as the host sent it, and that item as text
package yaml
