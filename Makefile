# Every target installs what it needs under bin/. `make help` lists them.

KUBERNETES_VERSION := 1.34.3
OLDEST_KUBERNETES  := 1.30.3
ETCD_VERSION       := 3.4.16
HELM_VERSION       := 4.2.0
LINT_VERSION       := 2.12.2
ACTIONLINT_VERSION := 1.7.12
VULNCHECK_VERSION  := 1.11.0
# Other parties' programs, which tests run against what celfed reads and writes.
OTHERS_TOOLS       := cosign=3.0.4 pre-commit=4.7.0 junitparser=4.0.2

MICROMAMBA := $(shell command -v micromamba)
TOOL       := go tool -modfile=hack/tools/go.mod
LINT       := bin/lint/bin/golangci-lint
ACTIONLINT := bin/actionlint/bin/actionlint

# Servers that the caller has are used as they are.
ifeq ($(wildcard $(KUBEBUILDER_ASSETS)/kube-apiserver),)
override KUBEBUILDER_ASSETS := $(CURDIR)/bin/kubernetes/bin
SERVERS := bin/kubernetes/bin/kube-apiserver
else
override KUBEBUILDER_ASSETS := $(abspath $(KUBEBUILDER_ASSETS))
endif
export KUBEBUILDER_ASSETS

# The linter's cache is keyed by content but holds absolute paths, so one that two checkouts share reports on the wrong files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

PACKAGES  ?= ./...
TESTFLAGS ?=
BENCH     ?= .

# Their tests also run under the race detector, which has all that they import compiled once more.
CONCURRENT := ./internal/fairqueue ./internal/worker ./internal/hub/informers ./internal/hub/policystore ./internal/hub/scheduling

# For the fault suite: a seed or a range, the faults for each, and whether celfed is built with the race detector.
SEEDS  ?= 1-20
FAULTS ?= 11
RACE   ?= false
SUITE   = go test -v -count 1 -timeout 0 ./test/faults -seeds $(SEEDS) -faults $(FAULTS) -race-detector=$(RACE)
MEMBERS   ?= 1000
SHARDS    ?= 1
FUZZTIME  ?= 30s

VERSION   ?= v0.0.0-dev
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# The host that will serve the image. It becomes the default in the packaged charts.
REGISTRY  ?=
RELEASE    = VERSION="$(VERSION)" PLATFORMS="$(PLATFORMS)" REGISTRY="$(REGISTRY)" hack/release.sh

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: help build generate builtin verify lint vulncheck test versions test-release fuzz soak mutants bench scale demo servers image release clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/celfed
	go build -o bin/celfed ./cmd/celfed

generate: $(SERVERS) ## Regenerate the deep copies, CRDs, plain manifests and references
	$(TOOL) controller-gen object crd paths=./api/v1alpha1 output:crd:dir=api/v1alpha1/crds
	$(TOOL) controller-gen crd:maxDescLen=0 paths=github.com/openreports/reports-api/apis/openreports.io/v1alpha1 output:crd:dir=internal/hub/audit/crds
	$(TOOL) controller-gen crd:maxDescLen=0 paths=sigs.k8s.io/cluster-inventory-api/apis/... output:crd:dir=internal/fleet/multicluster/crds
	hack/manifests.sh
	go run ./hack/reference docs/reference

builtin: $(SERVERS) ## Record the API server's kinds and schemas for the offline commands
	go run ./hack/builtin internal/manifest/builtin

verify: ## Fail if a generated file or a go.mod is out of date
	hack/unchanged-by.sh $(MAKE) generate
	go mod tidy -diff
	go -C hack/tools mod tidy -diff
	go -C hack/tools/kwok mod tidy -diff
	go -C hack/tools/krew mod tidy -diff
	go -C hack/tools/etcd mod tidy -diff

