package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Sandbox says where a host's sandbox is told of a folder that it may write. That is in the user's own settings:
// no path in a tracked file leads to the database from every clone and worktree, and a wrong one stops the shell.
type Sandbox struct {
	// The user's settings are in the folder that HomeVariable names, or else in HomeFolder below the home folder.
	HomeVariable, HomeFolder string
	// File is a TOML file there.
	File string
}

// Home returns the folder of the user's settings, or "" if there is no telling.
func (s *Sandbox) Home(getenv func(string) string) string {
	if folder := getenv(s.HomeVariable); folder != "" {
		return folder
	}
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		if home := getenv(variable); home != "" {
			return filepath.Join(home, s.HomeFolder)
		}
	}
	return ""
}

// SandboxHints says, for each host that has to be told, how to let its sandbox write the database.
func SandboxHints() string {
	var hints []string
	for _, d := range All() {
		if d.Sandbox != nil {
			hints = append(hints, "in "+d.Title+", have the user run `comet update` outside the sandbox and start "+
				d.Title+" again, which lists it under sandbox_workspace_write.writable_roots; "+
				"until then, ask to run this command outside the sandbox")
		}
	}
	return strings.Join(hints, "; ")
}

// Confining returns the title of the host whose sandbox this process is in, or "". No variable says so under every
// setting, so it tries what each sandbox forbids: a write among the host's own settings.
func Confining(getenv func(string) string) string {
	isSet := func(variable string) bool { return getenv(variable) != "" }
	for _, d := range All() {
		if d.Sandbox != nil && slices.ContainsFunc(d.SessionVariables, isSet) && isClosed(d.Sandbox.Home(getenv)) {
			return d.Title
		}
	}
	return ""
}

func isClosed(folder string) bool {
	probe, err := os.CreateTemp(folder, ".comet-probe-")
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return false
}
