// Package hookcall reads what a host tells a hook, and words the reply. Keep its imports few: package early
// cannot end a hook until Go has initialised all of them.
package hookcall

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/shell"
	"comet/engine/system"
	"comet/engine/text"
)

// Request is what `comet hook` was started with.
type Request struct {
	Event host.Event
	Host  host.Description
	// Root overrides the folder that the host reports.
	Root   string
	Stdin  io.Reader
	Getenv func(string) string
}

// Installed reads arguments in the one form that `comet init` installs, and reports false for any others.
func Installed(args []string) (Request, bool) {
	if len(args) != 4 || args[0] != "hook" || args[2] != "--platform" {
		return Request{}, false
	}
	event := host.Event(args[1])
	description, known := host.Named(args[3])
	return Request{Event: event, Host: description}, known && slices.Contains(host.Events(), event)
}

// Call is one Request, and what has been learned about it so far.
type Call struct {
	Request
	Payload host.Payload
	Effects shell.Effects
	// Project is nil outside a comet project.
	Project *project.Project
	// borrowed means that Host is running a hook that was installed for another.
	borrowed bool
}

// Read fills in the call. It finds the project even if the input is unreadable, so that the failure can be noted there.
func (c *Call) Read() error {
	unreadable := c.readPayload()
	cwd, err := filepath.Abs(c.folder())
	if err != nil {
		return err
	}
	c.Effects = effectsOf(c.Host, c.Payload.Tool, cwd, project.Home(c.Getenv))
	c.Project = c.findProject(cwd)
	return unreadable
}

// Reply notes that the hook has run, and returns the answer in the host's words.
func (c *Call) Reply(answer host.Answer, failure error) string {
	if c.Project != nil {
		noteRun(c.Project, c.Host.Name, c.Event, failure)
	}
	reply := c.Host.Reply(c.Event, answer)
	if reply == nil {
		return ""
	}
	return text.Encode(reply) + "\n"
}

// ToolKind says what sort of tool the event is about.
func (c *Call) ToolKind() host.ToolKind { return c.Host.KindOf(c.Payload.Tool.Name) }

func (c *Call) readPayload() error {
	const source = "the hook's input"
	raw, err := files.ReadAll(source, c.Stdin, 4*files.MaxRequest)
	if err != nil {
		return err
	}
	input, err := text.Decode(source, raw)
	if err != nil {
		return err
	}
	// A borrower must get its answer in its own words.
	if borrower, borrowed := c.Host.Borrower(input); borrowed {
		c.Host, c.borrowed = borrower, true
	}
	c.Payload, err = c.Host.Read(input)
	if err != nil {
		return fault.New("INVALID_JSON", "%s: %v", source, err).
			Hint("Check --platform in the host's settings, with `comet doctor`.")
	}
	return nil
}

func (c *Call) folder() string {
	if c.Payload.Folder == "" && len(c.Payload.Roots) > 0 {
		return c.Payload.Roots[0]
	}
	return cmp.Or(system.Current.Abs("", c.Payload.Folder), c.Payload.Folder, ".")
}
