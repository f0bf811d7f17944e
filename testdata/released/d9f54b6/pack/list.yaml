apiVersion: config.kubernetes.io/v1
functionConfig:
  apiVersion: laminate.dev/v1alpha1
  kind: Overlay
  metadata:
    name: packed
    annotations:
      config.kubernetes.io/local-config: "true"
  spec:
    path: full
    mode: replace
    strict: true
    ignore:
    - var-unused
    validate: true
    kubeVersion: "1.33"
    followRenames: false
    reorder: none
    files:
      base/defaults.env: |
        LOG_LEVEL=info
      base/kustomization.yaml: |
        resources: [web.yaml]
        configMapGenerator:
        - name: settings
          envs: [settings.env]
          files: [icon.bin]
      base/web.yaml: |
        # The shop's front end.
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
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
                - configMapRef: {name: settings}
      full/kustomization.yaml: |
        resources:
        - ../prod
        - https://git.example.com/platform/audit.git?ref=v1
        helmCharts:
        - {name: cache, releaseName: cache}
      prod/kustomization.yaml: |
        resources: [../base]
        namespace: prod
        patches:
        - path: replicas.yaml
          target: {kind: Deployment}
      prod/replicas.yaml: |
        - {op: replace, path: /spec/replicas, value: 3}
    binaryFiles:
      base/icon.bin: iQD+DQo=
    links:
      base/settings.env: base/defaults.env
    remotes:
    - repo: https://git.example.com/platform/audit.git
      ref: v1
      files:
        account.yaml: |
          apiVersion: v1
          kind: ServiceAccount
          metadata:
            name: auditor
        kustomization.yaml: |
          resources: [account.yaml]
    charts:
    - name: cache
      folder: full
      inputs: 268a2c75a9480b33d58d6d1e
      output: |
        ---
        # Source: cache/templates/service.yaml
        apiVersion: v1
        kind: Service
        metadata:
          name: cache
        spec:
          ports:
          - port: 6379
items: []
kind: ResourceList
