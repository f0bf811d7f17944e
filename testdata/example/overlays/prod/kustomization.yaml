resources:
- ../../base
namespace: prod
images:
- name: example.com/web
  newTag: "1.4"
patches:
- path: replicas.yaml
configMapGenerator:
- name: settings
  behavior: merge
  literals:
  - LOG_LEVEL=warn
