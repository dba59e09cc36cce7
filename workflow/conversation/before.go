package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/touches"
	"comet/workflow"
)

// Verdict is the answer before a tool runs.
type Verdict struct {
	// Denial says why not, and how to proceed; "" lets the tool run.
	Denial  string
	Context string
}

// SignsIn reports whether comet would print a link that makes its reader the human.
func SignsIn(args []string) bool {
	has := func(flag string) bool {
		withValue := func(arg string) bool { return strings.HasPrefix(arg, flag+"=") }
		return slices.Contains(args, flag) || slices.ContainsFunc(args, withValue)
	}
	if has("--help") || has("-h") {
		return false
	}
	for _, arg := range args {
		switch arg {
		case "serve":
			return true
		case "workbench":
			return has("--login")
		case "map", "fix", "state", "check", "done", "help": // what follows is that command's argument
			return false
		}
	}
	return false
}

// BeforeTool judges a tool call by its effects. With brief, the verdict brings
// what is known of each node that the Session is about to edit for the first time.
func (c *Conversation) BeforeTool(ctx context.Context, effects shell.Effects, brief bool) (Verdict, error) {
	if slices.ContainsFunc(effects.Comet, SignsIn) {
		return Verdict{Denial: "comet: that would print a sign-in link, which is for the user alone. " +
			"Run `comet workbench`, which opens the user's browser, or ask the user to run it."}, nil
	}
	var notes, paths []string
	gates := gates{}
	for _, w := range effects.Writes {
		t := c.locate(w)
		if t.Tree && !exists(t.abs) { // rm -rf of what is not there
			continue
		}
		objection, err := c.judge(ctx, gates, t)
		if err != nil {
			return Verdict{}, err
		}
		if t.project != nil {
			paths = append(paths, t.Path)
		}
		if objection == nil {
			continue
		}
		reason := objection.String() + ". " + objection.Remediation
		if !objection.Warning {
			return Verdict{Denial: "comet: " + reason}, nil
		}
		notes = append(notes[:min(len(notes), 2)], "comet warns: "+reason) // the first two, and the last
	}
	if c.session != nil {
		more, err := c.notesBefore(ctx, paths[:min(len(paths), maxNoted)], effects.Unverified, brief)
		if err != nil {
			return Verdict{}, err
		}
		notes = append(notes, more...)
	}
	return Verdict{Context: strings.Join(notes, "\n")}, nil
}

// gates keeps the workflow of each worktree that one tool call writes to.
type gates map[files.Dir]*workflow.Service

// judge returns what stands against a write, or nil.
func (c *Conversation) judge(ctx context.Context, gates gates, t target) (*fault.Issue, error) {
	if c.protected(t) {
		return &fault.Issue{
			Code:        "FILE_PROTECTED",
			Path:        t.abs,
			Message:     "only comet writes its database and settings",
			Remediation: "Read it with `comet sql`, and change it through comet's commands.",
		}, nil
	}
	if t.project == nil {
		return nil, nil
	}
	if gates[t.project.Root] == nil {
		gate, err := workflow.New(c.db, t.project, c.caller.Actor)
		if err != nil {
			return nil, err
		}
		gates[t.project.Root] = gate
	}
	return gates[t.project.Root].JudgeEdit(ctx, c.caller, t.Edit)
}

// maxNoted bounds the work of one hook, whatever a pattern matched.
const maxNoted = 50

// notesBefore takes the write lock only to put a new unverified command on the plan's record.
func (c *Conversation) notesBefore(ctx context.Context, paths, unverified []string, brief bool) ([]string, error) {
	var concerns []plans.Concern
	notes, err := store.View(ctx, c.db, func(tx *store.Tx) (_ []string, err error) {
		if concerns, err = c.newConcerns(tx, unverified); err != nil {
			return nil, err
		}
		warnings, err := c.overlaps(tx, paths)
		if err != nil || !brief || len(paths) == 0 {
			return warnings, err
		}
		nodes, err := c.nodesToIntroduce(tx, paths)
		return append(warnings, introduction(nodes)...), err
	})
	if err != nil || concerns == nil {
		return notes, err
	}
	return notes, c.db.Write(ctx, func(tx *store.Tx) error { return c.noteConcerns(tx, concerns...) })
}

// newConcerns returns the unverified commands that the working plan, if there is one, does not know of yet.
func (c *Conversation) newConcerns(tx *store.Tx, unverified []string) (concerns []plans.Concern, err error) {
	if len(unverified) == 0 {
		return nil, nil
	}
	plan, err := plans.Active(tx, c.caller.LineageID())
	if err != nil || plan == nil {
		return nil, err
	}
	for _, command := range unverified {
		concern := plans.Concern{Review: plans.Scope, What: command}
		if !plan.Knows(concern) {
			concerns = append(concerns, concern)
		}
	}
	return concerns, nil
}

// overlaps warns of a file that another live Session has edited or planned, until this one has edited it too.
func (c *Conversation) overlaps(tx *store.Tx, paths []string) ([]string, error) {
	for _, path := range paths {
		other, err := touches.AlsoWorkingOn(tx, c.caller, path)
		if err != nil {
			return nil, err
		}
		if other != nil {
			const warning = "comet warns: the Session %s is also working on %s. Do not undo its edits."
			return []string{fmt.Sprintf(warning, quote(other.Label()), quote(path))}, nil
		}
	}
	return nil, nil
}

// maxIntroduced bounds the nodes that one hook tells of.
const maxIntroduced = 2

// nodesToIntroduce returns what is known of those owners of paths of which the Session has not been told yet.
func (c *Conversation) nodesToIntroduce(tx *store.Tx, paths []string) (nodes []*briefing.Node, err error) {
	m, err := maps.Open(tx, c.caller)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, path := range paths {
		if len(nodes) == maxIntroduced {
			break
		}
		owner, _, err := m.Owner(path)
		if err != nil {
			return nil, err
		}
		if owner == nil || seen[owner.ID] {
			continue
		}
		seen[owner.ID] = true
		told, err := c.session.HasMark(tx, toldOfNode+owner.ID)
		if err != nil {
			return nil, err
		}
		if node := briefing.NodeOf(m, owner); node != nil && !told {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

func introduction(nodes []*briefing.Node) []string {
	if len(nodes) == 0 {
		return nil
	}
	lines := []string{"comet: earlier work on these files left the following. " + dataNotice}
	for _, node := range nodes {
		lines = append(lines, nodeLines(node)...)
	}
	return lines
}
