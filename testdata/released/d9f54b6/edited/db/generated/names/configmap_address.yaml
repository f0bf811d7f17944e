apiVersion: v1
kind: ConfigMap
metadata:
  name: v1-east-db-address-ggfgd26b94
  namespace: east
  annotations:
    laminate.dev/edits: '[{"step":"names","from":"address","to":"db-address-ggfgd26b94","namespace":"shop","generated":"d34cf043"},{"step":"../east","from":"db-address-ggfgd26b94","to":"east-db-address-ggfgd26b94","namespace":"shop"},{"step":"../configMap#1","from":"east-db-address-ggfgd26b94","to":"v1-east-db-address-ggfgd26b94"}]'
    team: shop
data:
  PORT: "5432"
