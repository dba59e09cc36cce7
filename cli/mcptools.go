package cli

import (
	"cmp"
	"strconv"
	"strings"

	"comet/cli/internal/mcp"
	"comet/engine/archives"
	"comet/engine/text"
)

// tools leaves out the commands that run a program: a host starts its MCP
// servers outside the sandbox that confines the agent's shell.
func tools(box *toolbox) []mcp.Tool {
	const reads, writes = true, false
	return []mcp.Tool{
		tool[primeTool](box, "prime", reads,
			"Say where the work stands: the next step, the plan, pending signals, and memories of the files in play."),
		tool[fixTool](box, "fix", writes,
			"Open a one-task hotfix, ready to edit."),
		tool[stateCheckTool](box, "state_check", writes,
			"Report a change's phase, tasks, evidence and next action."),
		tool[taskCompleteTool](box, "task_complete", writes,
			"Tick a task that is implemented, checked and reviewed."),
		tool[guardTool](box, "guard", writes,
			"List what a change's phase still lacks, and with apply leave the phase."),
		tool[noteTool](box, "note", writes,
			"Keep one line for later: a decision with its reason, a dead end, a rule of the user's, or a review remark."),
		tool[whyTool](box, "why", reads,
			"Say why a file is as it is: the rules, the changes that touched it with their decisions, and memories."),
		tool[whySearchTool](box, "why_search", reads,
			"Find earlier changes, notes, specs and memories by their words."),
		tool[mapReadTool](box, "map_read", reads,
			"Read a part of the project map, with its memories, bugs and TODOs."),
		tool[mapSearchTool](box, "map_search", reads,
			"Find modules, memories, bugs and TODOs by their words."),
		tool[mapInboxTool](box, "map_inbox", writes,
			"Read what others changed in the map, or acknowledge a batch that you have dealt with."),
		tool[resolveSignalTool](box, "resolve_signal", writes,
			"Classify a stored prompt as work for now, or as nothing to keep."),
		tool[recordTodoTool](box, "record_todo", writes,
			"Keep a prompt as a TODO on a module."),
		tool[recordBadCaseTool](box, "record_bad_case", writes,
			"Record a failure as a bug on a module."),
		tool[planStartTool](box, "plan_start", writes,
			"Start or extend a plan that the user approved. It opens its paths for writing."),
		tool[archiveSessionTool](box, "archive_session", writes,
			"After the user's review, leave a memory on the modules that own the changed files. "+
				"Under a plan, give every changed file, a verification and an assessment (reuse, propose or none)."),
		tool[planFinishTool](box, "plan_finish", writes,
			"Finish the plan, once it is archived."),
	}
}

type asSession struct {
	Session string `json:"session" help:"Your registered Session ID."`
}

func (s asSession) sessionID() string { return s.Session }

type onSelected struct {
	Change string `json:"change,omitempty" help:"The change; the selected one if omitted."`
}

func (o onSelected) arguments() []string { return []string{o.Change} }

type primeTool struct{ asSession }

func (primeTool) invocation() invocation { return invocation{command: "prime"} }

type fixTool struct {
	asSession
	Summary string `json:"summary" help:"What is to be fixed, in a sentence."`
}

func (t fixTool) invocation() invocation {
	return invocation{command: "fix --json", arguments: []string{t.Summary}}
}

type stateCheckTool struct {
	asSession
	onSelected
	Recover bool `json:"recover,omitempty" help:"After lost context: revalidate the evidence."`
	Details bool `json:"details,omitempty" help:"Add every task and the whole checkpoint."`
}

func (t stateCheckTool) invocation() invocation {
	return invocation{
		command:   "state check --json",
		arguments: t.arguments(),
		flags: []flagValue{
			{"recover", strconv.FormatBool(t.Recover)},
			{"details", strconv.FormatBool(t.Details)},
		},
	}
}

type taskCompleteTool struct {
	asSession
	Change   string `json:"change"`
	TaskID   string `json:"taskId"`
	Revision string `json:"revision" help:"The revision of tasks.md that you read the task from."`
}

func (t taskCompleteTool) invocation() invocation {
	return invocation{
		command:   "state task-complete --json",
		arguments: []string{t.Change, t.TaskID},
		flags:     []flagValue{{"expect", t.Revision}},
	}
}

type guardTool struct {
	asSession
	onSelected
	Apply bool `json:"apply,omitempty"`
}

func (t guardTool) invocation() invocation {
	return invocation{
		command:   "guard --json",
		arguments: t.arguments(),
		flags:     []flagValue{{"apply", strconv.FormatBool(t.Apply)}},
	}
}

type noteTool struct {
	asSession
	onSelected
	Text   string   `json:"text,omitempty"`
	Kind   string   `json:"kind,omitempty" help:"decision (the default), dead-end, rule or review."`
	Files  []string `json:"files,omitempty" help:"What it is about, from the project's root."`
	Retire string   `json:"retire,omitempty" help:"Instead of text: the ID of a note that no longer holds."`
}

