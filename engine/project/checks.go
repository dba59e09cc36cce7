package project

import "comet/engine/text"

// Checks are the commands whose results count as evidence. Their JSON is part of
// every pass's digest, so a new field must be left out while it is unset.
type Checks struct {
	Build  Commands `yaml:"build" json:"build"`
	Verify Commands `yaml:"verify" json:"verify"`
}

// Command is a program to run, and where, relative to the project root.
type Command struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	// Files narrows the inputs of a pin.
	Files []Pattern `json:"files,omitempty"`
	// Report is the path or pattern, from the project root, of the test report that a pin writes.
	Report string `json:"report,omitempty"`
	// Parallel lets a pin run beside others.
	Parallel bool `json:"-"`
}

// Commands are the pins of one scope, in the order in which they run.
type Commands []Command

// For returns the commands of the build or the verify scope.
func (c Checks) For(scope string) Commands {
	if scope == "build" {
		return c.Build
	}
	return c.Verify
}

// Empty reports whether neither scope has a command.
func (c Checks) Empty() bool { return len(c.Build) == 0 && len(c.Verify) == 0 }

func (c Command) String() string {
	if c.Cwd == "." {
		return text.Command(c.Argv...)
	}
	return text.Command(c.Argv...) + " (in " + c.Cwd + ")"
}
