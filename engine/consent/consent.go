// Package consent is `approval: host`. A hook has the host ask the user about a command that attests
// a yes, and notes that. The command runs only with such a note, which it uses up.
package consent

import (
	"os"
	"path/filepath"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
)

// Required reports whether the project takes no agent's word for a yes.
func Required(p *project.Project) (bool, error) {
	config, err := p.Config()
	if err != nil {
		return false, err
	}
	return config.Approval == project.ApprovalHost, nil
}

func folder(p *project.Project, sessionID string) string {
	return filepath.Join(p.DBPath+".asked", text.Hash(sessionID))
}

func note(p *project.Project, sessionID string, args []string) string {
	return filepath.Join(folder(p, sessionID), text.Hash(text.Command(args...)))
}

// Asking notes that the host is asking the user about comet's arguments. It runs them only after a yes.
func Asking(p *project.Project, sessionID string, args []string) error {
	if err := os.MkdirAll(folder(p, sessionID), 0o700); err != nil {
		return err
	}
	return os.WriteFile(note(p, sessionID, args), nil, 0o600)
}

// Forget drops a Session's notes. One that is left over is of a question to which the user said no.
func Forget(p *project.Project, sessionID string) error { return os.RemoveAll(folder(p, sessionID)) }

// Use refuses arguments that the user was not asked about.
func Use(p *project.Project, sessionID string, args []string) error {
	if os.Remove(note(p, sessionID, args)) != nil {
		return NotAsked()
	}
	return nil
}

// NotAsked is the refusal where no host has asked, or can.
func NotAsked() error {
	return fault.New("APPROVAL_REQUIRED", "in this project the host asks for the user's yes, and it has not").
		Hint("Ask the user to confirm in `comet workbench`, or to run this command in their own terminal.")
}
