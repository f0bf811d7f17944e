resources: [web.yaml]
configMapGenerator:
- name: settings
  envs: [settings.env]
  files: [icon.bin]
