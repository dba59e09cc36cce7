version: "3"

env:
  CGO_ENABLED: "0"

tasks:
  build:
    desc: Build bin/comet
    cmds:
      - go build -o bin/ ./cmd/comet

  test:
    desc: Run every test
    cmds:
      - go test ./...

  lint:
    desc: Run the linters and type checkers
    cmds:
      - go vet ./...
      - golangci-lint run
      - tsc -p ui

  compat:
    desc: Check that what each release offered and stored still works
    cmds:
      - bash .ci/install apidiff
      - PATH="$(go env GOPATH)/bin:$PATH" COMPAT=1 go test ./fixtures/compat -count 1 -timeout 30m {{.CLI_ARGS}}

  gits:
    desc: Run the scripts with other Gits and settings, and delivery with the real gh and glab
    cmds:
      - bash .ci/gits {{.CLI_ARGS}}

  hosts:
    desc: Run comet inside the real hosts, offline
    cmds:
      - bash .ci/hosts {{.CLI_ARGS}}

  bench:
    desc: Time whole processes, as ratios within one run
    cmds:
      - go test ./fixtures/bench -run '^$' -bench {{.CLI_ARGS | default "."}} -benchtime 1x -timeout 60m

  torture:
    desc: Run the full form of the reliability tests, then the race detector on the server
    cmds:
      - TORTURE=full go test ./fixtures/torture -count 1 -timeout 60m {{.CLI_ARGS}}
      - TORTURE=full go test ./fixtures/soundness -count 1 -timeout 60m {{.CLI_ARGS}}
      - CGO_ENABLED=1 go test -race ./httpapi/...

  docs:
    desc: Write docs/commands.md from the grammar
    cmds:
      - go test ./cli -run TestCommandReference -update

  dist:
    desc: Build an archive for each platform, with checksums
    cmds:
      - bash .ci/dist {{.CLI_ARGS}}
