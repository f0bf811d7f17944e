# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: test
  annotations:
    laminate.dev/rendered-by: rendered/test
spec:
  replicas: 1 # one for each zone
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: nginx:1.27
        envFrom:
        - configMapRef: {name: settings-f4hf4k7ffm}
