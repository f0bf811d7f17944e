apiVersion: laminate.dev/v1alpha1
kind: Overlay
metadata:
  name: names
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  mode: edit
  kustomization:
    namePrefix: db-
    configMapGenerator:
    - name: address
      namespace: shop
      literals: [PORT=5432]
