apiVersion: v1
kind: ConfigMap
metadata:
  name: settings-f4hf4k7ffm
  namespace: test
  annotations:
    laminate.dev/rendered-by: rendered/test
data:
  LOG_LEVEL: info
binaryData:
  icon.bin: iQD+DQo=
