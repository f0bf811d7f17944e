apiVersion: v1
kind: ServiceAccount
metadata:
  name: old-client
  namespace: shop
  annotations:
    laminate.dev/edits: '[{"step":"function-input","from":"client","to":"old-client"}]'
---
apiVersion: v1
kind: Pod
metadata:
  name: old-server
  namespace: shop
  annotations:
    laminate.dev/edits: '[{"step":"function-input","from":"server","to":"old-server"}]'
spec:
  serviceAccountName: old-client
  containers:
  - name: server
    image: postgres:17
    envFrom:
    - configMapRef: {name: address}
