package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"comet/engine/fault"
)

// The oldest Git that comet works with is 2.29, which brought `init --object-format`,
// `fetch --no-write-fetch-head` and `worktree repair`.
const oldestMajor, oldestMinor = 2, 29

// Require fails if the user has no git, or one that is too old.
func Require(ctx context.Context) error {
	out, err := exec.CommandContext(ctx, "git", "version").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return fault.New(fault.ProgramMissing, "git is not on PATH").
			Hint("Install Git, then run the command again.")
	}
	version := strings.TrimSpace(strings.TrimPrefix(string(out), "git version "))
	if !isTooOld(version) {
		return nil
	}
	return fault.New("GIT_TOO_OLD", "this is Git %s, and comet needs %d.%d or later",
		version, oldestMajor, oldestMinor).Hint("Install a newer Git, then run the command again.")
}

// isTooOld gives a version that cannot be read the benefit of the doubt.
func isTooOld(version string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return false
	}
	return major < oldestMajor || major == oldestMajor && minor < oldestMinor
}
