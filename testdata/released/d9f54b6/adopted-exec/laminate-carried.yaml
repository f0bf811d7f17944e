apiVersion: laminate.dev/v1alpha1
kind: Carried
metadata:
  name: carried
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  digests:
    prod/replicas.yaml: sha256:afff5764ebd705f95220e933
