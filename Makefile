VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
IMAGE ?= localhost/release-fn:dev
ENGINE ?= docker
BENCH ?= goals

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/release-fn/release-fn/fn/cli.version=$(VERSION)"

.PHONY: build test race lint e2e bench generate image

build:
	$(BUILD) -o bin/ .

test:
	go test ./...

race:
	go test -race ./...

lint:
	go vet -tags e2e ./...
	golangci-lint run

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
