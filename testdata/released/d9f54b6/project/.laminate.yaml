apiVersion: laminate.dev/v1alpha1
kind: Project
metadata:
  name: shop
spec:
  overlays: [overlays/*]
  exclude: [overlays/template]
  ignore:
  - {code: spec-deprecated, paths: [vendor/**]}
  - {code: file-unused}
  strict: true
  portable: true
  validate: true
  kubeVersion: "1.24"
  crds: [crds]
  loadRestrictor: none
