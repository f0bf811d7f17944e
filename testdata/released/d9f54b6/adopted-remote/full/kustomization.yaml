resources:
- ../prod
- https://git.example.com/platform/audit.git?ref=v1
helmCharts:
- {name: cache, releaseName: cache}
