# A generator may read a file of any type, and a deleted file is passed to no hook, so these always run.
- id: laminate-check
  name: laminate check
  description: Build every kustomize overlay and every Flux or Argo CD object. pre-commit compiles laminate.
  language: golang
  entry: laminate check
  pass_filenames: false
  always_run: true
- id: laminate-check-system
  name: laminate check
  description: Build every kustomize overlay and every Flux or Argo CD object, with the laminate on your PATH.
  language: system
  entry: laminate check
  pass_filenames: false
  always_run: true
