apiVersion: laminate.dev/v1alpha1
kind: Overlay
metadata:
  name: full
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  path: full
