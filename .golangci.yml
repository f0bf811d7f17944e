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
        # Each group imports only itself and the groups below it: see docs/architecture.md.
        krm:
          files: ["**/internal/krm/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
        repo:
          files: ["**/internal/repo/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
        verify:
          files: ["**/internal/verify/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine, desc: imports point down}
        input:
          files: ["**/internal/input/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/verify, desc: imports point down}
        kube:
          files: ["**/internal/kube/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/verify, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/input, desc: imports point down}
        yaml:
          files: ["**/internal/yaml/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/verify, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/input, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/kube, desc: imports point down}
        base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/command, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/krm, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/repo, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/verify, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/input, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/kube, desc: imports point down}
            - {pkg: github.com/laminate-fn/laminate/function/internal/yaml, desc: imports point down}
        public-package:
          files: ["**/internal/**", "!**/internal/command/cli/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function$, desc: only cli imports the public package}
        engine-is-closed:
          files: ["!**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine/, desc: use the package engine}
        steps:
          files: ["**/internal/engine/steps/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/engine/steps, desc: no step imports another}
        validation:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/verify/validate, desc: it runs after the engine}
        programs:
          files: ["!**/internal/input/program/**", "!**/internal/testkit/**", "!**/tablegen/**", "!$test"]
          deny:
            - {pkg: os/exec, desc: use input/program}
        testkit:
          files: ["!**/internal/testkit/**", "!$test"]
          deny:
            - {pkg: github.com/laminate-fn/laminate/function/internal/testkit, desc: only tests import it}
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
