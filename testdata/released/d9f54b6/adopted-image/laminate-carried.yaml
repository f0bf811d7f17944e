apiVersion: laminate.dev/v1alpha1
kind: Carried
metadata:
  name: carried
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  files:
    base/settings.env: |
      LOG_LEVEL=info
    prod/replicas.yaml: |
      - {op: replace, path: /spec/replicas, value: 3}
  binaryFiles:
    base/icon.bin: iQD+DQo=
