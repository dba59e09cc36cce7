// Package hooks connects the hook protocols of Claude Code, Codex and Cursor to a conversation.
package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/conversation"
)

// Events lists what Handle takes.
func Events() []string {
	return []string{"session-start", "user-prompt-submit", "pre-tool-use", "permission-request", "post-tool-use", "post-tool-use-failure",
		"pre-compact", "post-compact", "subagent-start", "subagent-stop", "stop", "stop-failure", "interrupt", "session-end"}
}

const (
	faultNotice = "comet's hook failed, so this step went unchecked: "
	stopNotice  = "comet, before you stop: "
)

// Call is one run of a hook.
type Call struct {
	Event, Platform string
	// Root overrides the folder that the host reports.
	Root   string
	Stdin  io.Reader
	Getenv func(string) string

	adapter
	payload
}

// Handle returns what to print, and comet's own fault if there was one. A fault
// never stops the host: the tool runs, and the reply says that it went unchecked.
func (c *Call) Handle(ctx context.Context) (output string, failure error) {
	c.adapter = adapterFor(c.Platform)
	o, failure := c.answer(ctx)
	if failure != nil {
		cause := fault.From(failure)
		o = outcome{notice: faultNotice + cause.Error() + ". " + cause.Hint}
		if slices.Contains([]string{"session-start", "user-prompt-submit", "pre-tool-use", "post-tool-use"}, c.Event) {
			o.context = o.notice
		}
	}
	if reply := c.reply(c.Event, o); reply != nil {
		output = text.Encode(reply) + "\n"
	}
	return output, failure
}

func (c *Call) answer(ctx context.Context) (o outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if err := c.read(); err != nil {
		return o, err
	}
	// Cursor also runs Claude Code's hooks, and must get an answer in its own words from them too.
	borrowed := c.Platform == "claude" && c.CursorVersion != ""
	if borrowed {
		c.Platform, c.adapter = "cursor", cursor{}
	}
	cwd, err := filepath.Abs(c.folder())
	if err != nil {
		return o, err
	}
	effects := c.effects(cwd, project.Home(c.Getenv))
	if c.idle(effects) {
		return o, nil
	}
	p := c.findProject(cwd, effects)
	if p == nil || borrowed && hasCursorHooks(p) {
		return o, nil
	}
	db, err := store.Open(ctx, p)
	if err != nil {
		return o, err
	}
	defer db.Close()
	if used, err := inUse(ctx, db, p); !used {
		return o, err
	}
	talk, err := conversation.Join(ctx, db, p, sessions.Identity{ID: c.session(&c.payload), Platform: c.Platform, Attested: true})
	if err != nil {
		return o, err
	}
	return c.dispatch(ctx, talk, effects)
}

func (c *Call) read() error {
	raw, err := files.ReadAll("the hook's input", c.Stdin, 4*files.MaxRequest)
	if err == nil {
		raw, err = text.Decode("the hook's input", raw)
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(raw, &c.payload); err != nil {
		return fault.New("INVALID_JSON", "the hook's input: %v", err).Hint("Check --platform in the host's settings, with `comet doctor`.")
	}
	return nil
}

// idle reports the events that need not even open the database, above all a tool that only reads.
func (c *Call) idle(effects shell.Effects) bool {
	switch c.Event {
	case "pre-tool-use", "permission-request":
		return len(effects.Writes)+len(effects.Unverified) == 0 && !slices.ContainsFunc(effects.Comet, conversation.SignsIn)
	case "post-tool-use", "post-tool-use-failure":
		return c.denied() || !c.late() && len(effects.Writes) == 0 && c.failure(effects) == ""
	case "pre-compact":
		return !c.late()
	}
	return c.Event == "post-compact" || c.Event == "subagent-stop"
}

// failure names a failed tool that may have written something, or returns "".
func (c *Call) failure(effects shell.Effects) string {
	if len(effects.Writes)+len(effects.Unverified) == 0 || c.Event != "post-tool-use-failure" && !c.exitedBadly() {
		return ""
	}
	if len(effects.Unverified) > 0 {
		return effects.Unverified[0]
	}
	return c.ToolName + " " + filepath.Base(effects.Writes[0].Path)
}

// findProject returns the comet project of the host's folder, else of a file to be written, else of another folder of the workspace; or nil.
func (c *Call) findProject(cwd string, effects shell.Effects) *project.Project {
	starts := []string{cmp.Or(c.Root, cwd)}
	for _, write := range effects.Writes[:min(len(effects.Writes), 8)] {
		starts = append(starts, project.Resolve(write.Path))
	}
	for _, start := range append(starts, c.roots()...) {
		p, err := project.Find(start, c.Getenv)
		for ; err != nil && start != filepath.Dir(start); p, err = project.Find(start, c.Getenv) {
			start = filepath.Dir(start)
		}
		if err == nil && p.InUse() {
			return p
		}
	}
	return nil
}

// inUse tells a comet project from a repository in which someone merely ran a command that reads.
func inUse(ctx context.Context, db *store.DB, p *project.Project) (bool, error) {
	if p.Root.Exists(project.ConfigPath) {
		return true, nil
	}
	return store.View(ctx, db, func(tx *store.Tx) (bool, error) { return tx.Exists("SELECT 1 FROM journal") })
}

func hasCursorHooks(p *project.Project) bool {
	own, _ := p.Root.Read(".cursor/hooks.json", files.MaxSettings)
	return bytes.Contains(own, []byte("--platform cursor"))
}

func (c *Call) dispatch(ctx context.Context, talk *conversation.Conversation, effects shell.Effects) (o outcome, err error) {
	switch c.Event {
	case "session-start":
		o.context, err = talk.Start(ctx, c.SessionTitle)
	case "user-prompt-submit":
		if !strings.HasPrefix(c.Prompt, stopNotice) { // Cursor submits a blocked stop's reason as a prompt
			o.context, err = talk.Prompt(ctx, cmp.Or(c.TurnID, c.GenerationID), c.Prompt, c.late())
		}
	case "pre-tool-use", "permission-request":
		var verdict conversation.Verdict
		verdict, err = talk.BeforeTool(ctx, effects, !c.late())
		if o.deny = verdict.Denial; c.Event == "pre-tool-use" {
			o.context = verdict.Context
		}
	case "post-tool-use", "post-tool-use-failure":
		o.context, err = talk.AfterTool(ctx, effects, c.failure(effects), c.late() && c.Event == "post-tool-use")
	case "pre-compact":
		err = talk.Compacting(ctx)
	case "subagent-start":
		o.context, err = talk.SubagentStart(ctx, cmp.Or(c.AgentID, c.SubagentID))
	case "stop":
		unfinished, block, err := talk.Stop(ctx, c.mayBlockStop(&c.payload))
		if block {
			o.block = stopNotice + unfinished
		} else if unfinished != "" && c.StopHookActive {
			o.notice = "comet: INCOMPLETE. " + unfinished
		}
		return o, err
	case "stop-failure", "interrupt":
		err = talk.Interrupted(ctx, c.Event)
	case "session-end":
		err = talk.End(ctx)
	}
	return o, err
}
