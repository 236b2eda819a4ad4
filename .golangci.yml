version: "2"
run:
  build-tags: [e2e]
linters:
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, nolintlint, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
