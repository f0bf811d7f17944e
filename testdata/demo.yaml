# The input of `make demo`: a base among the items, and an overlay in the config.
# The overlay misspells an image's name, which laminate warns of.
apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig:
  apiVersion: laminate.dev/v1alpha1
  kind: Overlay
  metadata:
    name: prod
  spec:
    path: overlays/prod
    mode: replace
    files:
      overlays/prod/kustomization.yaml: |
        resources:
        - ../../base
        namePrefix: prod-
        replicas:
        - name: web
          count: 3
        images:
        - name: example.com/wbe
          newTag: "1.4"
items:
- apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  metadata:
    annotations:
      internal.config.kubernetes.io/path: base/kustomization.yaml
  resources:
  - deployment.yaml
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations:
      internal.config.kubernetes.io/path: base/deployment.yaml
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: web
          image: example.com/web:1.0
