apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: prod
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - envFrom:
          - configMapRef:
              name: settings-f4hf4k7ffm
          image: nginx:1.27
          name: web
- apiVersion: v1
  binaryData:
    icon.bin: iQD+DQo=
  data:
    LOG_LEVEL: info
  kind: ConfigMap
  metadata:
    name: settings-f4hf4k7ffm
    namespace: prod
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: auditor
- apiVersion: v1
  kind: Service
  metadata:
    name: cache
  spec:
    ports:
    - port: 6379
