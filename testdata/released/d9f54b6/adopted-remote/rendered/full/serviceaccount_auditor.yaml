apiVersion: v1
kind: ServiceAccount
metadata:
  name: auditor
  annotations:
    laminate.dev/rendered-by: rendered/full
