package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/plans"
	"comet/engine/project"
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
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--root" || arg == "--session":
			i++
		case arg == "serve":
			return true
		case arg == "workbench":
			return has("--login")
		case strings.IndexFunc(arg, unicode.IsLetter) == 0: // another command, whose arguments follow
			return false
		}
	}
	return false
}

// BeforeTool judges a tool call by its effects. With brief, the verdict brings
// what is known of each file that the Session is about to edit for the first time.
func (c *Conversation) BeforeTool(ctx context.Context, effects shell.Effects, brief bool) (Verdict, error) {
	if slices.ContainsFunc(effects.Comet, SignsIn) {
		return Verdict{Denial: "comet: that would print a sign-in link, which is for the user alone. " +
			"Run `comet workbench`, which opens the user's browser, or ask the user to run it."}, nil
	}
	var notes []string
	var targets []target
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
		if t.isFile() && len(targets) < maxNoted {
			targets = append(targets, t)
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
		more, err := c.notesBefore(ctx, pathsOf(targets), effects.Unverified)
		if err != nil {
			return Verdict{}, err
		}
		notes = append(notes, more...)
	}
	if c.session != nil && brief {
		known, err := c.introduce(ctx, gates, targets)
		if err != nil {
			return Verdict{}, err
		}
		notes = append(notes, known...)
	}
	return Verdict{Context: strings.Join(notes, "\n")}, nil
}

// gates keeps the workflow of each worktree that one tool call writes to.
type gates map[files.Dir]*workflow.Service

func (g gates) of(c *Conversation, p *project.Project) (_ *workflow.Service, err error) {
	if g[p.Root] == nil {
		g[p.Root], err = workflow.New(c.db, p, c.caller.Actor)
	}
	return g[p.Root], err
}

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
	governing, err := c.governing(ctx, t.project)
	if err != nil {
		return nil, err
	}
	gate, err := gates.of(c, governing)
	if err != nil {
		return nil, err
	}
	return gate.JudgeEdit(ctx, c.caller, t.Edit)
}

// maxNoted bounds the work of one hook, whatever a pattern matched.
const maxNoted = 50

// notesBefore takes the write lock only for what is new about an unverified command: it goes on the plan's
// record, and it has the next briefing look at the source.
func (c *Conversation) notesBefore(ctx context.Context, paths, unverified []string) ([]string, error) {
	var concerns []plans.Concern
	var unwatched bool
	notes, err := store.View(ctx, c.db, func(tx *store.Tx) (_ []string, err error) {
		if concerns, err = c.newConcerns(tx, unverified); err != nil {
			return nil, err
		}
		if unwatched, err = c.newlyUnwatched(tx, unverified); err != nil {
			return nil, err
		}
		return c.overlaps(tx, paths)
	})
	if err != nil || concerns == nil && !unwatched {
		return notes, err
	}
	return notes, c.db.Write(ctx, func(tx *store.Tx) error {
		if unwatched {
			if err := tx.SetMeta(c.unwatchedKey(), tx.Timestamp()); err != nil {
				return err
			}
		}
		return c.noteConcerns(tx, concerns...)
	})
}

func (c *Conversation) newlyUnwatched(tx *store.Tx, unverified []string) (bool, error) {
	if len(unverified) == 0 {
		return false, nil
	}
	since, err := tx.Meta(c.unwatchedKey())
	return since == "", err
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
