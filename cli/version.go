package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"comet/schema"
)

type versionCmd struct{}

type versionInfo struct {
	Version  string `json:"version"`
	Schema   int    `json:"schemaVersion"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// release is the version of a build that Go did not stamp from a tag.
const release = "0.1.0"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return release
	}
	if _, commit, untagged := strings.Cut(info.Main.Version, "v0.0.0-"); untagged {
		return release + "-" + commit
	}
	return strings.TrimPrefix(info.Main.Version, "v")
}

func (*versionCmd) run(*call) (*reply, error) {
	info := versionInfo{version(), schema.Version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	line := fmt.Sprintf("comet %s (schema %d, %s, %s)", info.Version, info.Schema, info.Go, info.Platform)
	return &reply{data: info, text: line}, nil
}
