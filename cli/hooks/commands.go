package hooks

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"comet/engine/consent"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

// beforeCommand adds to an answer what concerns comet's own commands in the agent's shell.
func (h *hook) beforeCommand(ctx context.Context, answer host.Answer) (_ host.Answer, err error) {
	if len(h.Effects.Unverified) > 0 { // a script could use up a question that the user has declined
		if err := consent.Forget(h.Project, h.Payload.SessionID); err != nil {
			return answer, err
		}
	}
	if len(h.Effects.Comet) == 0 {
		return answer, nil
	}
	if answer.Question, answer.Denial, err = h.askForConsent(ctx); err != nil {
		return answer, err
	}
	answer.Routine = h.isRoutine()
	answer.Arguments = h.withSession()
	return answer, nil
}

// withSession returns the tool's arguments with --session on comet's commands, if they need that.
func (h *hook) withSession() string {
	if !h.Payload.ShellIsStranger || h.Payload.SessionID == "" {
		return ""
	}
	line := shell.WithFlag(h.Payload.Tool.Command, "comet", "--session", h.Payload.SessionID)
	if line == "" {
		return ""
	}
	return h.Payload.Tool.WithCommand(line)
}

// isRoutine extends comet's allow rules, in a project that has them, to what their patterns cannot tell apart.
func (h *hook) isRoutine() bool {
	if !h.Payload.Prompting {
		return false
	}
	argv, err := shell.Split(h.Payload.Tool.Command)
	if err != nil || len(argv) == 0 || argv[0] != "comet" || !host.IsRoutine(argv[1:]) {
		return false
	}
	rules, _ := h.Project.Root.Read(h.Host.RuleFile.Path, files.MaxSettings) // a file that cannot be read has none
	return bytes.Contains(rules, []byte(h.Host.RuleFile.Rules()[0]))
}

// askForConsent returns, under `approval: host`, the question for a command that attests a yes; or else why
// this host cannot run it.
func (h *hook) askForConsent(ctx context.Context) (question, denial string, err error) {
	if !slices.ContainsFunc(h.Effects.Comet, host.Attests) {
		return "", "", nil
	}
	if required, err := consent.Required(h.Project); err != nil || !required {
		return "", "", err
	}
	if !h.Host.Asks {
		refusal := fault.From(consent.NotAsked())
		return "", "comet: " + refusal.Message + ". " + refusal.Hint, nil
	}
	var questions []string
	for _, args := range h.Effects.Comet {
		if !host.Attests(args) {
			continue
		}
		if err := consent.Asking(h.Project, h.Payload.SessionID, args); err != nil {
			return "", "", err
		}
		command := text.Command(append([]string{"comet"}, args...)...)
		questions = append(questions, "comet: allowing `"+command+"` counts as your yes."+h.proofLine(ctx, args))
	}
	return strings.Join(questions, "\n"), "", nil
}

// proofLine is the proof of the change that the arguments name, else of the selected one. The user
// is asked even where there is none to show.
func (h *hook) proofLine(ctx context.Context, args []string) string {
	db, err := store.Open(ctx, h.Project)
	if err != nil {
		return ""
	}
	defer db.Close()
	changes, err := workflow.New(db, h.Project, store.Actor{Kind: store.Agent, SessionID: h.Payload.SessionID})
	if err != nil {
		return ""
	}
	for _, name := range append(slices.Clone(args[1:]), "") {
		shown, err := changes.ShowProof(ctx, name, false)
		if err != nil {
			continue
		}
		if shown.Proof == nil {
			return ""
		}
		return " " + shown.Change + ": " + shown.Proof.Summary + "."
	}
	return ""
}
