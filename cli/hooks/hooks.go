// Package hooks answers a host's hooks: it reads the payload, tells the
// conversation, and words the answer as the host's description says.
package hooks

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/system"
	"comet/engine/text"
	"comet/workflow/conversation"
)

// Events lists the events that a hook may be run for.
func Events() (names []string) {
	for _, event := range host.Events() {
		names = append(names, string(event))
	}
	return names
}

// Request is what `comet hook` was started with.
type Request struct {
	Event host.Event
	Host  host.Description
	// Root overrides the folder that the host reports.
	Root   string
	Stdin  io.Reader
	Getenv func(string) string
}

// hook is one Request, and what has been learned about it so far.
type hook struct {
	Request
	// borrowed means that Host is running a hook that was installed for another.
	borrowed bool
	payload  host.Payload
	effects  shell.Effects
	// project is nil outside a comet project.
	project *project.Project
}

// Run returns what to print, and comet's own fault if there was one. A fault
// never stops the host: the tool runs, and the reply says that it went unchecked.
func Run(ctx context.Context, request Request) (output string, failure error) {
	h := &hook{Request: request}
	answer, failure := h.answer(ctx)
	if failure != nil {
		answer = unchecked(h.Event, failure)
	}
	if h.project != nil {
		noteRun(h.project, h.Host.Name, h.Event, failure)
	}
	reply := h.Host.Reply(h.Event, answer)
	if reply == nil {
		return "", failure
	}
	return text.Encode(reply) + "\n", failure
}

// unchecked tells the user of comet's own fault, and the agent too where the event can carry it.
func unchecked(event host.Event, failure error) host.Answer {
	cause := fault.From(failure)
	notice := "comet's hook failed, so this step went unchecked: " + cause.Error() + ". " + cause.Hint
	answer := host.Answer{Unchecked: true, Notice: notice}
	switch event {
	case host.SessionStart, host.UserPromptSubmit, host.PreToolUse, host.PostToolUse:
		answer.Context = notice
	}
	return answer
}

func (h *hook) answer(ctx context.Context) (_ host.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	var nothing host.Answer
	unreadable := h.read()
	cwd, err := filepath.Abs(h.folder())
	if err != nil {
		return nothing, err
	}
	h.effects = effectsOf(h.Host, h.payload.Tool, cwd, project.Home(h.Getenv))
	h.project = h.findProject(cwd)
	if unreadable != nil || h.project == nil {
		return nothing, unreadable
	}
	if h.borrowed && hasOwnHooks(h.project, h.Host) { // they answer this event too
		return nothing, nil
	}
	var answer host.Answer
	if !h.isIdle() {
		if answer, err = h.answerIn(ctx, h.project); err != nil {
			return nothing, err
		}
	}
	if h.Event != host.PreToolUse || answer.Denial != "" {
		return answer, nil
	}
	return h.beforeCommand(ctx, answer)
}

func (h *hook) toolKind() host.ToolKind { return h.Host.KindOf(h.payload.Tool.Name) }

func (h *hook) read() error {
	const source = "the hook's input"
	raw, err := files.ReadAll(source, h.Stdin, 4*files.MaxRequest)
	if err != nil {
		return err
	}
	input, err := text.Decode(source, raw)
	if err != nil {
		return err
	}
	// A borrower must get its answer in its own words.
	if borrower, borrowed := h.Host.Borrower(input); borrowed {
		h.Host, h.borrowed = borrower, true
	}
	h.payload, err = h.Host.Read(input)
	if err != nil {
		return fault.New("INVALID_JSON", "%s: %v", source, err).
			Hint("Check --platform in the host's settings, with `comet doctor`.")
	}
	return nil
}

func (h *hook) folder() string {
	if h.payload.Folder == "" && len(h.payload.Roots) > 0 {
		return h.payload.Roots[0]
	}
	return cmp.Or(system.Current.Abs("", h.payload.Folder), h.payload.Folder, ".")
}

func (h *hook) answerIn(ctx context.Context, p *project.Project) (host.Answer, error) {
	db, err := store.Open(ctx, p)
	if err != nil {
		return host.Answer{}, err
	}
	defer db.Close()
	used, err := inUse(ctx, db, p)
	if err != nil || !used {
		return host.Answer{}, err
	}
	caller := sessions.Identity{ID: h.payload.SessionID, Platform: h.Host.Name, Attested: true}
	talk, err := conversation.Join(ctx, db, p, caller)
	if err != nil {
		return host.Answer{}, err
	}
	return h.tell(ctx, talk)
}
