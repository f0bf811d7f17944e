apiVersion: v1
kind: ConfigMap
metadata:
  name: v1-east-settings-cf74b69h66
  namespace: east
  annotations:
    team: shop
    laminate.dev/edits: '[{"step":"east","from":"settings","to":"east-settings-cf74b69h66","namespace":"shop","generated":"36c8ba99"},{"step":"configMap#1","from":"east-settings-cf74b69h66","to":"v1-east-settings-cf74b69h66"}]'
data:
  REGION: east
