apiVersion: laminate.dev/v1alpha1
kind: Carried
metadata:
  name: carried
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  remotes:
  - repo: https://git.example.com/platform/audit.git
    ref: v1
    files:
      account.yaml: |
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: auditor
      kustomization.yaml: |
        resources: [account.yaml]
  charts:
  - name: cache
    folder: full
    inputs: 268a2c75a9480b33d58d6d1e
    source: edd6225b283de062b10d3f78
    output: |
      ---
      # Source: cache/templates/service.yaml
      apiVersion: v1
      kind: Service
      metadata:
        name: cache
      spec:
        ports:
        - port: 6379
  digests:
    prod/replicas.yaml: sha256:afff5764ebd705f95220e933
