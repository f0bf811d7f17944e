# Source: cache/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: cache
  annotations:
    laminate.dev/rendered-by: rendered/full
spec:
  ports:
  - port: 6379
