resources: [../base]
namespace: prod
patches:
- path: replicas.yaml
  target: {kind: Deployment}
