TAGS := -tags gms_pure_go
WITH_HBASE := go run $(TAGS) ./tests/localhbase/cmd/withhbase

# For example: make test PACKAGES=./engine/... TESTFLAGS=-race
PACKAGES ?= ./...
TESTFLAGS ?=
# For example: make bench BENCHFLAGS='-rows 200000 -queries count,point'
BENCHFLAGS ?=

.PHONY: help build demo test test-all hbase bench lint

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile

build: ## Build the static binary bin/hsqld
	CGO_ENABLED=0 go build $(TAGS) -o bin/hsqld ./cmd/hsqld

demo: build ## Serve sample tables from memory (needs only Go)
	bin/hsqld demo

test: ## Run the tests, on a local HBase if a JDK and Maven are installed
	$(WITH_HBASE) -- go test $(TAGS) -count=1 -timeout=15m $(TESTFLAGS) $(PACKAGES)

test-all: ## Run the tests with their long forms
	HSQLD_TEST_LONG=1 $(MAKE) test TESTFLAGS='-timeout=2h $(TESTFLAGS)'

hbase: build ## Run a local HBase with a sample table until Ctrl-C
	$(WITH_HBASE)

bench: build ## Compare hsqld with Apache Phoenix on a local HBase
	go run $(TAGS) ./tests/bench $(BENCHFLAGS)

lint: ## Run golangci-lint and go vet
	golangci-lint run ./...
	go vet $(TAGS) ./...
