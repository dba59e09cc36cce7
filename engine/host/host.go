// Package host describes the programs that run agents, one file for each. Whatever
// comet does differently for a host, it reads from that host's Description.
package host

import (
	"encoding/json"
	"slices"
	"sync"
)

// All returns every host, in the order in which comet lists and installs them.
func All() []Description { return slices.Clone(described()) }

// described builds the descriptions once, since one hook asks for them several times. Nothing alters them.
var described = sync.OnceValue(func() []Description {
	return []Description{claude(), codex(), cursor(), copilot(), gemini(), openCode()}
})

// Description is all that comet knows of one host.
type Description struct {
	// Name is the value of --host and --platform, and a Session's platform. Title is for people.
	Name, Title string

	// SessionVariables hold the conversation's ID in the agent's shell. The first that is set counts.
	SessionVariables []string
	// Precedence decides between hosts, lowest first: one that another started has the variables of both.
	Precedence int

	// What `comet init --host` installs.
	HookFile     HookFile
	ServerFile   ServerFile
	RuleFile     RuleFile
	SkillsFolder string
	// Activate is what the user must then still do in the host.
	Activate string
	// Signs are the files and folders that show that a project is used with the host.
	Signs []string
	// Sandbox is set for a host whose sandbox keeps Git's folder, and so the database, read-only.
	Sandbox *Sandbox

	// Read decodes a hook's input.
	Read func(input []byte) (Payload, error)
	// Reply words an answer in the host's protocol. It returns what to print as JSON, or nil for nothing.
	Reply func(Event, Answer) any
	// Tools are those that matter to comet, by name.
	Tools map[string]ToolKind
	// PowerShell means that on Windows its shell tool runs PowerShell, and not Git Bash.
	PowerShell bool
	// ExitedBadly finds a command's failure in the result of a tool that the host counts as a success. It may be nil.
	ExitedBadly func(result json.RawMessage) bool
	// LateContext means that the host takes context only at the start and after a tool.
	LateContext bool
	// LosesStartContext means that what is said at the start may never reach the model.
	LosesStartContext bool
	// HidesFailure means that a command's result does not say whether it failed.
	HidesFailure bool
	// EndsLate means that a conversation's end is reported only after the next one has started.
	EndsLate bool
	// Asks means that a hook can have the host put a question to the user.
	Asks bool
	// Borrows is set for a host that also runs the hooks of another.
	Borrows *Borrowing

	// Wake is set for a host whose idle conversations can be sent a message. system is as runtime.GOOS.
	Wake func(system, sessionID, message string) *WakeUp
}

// Named returns a host's description, if comet has one.
func Named(name string) (Description, bool) {
	all := All()
	i := slices.IndexFunc(all, func(d Description) bool { return d.Name == name })
	if i < 0 {
		return Description{}, false
	}
	return all[i], true
}

// Names lists the names of all hosts.
func Names() (names []string) {
	for _, d := range All() {
		names = append(names, d.Name)
	}
	return names
}

// Title returns a host's title, or "" if comet has no description of it.
func Title(name string) string {
	d, _ := Named(name)
	return d.Title
}
