version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exptostd
    - funlen
    - ginkgolinter
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        oracles:
          files: ["!$test"]
          deny:
            - {pkg: sigs.k8s.io/kustomize/api/krusty, desc: kustomize's engine is an oracle for tests only}
            - {pkg: sigs.k8s.io/kustomize/api/resmap, desc: kustomize's engine is an oracle for tests only}
            - {pkg: sigs.k8s.io/kustomize/api/builtins, desc: kustomize's engine is an oracle for tests only}
    errcheck:
      exclude-functions:
        # A failed write to a terminal has nowhere to be reported, and a buffered one fails at Flush.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These return their receiver, for chaining.
        - (*github.com/laminate-fn/laminate/function/internal/base/report.Result).About
        - (*github.com/laminate-fn/laminate/function/internal/base/report.Result).Notef
        - (*github.com/laminate-fn/laminate/function/internal/base/report.Result).Propose
        - (*github.com/laminate-fn/laminate/function/internal/base/report.Result).ProposeAt
        - (*github.com/laminate-fn/laminate/function/internal/base/report.Result).Suggestf
    funlen:
      lines: 70
      statements: 45
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: _test\.go$
        linters: [funlen, gocognit, noctx]
      - path: _test\.go$
        text: dot-imports

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/laminate-fn/laminate]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
