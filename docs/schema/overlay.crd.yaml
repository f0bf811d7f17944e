apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: overlays.laminate.dev
spec:
  group: laminate.dev
  names:
    kind: Overlay
    plural: overlays
    singular: overlay
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An Overlay tells the laminate function what to render.
        properties:
          apiVersion:
            enum:
            - laminate.dev/v1alpha1
            type: string
          kind:
            enum:
            - Overlay
            type: string
          metadata:
            type: object
          spec:
            properties:
              allowSecretFiles:
                description: Write a Secret that was generated from a file into the
                  package, also where git cannot say whether it ignores that file.
                type: boolean
              binaryFiles:
                additionalProperties:
                  type: string
                description: The same in base64, for files that are not text.
                type: object
              charts:
                description: What helm printed for each chart. laminate pack writes
                  it.
                items:
                  properties:
                    folder:
                      type: string
                    inputs:
                      type: string
                    name:
                      type: string
                    output:
                      type: string
                    source:
                      type: string
                  type: object
                type: array
              deleteSources:
                description: Allow mode replace under a host that may write in place,
                  which then deletes every other file of the package.
                type: boolean
              files:
                additionalProperties:
                  type: string
                description: The text of files, by their paths from the top of the
                  package.
                type: object
              followRenames:
                description: Let a name copied by a replacement follow later renames.
                type: boolean
              ignore:
                description: Silence the warnings and info with this code.
                items:
                  enum:
                  - yaml-invalid
                  - spec-invalid
                  - spec-deprecated
                  - resource-invalid
                  - file-missing
                  - file-unreadable
                  - file-outside-root
                  - file-carried
                  - file-outdated
                  - file-unused
                  - layer-cycle
                  - limit-exceeded
                  - resource-duplicate
                  - patch-unmatched
                  - patch-ambiguous
                  - patch-failed
                  - patch-loses-items
                  - directive-leaked
                  - reference-ambiguous
                  - kustomize-differs
                  - replacement-followed
                  - replacement-unmatched
                  - replacement-source-missing
                  - replacement-source-ambiguous
                  - replacement-field-missing
                  - replacement-cannot-create
                  - replacement-failed
                  - replacement-stale
                  - selector-inexact
                  - value-shared
                  - null-leaked
                  - image-unmatched
                  - replicas-unmatched
                  - var-unresolved
                  - var-unused
                  - value-missing
                  - value-invalid
                  - value-unused
                  - value-unknown
                  - resource-rejected
                  - policy-warning
                  - apply-refused
                  - reference-stale
                  - reference-broken
                  - image-stale
                  - selector-broken
                  - namespace-mismatch
                  - patch-side-effect
                  - patch-ineffective
                  - value-misread
                  - remote-failed
                  - helm-failed
                  - plugin-failed
                  - plugin-reported
                  - not-enabled
                  - reference-missing
                  - dependency-cycle
                  - resource-conflict
                  - release-skipped
                  - chart-stale
                  - field-immutable
                  - config-invalid
                  - edit-irreversible
                  - edit-not-repeatable
                  - output-conflict
                  - output-hidden
                  - output-skipped
                  - output-unowned
                  - comments-dropped
                  - sources-replaced
                  - secret-exposed
                  - secret-rendered
                  - internal-error
                  type: string
                type: array
              kubeVersion:
                description: The Kubernetes version that validation assumes; by default
                  the newest that laminate knows.
                type: string
              kustomization:
                description: A kustomization to build instead. Its paths start at
                  the folder of the Overlay's own file.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              links:
                additionalProperties:
                  type: string
                description: Symbolic links among the files. laminate pack writes
                  them.
                type: object
              loadRestrictor:
                description: Whether a kustomization may read files outside its folder.
                enum:
                - rootOnly
                - none
                type: string
              managedByLabel:
                description: Add the label app.kubernetes.io/managed-by.
                type: boolean
              mode:
                description: Mode add returns the sources and rendered copies, edit
                  changes the sources where they are, and replace returns only the
                  rendered resources. The default is add where the host may write
                  in place.
                enum:
                - add
                - edit
                - replace
                type: string
              output:
                description: The folder that mode add writes. The default is rendered/NAME.
                  Mode edit writes generated resources there, by default to generated/NAME.
                type: string
              path:
                description: The folder to build, from the top of the package. It
                  holds a kustomization.
                type: string
              portable:
                description: Fail where kustomize would fail or print other bytes.
                type: boolean
              remotes:
                description: What was read of git repositories and URLs. laminate
                  pack writes it.
                items:
                  properties:
                    binaryFiles:
                      additionalProperties:
                        type: string
                      description: The same in base64, for files that are not text.
                      type: object
                    files:
                      additionalProperties:
                        type: string
                      description: The text of files, by their paths from the top
                        of the package.
                      type: object
                    links:
                      additionalProperties:
                        type: string
                      description: Symbolic links among the files. laminate pack writes
                        them.
                      type: object
                    ref:
                      type: string
                    repo:
                      type: string
                    url:
                      type: string
                  type: object
                type: array
              reorder:
                description: Order of the output, unless sortOptions gives one.
                enum:
                - legacy
                - none
                type: string
              set:
                description: Give a value as NAME=VALUE, which overrides those of
                  every layer.
                items:
                  type: string
                type: array
              strict:
                description: Make warnings errors.
                type: boolean
              validate:
                description: Report the resources that a cluster would reject; on
                  by default in check.
                type: boolean
            type: object
        required:
        - apiVersion
        - kind
        type: object
    served: true
    storage: true
