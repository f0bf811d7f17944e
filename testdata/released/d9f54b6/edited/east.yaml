apiVersion: laminate.dev/v1alpha1
kind: Overlay
metadata:
  name: east
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  mode: edit
  kustomization:
    namePrefix: east-
    namespace: east
    commonAnnotations:
      team: shop
    images:
    - {name: nginx, newTag: "1.28"}
    configMapGenerator:
    - name: settings
      namespace: shop
      literals: [REGION=east]
    patches:
    - target: {kind: Deployment, name: web, namespace: shop}
      patch: '[{op: replace, path: /spec/replicas, value: 3}]'
