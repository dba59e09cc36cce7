package cli

import (
	"os"
	"slices"

	"github.com/mattn/go-isatty"

	"comet/engine/consent"
	"comet/engine/fault"
	"comet/engine/host"
)

// runInHost runs a command with regard to the agent's host that may have started it.
func (c *call) runInHost(command runner) (*reply, error) {
	if err := c.requireConsent(); err != nil {
		return nil, err
	}
	result, err := command.run(c)
	return result, c.blameSandbox(err)
}

func (c *call) requireConsent() error {
	if !host.Attests(c.Args) || c.isTyped() {
		return nil
	}
	p, err := c.findProject()
	if err != nil {
		return err
	}
	if required, err := consent.Required(p); err != nil || !required {
		return err
	}
	return consent.Use(p, c.identity().ID, c.Args)
}

// isTyped reports a command on a terminal that no agent's Session is behind.
func (c *call) isTyped() bool {
	input, isFile := c.Stdin.(*os.File)
	return isFile && isatty.IsTerminal(input.Fd()) && c.identity().ID == ""
}

// blameSandbox corrects the hint of a failure to write or to start something, in a sandbox that forbids it.
func (c *call) blameSandbox(err error) error {
	if err == nil {
		return nil
	}
	failure := *fault.From(err)
	caused := []string{"FILE_UNWRITABLE", "DATABASE_UNWRITABLE", "DATABASE_IO", "GIT_FAILED", "START_FAILED"}
	if !slices.Contains(caused, failure.Code) {
		return err
	}
	title := host.Confining(c.Getenv)
	if title == "" {
		return err
	}
	failure.Hint = "This ran in the sandbox of " + title + ", which closes Git's folder, the home folder and the " +
		"network. Ask to run it outside the sandbox, or have the user run it. To open comet's database for good, " +
		"the user runs `comet update` and starts " + title + " again."
	return &failure
}