func (t noteTool) invocation() invocation {
	call := invocation{command: "note --json", flags: []flagValue{
		{"kind", t.Kind},
		{"retire", t.Retire},
		{"change", t.Change},
	}}
	for _, file := range t.Files {
		call.flags = append(call.flags, flagValue{"file", file})
	}
	if t.Text != "" {
		call.arguments = []string{t.Text}
	}
	return call
}

type whyTool struct {
	asSession
	Path string `json:"path" help:"A file or folder, from the project's root."`
	All  bool   `json:"all,omitempty" help:"More than the newest 10."`
}

func (t whyTool) invocation() invocation {
	return invocation{
		command:   "why --json",
		arguments: []string{t.Path},
		flags:     []flagValue{{"all", strconv.FormatBool(t.All)}},
	}
}

type whySearchTool struct {
	asSession
	Text string `json:"text" help:"Words that must all be there."`
	All  bool   `json:"all,omitempty" help:"More than the best 10."`
}

func (t whySearchTool) invocation() invocation {
	return invocation{
		command:   "why --search --json",
		arguments: []string{t.Text},
		flags:     []flagValue{{"all", strconv.FormatBool(t.All)}},
	}
}

type mapReadTool struct {
	asSession
	Node  string `json:"node,omitempty" help:"The subtree's top; the whole map if omitted."`
	Depth *int   `json:"depth,omitempty" help:"Levels below the top; 2 if omitted, -1 for all."`
}

func (t mapReadTool) invocation() invocation {
	depth := cmp.Or(t.Depth, new(2))
	return invocation{command: "map read", flags: []flagValue{
		{"node", t.Node},
		{"depth", strconv.Itoa(*depth)},
	}}
}

type mapSearchTool struct {
	asSession
	Text string `json:"text" help:"Words that must all be there."`
}

func (t mapSearchTool) invocation() invocation {
	return invocation{command: "map search", arguments: []string{t.Text}}
}

type mapInboxTool struct {
	asSession
	Acknowledge string `json:"acknowledge,omitempty" help:"The receipt of the batch."`
}

func (t mapInboxTool) invocation() invocation {
	if t.Acknowledge != "" {
		return invocation{command: "map ack", flags: []flagValue{{"receipt", t.Acknowledge}}}
	}
	return invocation{command: "map inbox --start"}
}

type resolveSignalTool struct {
	asSession
	Signals []string `json:"signals"`
	Kind    string   `json:"kind" help:"task or ignore."`
}

func (t resolveSignalTool) invocation() invocation {
	return invocation{command: "resolve-signal", flags: []flagValue{
		{"signal", strings.Join(t.Signals, ",")},
		{"kind", t.Kind},
	}}
}

type recordTodoTool struct {
	asSession
	Signal      string `json:"signal,omitempty" help:"The prompt that asked for it."`
	Node        string `json:"node"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
}

func (t recordTodoTool) invocation() invocation {
	return invocation{command: "record-todo", flags: []flagValue{
		{"signal", t.Signal},
		{"node", t.Node},
		{"title", t.Title},
		{"description", t.Description},
	}}
}

type recordBadCaseTool struct {
	asSession
	Signal     string `json:"signal,omitempty" help:"The prompt that reported it."`
	Node       string `json:"node,omitempty"`
	Title      string `json:"title"`
	Phenomenon string `json:"phenomenon" help:"What went wrong."`
	Trigger    string `json:"trigger,omitempty"`
	Cause      string `json:"cause,omitempty"`
}

func (t recordBadCaseTool) invocation() invocation {
	return invocation{command: "record-bad-case", flags: []flagValue{
		{"signal", t.Signal},
		{"node", t.Node},
		{"title", t.Title},
		{"phenomenon", t.Phenomenon},
		{"trigger", t.Trigger},
		{"cause", t.Cause},
	}}
}

type planStartTool struct {
	asSession
	planInput
}

type planInput struct {
	Approved bool     `json:"approved" help:"True only if the user approved this work."`
	Summary  string   `json:"summary"`
	NodeIDs  []string `json:"node_ids,omitempty" help:"The modules that the work belongs to."`
	Paths    []string `json:"paths" help:"Files and folders, from the project's root."`
	Extend   bool     `json:"extend,omitempty" help:"Widen the active plan."`
}

func (t planStartTool) invocation() invocation {
	return invocation{command: "plan-start --input=-", stdin: text.Encode(t.planInput)}
}

type archiveSessionTool struct {
	asSession
	archives.Work
}

func (t archiveSessionTool) invocation() invocation {
	return invocation{command: "archive-session --input=-", stdin: text.Encode(t.Work)}
}

type planFinishTool struct{ asSession }

func (planFinishTool) invocation() invocation { return invocation{command: "plan-finish"} }
