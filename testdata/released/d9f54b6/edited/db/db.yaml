apiVersion: v1
kind: ServiceAccount
metadata:
  name: v1-east-db-client
  namespace: east
  annotations:
    laminate.dev/edits: '[{"step":"names","from":"client","to":"db-client"},{"step":"../east","from":"db-client","to":"east-db-client","namespace":"shop"},{"step":"../configMap#1","from":"east-db-client","to":"v1-east-db-client"}]'
    team: shop
---
apiVersion: v1
kind: Pod
metadata:
  name: v1-east-db-server
  namespace: east
  annotations:
    laminate.dev/edits: '[{"step":"names","from":"server","to":"db-server"},{"step":"../east","from":"db-server","to":"east-db-server","namespace":"shop"},{"step":"../configMap#1","from":"east-db-server","to":"v1-east-db-server"}]'
    team: shop
spec:
  serviceAccountName: v1-east-db-client
  containers:
  - name: server
    image: postgres:17
    envFrom:
    - configMapRef: {name: v1-east-db-address-ggfgd26b94}
