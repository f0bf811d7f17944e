GOLANGCI_LINT_VERSION := v2.14.0
KUSTOMIZE_VERSION     := v5.8.2
HELM_VERSION          := v4.3.2

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# What an archive holds beside the binary. Its pages may link to nothing else.
DIST_FILES := LICENSE README.md docs/changelog.md docs/guides docs/reference docs/schema testdata/example testdata/demo.yaml

MAIN    := ./function/cmd/laminate
RELEASE  = -trimpath $(INLINING) -ldflags '-s -w -funcalign=16 -X main.version=$(VERSION)'
SHA256   = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

# Only the code that every build runs is inlined. With -funcalign, that keeps the image under 40 MB.
# The Dockerfile has the same flags.
INLINING := -gcflags=all=-l -gcflags=std= -gcflags=./...= -gcflags=go.yaml.in/...=

# With the profile, the checks would compile every dependency a second time.
NO_PGO := -pgo=off

# The race detector needs cgo, which Go turns off where it finds no C compiler.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

IMAGE  ?= localhost/laminate:dev
ARCH   ?= $(shell go env GOARCH)
ENGINE ?= $(shell if docker info >/dev/null 2>&1; then echo docker; elif command -v podman >/dev/null; then echo podman; fi)

SEED     ?= 2
TREES    ?= 10000
FUZZTIME ?= 5m

COVERAGE := bin/coverage
SHIPPED   = $$(go list -deps $(MAIN) | grep laminate/function | paste -sd, -)

GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)

.DELETE_ON_ERROR:
.PHONY: build install test cover lint demo image e2e kubernetes bench profile fuzz dist clean

build:
	CGO_ENABLED=0 go build $(RELEASE) -o bin/ $(MAIN)

install:
	CGO_ENABLED=0 go install $(RELEASE) $(MAIN)

# Cases and documented examples run a binary, which Go's test cache does not see.
test:
	go test $(RACE) $(NO_PGO) -count=1 -timeout 30m ./...

# The tests and the binary that the cases run write their counters to one folder.
cover:
	rm -rf $(COVERAGE) && mkdir -p $(COVERAGE)
	LAMINATE_COVERAGE="$(CURDIR)/$(COVERAGE)" go test $(NO_PGO) -count=1 -timeout 30m -covermode=atomic -coverpkg=$(SHIPPED) ./... \
		-args -test.gocoverdir="$(CURDIR)/$(COVERAGE)" > $(COVERAGE).log || { cat $(COVERAGE).log; exit 1; }
	@go tool covdata percent -i $(COVERAGE) -pkg $(SHIPPED) | sed 's|github.com/laminate-fn/laminate/||' | awk '{ printf "%7s  %s\n", $$3, $$1 }'
	@go tool covdata func -i $(COVERAGE) -pkg $(SHIPPED) | awk 'END { printf "%7s  in all\n", $$NF }'

lint: $(GOLANGCI_LINT)
	GOFLAGS="$$(go env GOFLAGS) $(NO_PGO)" $(GOLANGCI_LINT) run ./...

# Moves validation to a release of Kubernetes, as in: make kubernetes MODULES=v0.38.0
kubernetes:
	@test -n "$(MODULES)" || { echo 'usage: make kubernetes MODULES=v0.38.0' >&2; exit 1; }
	go get $$(go list -m 'k8s.io/...' | sed -n "s/ $$(go list -m -f '{{.Version}}' k8s.io/api)$$/@$(MODULES)/p")
	go mod tidy
	go generate ./function/internal/verify/validate/builtin

demo: build
	bin/laminate < testdata/demo.yaml

# The image has the binary that is compiled here, so it needs no base image and no registry.
# COPY keeps each file's mode, so the modes are set here and do not depend on the umask.
image:
	@test -n "$(ENGINE)" || { echo 'make image needs a running docker, or podman' >&2; exit 1; }
	CGO_ENABLED=0 GOOS=linux GOARCH=$(ARCH) go build $(RELEASE) -o bin/image/laminate $(MAIN)
	chmod 755 bin/image/laminate
	install -m 644 $(MAIN)/passwd bin/image/passwd
	$(ENGINE) build --platform linux/$(ARCH) --target local --build-arg VERSION=$(VERSION) -t $(IMAGE) .

# Without a container engine, or kpt on the PATH, their cases are listed as skipped.
e2e: build bin/kustomize
	$(if $(ENGINE),$(MAKE) image)
	go test -tags e2e -count=1 -timeout 30m ./function/e2e -v -ginkgo.v

bench: build bin/kustomize
	go test -run '^$$' -bench . -timeout 0 ./...

# The compiler optimises the binary for this profile. Renew it when the engine's hot paths move.
# pprof replaces the absolute path of the test binary, which the profile would otherwise hold.
profile:
	go test -trimpath -run '^$$' -bench 'Build$$' -benchtime 5s -o bin/engine.test -cpuprofile "$(CURDIR)/bin/cpu.pprof" ./function/internal/engine
	go tool pprof -proto -symbolize=none -output $(MAIN)/default.pgo bin/engine.test bin/cpu.pprof

# Random trees against kustomize, then each native fuzz target.
fuzz:
	go test -count=1 -timeout 0 ./function/internal/engine -ginkgo.focus 'random tree' -ginkgo.timeout 24h -v -rapid.seed=$(SEED) -rapid.checks=$(TREES)
	set -e; for file in $$(grep -rl '^func Fuzz' function); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s ./$$(dirname $$file); \
		done; \
	done

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=laminate_$(VERSION)_$${os}_$${arch}; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build $(RELEASE) -o dist/$$name/ $(MAIN); \
		tar -cf - $(DIST_FILES) | tar -xf - -C dist/$$name; \
		chmod -R a+rX dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256) *.tar.gz > checksums.txt

clean:
	rm -rf bin dist

bin/kustomize:
	GOBIN="$(CURDIR)/bin" go install sigs.k8s.io/kustomize/kustomize/v5@$(KUSTOMIZE_VERSION)

bin/helm:
	GOBIN="$(CURDIR)/bin" go install helm.sh/helm/v4/cmd/helm@$(HELM_VERSION)

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/golangci-lint $@
