// Package krm groups laminate as a KRM function.
//
//   - host: the ResourceList, the three modes, and the habits of kpt and kustomize
//   - config: the kinds Overlay and Carried, and the forms of functionConfig
//   - inplace: mode edit, whose input may be its own output
//   - adopt: the files that make a kustomize tree a kpt package
//   - private: the values of files that git ignores, found in what is about to be written
package krm
