VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
IMAGE ?= localhost/release-fn:dev
ENGINE ?= docker
BENCH ?= goals

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/release-fn/release-fn/fn/cli.version=$(VERSION)"

.PHONY: build test race lint e2e bench generate image dist fuzz

build:
	$(BUILD) -o bin/ .

test:
	go test ./...

race:
	go test -race ./...

lint:
	go vet -tags e2e ./...
	golangci-lint run
	actionlint .github/workflows/*.yaml

# Needs the programs that .ci/install installs.
e2e:
	go test -tags e2e -count=1 -timeout 30m ./fn/internal/e2e

# For example: make bench BENCH='-crds DIR goals scaling features'
bench:
	go run ./fn/internal/bench $(BENCH)

generate:
	go generate ./...

image:
	$(ENGINE) build --build-arg VERSION=$(VERSION) -t $(IMAGE) .

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Writes an archive for each platform to dist, and their checksums.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
	  export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
	  name=release-fn_$(VERSION)_$${GOOS}_$${GOARCH}; \
	  $(BUILD) -o dist/$$name/ .; \
	  cp README.md CHANGELOG.md schema/release.schema.json dist/$$name; \
	  if [ $$GOOS = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
	  rm -r dist/$$name; \
	done
	cd dist && sha256sum release-fn_* >checksums.txt

FUZZTIME ?= 5m

fuzz:
	set -e; for target in $$(grep -rEo --include='*_test.go' '^func Fuzz\w+' fn | sed 's|/[^/]*:func |:|'); do \
	  go test "./$${target%:*}" -run '^$$' -fuzz "^$${target#*:}$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x; \
	done