lint: $(LINT) $(ACTIONLINT) ## Run golangci-lint on all code, tests included, and actionlint on the workflows
	$(ACTIONLINT) .github/workflows/*.yaml
	$(LINT) run $(PACKAGES)

vulncheck: ## Look for known vulnerabilities in the code that celfed calls; needs vuln.go.dev
	go run golang.org/x/vuln/cmd/govulncheck@v$(VULNCHECK_VERSION) ./cmd/celfed

fuzz: ## Run every fuzz target in turn (PACKAGES=, FUZZTIME=)
	go list -f '{{.Dir}}' $(PACKAGES) | while read -r dir; do \
		for target in $$(grep -hos '^func Fuzz[A-Za-z0-9]*' "$$dir"/*_test.go | cut -c6-); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -parallel 1 "$$dir" || exit; \
		done; \
	done

test: $(SERVERS) bin/kwok bin/krew $(if $(MICROMAMBA),bin/tools/bin/cosign) ## Run every test, end-to-end ones included (PACKAGES=, TESTFLAGS=)
	PATH="$$PATH:$(CURDIR)/bin/tools/bin" go test -timeout 20m $(TESTFLAGS) $(PACKAGES)
ifeq ($(PACKAGES),./...)
	@# With the fault suite's flags, so that the libraries are built for the race detector once.
	go test -race -gcflags='all=-l -dwarf=false' -vet=off $(TESTFLAGS) $(CONCURRENT)
endif

versions: $(SERVERS) bin/kwok bin/oldest/bin/kube-apiserver bin/newer-etcd/etcd ## Run the smoke test on the oldest Kubernetes, and the chart on its etcd's version
	CELFED_OLDEST_ASSETS="$(CURDIR)/bin/oldest/bin" go test -count 1 ./test/e2e/gitops
	KUBEBUILDER_ASSETS="$(CURDIR)/bin/oldest/bin" PATH="$$PATH:$(KUBEBUILDER_ASSETS)" go test -count 1 ./test/e2e/gitops
	KUBEBUILDER_ASSETS="$(CURDIR)/bin/newer-etcd" PATH="$$PATH:$(KUBEBUILDER_ASSETS)" CELFED_REQUIRE_INSTALL=1 go test -count 1 ./test/install -run TestADedicatedHub

test-release: $(SERVERS) bin/krew bin/tools/bin/cosign ## Run the install tests on the image as it is released, and have pre-commit build its hook
	$(MAKE) image PLATFORMS=linux/$$(go env GOARCH)
	CELFED_IMAGE="$(CURDIR)/dist/image" CELFED_BUILD_HOOK=1 CELFED_REQUIRE_INSTALL=1 go test -count 1 -timeout 30m ./test/install

soak: $(SERVERS) ## Run the fault suite for long (SEEDS=, FAULTS=, RACE=)
	$(SUITE) -run TestPromisesHoldUnderFaults

mutants: $(SERVERS) ## Break celfed on purpose, and require the fault suite to notice
	$(SUITE) -run TestEachCheckCanFail -mutants

bench: $(SERVERS) ## Run the benchmarks (PACKAGES=, BENCH=)
	go test -p 1 -timeout 30m -run '^$$' -bench '$(BENCH)' -benchmem \
		$$(go list -f '{{.Dir}}' $(PACKAGES) | while read -r dir; do grep -qs '^func Benchmark' "$$dir"/*_test.go && echo ".$${dir#"$(CURDIR)"}"; done)

scale: $(SERVERS) ## Run a hub with simulated members and ten Placements for each (MEMBERS= SHARDS=)
	go test ./bench -v -timeout 60m -run '^$$' -bench '^BenchmarkScale$$' -members $(MEMBERS) -shards $(SHARDS)

demo: build $(SERVERS) ## Show celfed at work on a local fleet
	@hack/demo.sh

servers: $(SERVERS) bin/kwok ## Install the programs that `celfed sandbox` runs

image: ## Build an OCI image layout in dist/image, with no daemon (VERSION=, PLATFORMS=)
	$(RELEASE) image

release: $(SERVERS) ## Build archives, charts, a krew manifest and checksums in dist/release (VERSION=, PLATFORMS=, REGISTRY=)
	$(RELEASE) archives

clean: ## Remove what was built or installed
	rm -rf bin dist

bin/kwok: hack/tools/kwok/go.mod
	go -C hack/tools/kwok build -o "$(CURDIR)/$@" sigs.k8s.io/kwok/cmd/kwok

bin/krew: hack/tools/krew/go.mod
	go -C hack/tools/krew build -o "$(CURDIR)/$@" sigs.k8s.io/krew/cmd/krew

# conda-forge's newest etcd is 3.4, and the chart's is 3.6.
bin/newer-etcd/etcd: hack/tools/etcd/go.mod
	CGO_ENABLED=0 go -C hack/tools/etcd build -o "$(CURDIR)/$@" go.etcd.io/etcd/server/v3
	CGO_ENABLED=0 go -C hack/tools/etcd build -o "$(CURDIR)/$@utl" go.etcd.io/etcd/etcdutl/v3

bin/tools/bin/cosign:
	micromamba create -q -y -p "$(CURDIR)/bin/tools" --override-channels -c conda-forge $(OTHERS_TOOLS)

bin/oldest/bin/kube-apiserver:
	micromamba create -q -y -p "$(CURDIR)/bin/oldest" --override-channels -c conda-forge kubernetes-server=$(OLDEST_KUBERNETES)

bin/kubernetes/bin/kube-apiserver:
ifneq ($(MICROMAMBA),)
	micromamba create -q -y -p "$(CURDIR)/bin/kubernetes" --override-channels -c conda-forge \
		kubernetes-server=$(KUBERNETES_VERSION) kubernetes-client=$(KUBERNETES_VERSION) \
		etcd=$(ETCD_VERSION) kubernetes-helm=$(HELM_VERSION)
else
	mkdir -p $(@D)
	assets=$$($(TOOL) setup-envtest use $(basename $(KUBERNETES_VERSION)).x --bin-dir "$(CURDIR)/bin/envtest" -p path) && \
		cp -f "$$assets/etcd" "$$assets/kubectl" "$$assets/kube-apiserver" $(@D) && chmod -R u+w bin/envtest && rm -r bin/envtest
	GOBIN="$(CURDIR)/$(@D)" go install helm.sh/helm/v4/cmd/helm@v$(HELM_VERSION)
	@echo "setup-envtest has no kube-controller-manager or kube-scheduler: put them in $(@D) for 'celfed sandbox --pods' and its tests."
endif

$(LINT):
ifneq ($(MICROMAMBA),)
	micromamba create -q -y -p "$(CURDIR)/bin/lint" --override-channels -c conda-forge golangci-lint=$(LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif

$(ACTIONLINT):
ifneq ($(MICROMAMBA),)
	micromamba create -q -y -p "$(CURDIR)/bin/actionlint" --override-channels -c conda-forge actionlint=$(ACTIONLINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)
endif
