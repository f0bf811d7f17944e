# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: v1-east-web
  namespace: east
  annotations:
    team: shop
    laminate.dev/edits: '[{"step":"east","from":"web","to":"east-web","namespace":"shop"},{"step":"configMap#1","from":"east-web","to":"v1-east-web"}]'
spec:
  replicas: 3 # one for each zone
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        team: shop
    spec:
      serviceAccountName: v1-east-db-client
      containers:
      - name: web
        image: nginx:1.28
        envFrom:
        - configMapRef: {name: v1-east-settings-cf74b69h66}
        - configMapRef: {name: v1-east-db-address-ggfgd26b94}
