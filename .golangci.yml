version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: # not unconvert: a conversion such as F(a*b) is what forbids a fused multiply-add
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: # a failed write to a terminal or a hash leaves nothing to do
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*github.com/zeebo/xxh3.Hasher).Write
        - (*github.com/zeebo/xxh3.Hasher).WriteString
    modernize:
      disable: [reflecttypeassert, slicesclip]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
