resources: [missing.yaml]
