image: localhost/laminate:dev
description: Apply a kustomization to a package, in place or as rendered copies, with structured results.
tags:
  - mutator
  - generator
  - kustomize
sourceURL: https://github.com/laminate-fn/laminate/tree/main/function
examplePackageURLs:
  - https://github.com/laminate-fn/laminate/tree/main/testdata/example
license: Apache-2.0
