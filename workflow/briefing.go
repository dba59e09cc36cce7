package workflow

import (
	"context"
	"fmt"
	"slices"
	"time"

	mapnews "comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/briefing"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/results"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Briefing is where the work stands, for a reader who knows nothing. It is under 4 KB.
type Briefing = briefing.Context

// BriefOptions say what the caller of Brief adds and allows.
type BriefOptions struct {
	// About are lines on the Session, the most important first.
	About []string
	// Strays lets Git be asked for source that has changed where no hook saw it.
	Strays bool
	// Index lets the index of archived changes be brought up to date first, which no hook may do.
	Index bool
}

// Brief returns the briefing for the selected change, or for a plan, or for neither. It voids no evidence.
func (s *Service) Brief(ctx context.Context, options BriefOptions) (*Briefing, error) {
	if err := s.refreshMemory(ctx, options.Index); err != nil {
		return nil, err
	}
	c, err := s.finder.Find(ctx, "")
	if fault.Is(err, lookup.CodeRequired) {
		return s.briefWithoutChange(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkpoints.Follow(ctx, c); err != nil {
		return nil, err
	}
	loaded, position, err := s.look(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	if position.Next.Kind == rules.KindDone {
		return s.briefWithoutChange(ctx, options)
	}
	askGit := options.Strays || len(loaded.Records) > 0 // weighing the evidence has started it already
	d, err := s.draftOn(ctx, c, loaded, position.Next, askGit)
	if err != nil {
		return nil, err
	}
	d.About = options.About
	return d.finish(briefing.Budget), nil
}

// refreshMemory brings the notes up to their files, and with index the archived changes too.
func (s *Service) refreshMemory(ctx context.Context, index bool) error {
	if !index {
		return s.notebook().Refresh(ctx)
	}
	_, err := s.updateHistory(ctx, s.history(), HistoryOptions{}, false)
	return err
}

// draft is a briefing before it is cut to size.
type draft struct {
	*briefing.Context
	unlisted briefing.Unlisted
	// news is what the map has for the caller.
	news *mapnews.Briefing
}

// draftOn gathers the briefing on a change: the one function behind the hook, `prime` and a recovery.
// Without askGit, the change's files are those that hooks saw written.
func (s *Service) draftOn(
	ctx context.Context, c *changes.Change, loaded *facts.Loaded, next Continuation, askGit bool,
) (d *draft, err error) {
	d = &draft{Context: &Briefing{
		Change: c.Name, Workflow: c.Workflow, Phase: c.Phase, Skill: next.Skill,
		Goal:      briefing.Goal(docs.Read(s.homeOf(&c.Row).Root, c.ProposalPath(), c.Name)),
		Progress:  briefing.Progress{Total: loaded.Tasks.Total, Completed: loaded.Tasks.Completed},
		Documents: s.documentsToRead(&c.Row),
	}}
	d.SetNext(next.Action)
	if c.Archived {
		d.Phase = c.Status()
	}
	if err := s.addTask(ctx, d, c, loaded); err != nil {
		return nil, err
	}
	if d.Failure, err = s.lastFailure(ctx, loaded); err != nil {
		return nil, err
	}
	if c.Workable() && c.Phase != state.Open && c.Phase != state.Design {
		altered := s.memory.SeenFiles
		if askGit {
			altered = s.memory.AlteredFiles
		}
		if d.Files, err = altered(ctx, c); err != nil {
			return nil, err
		}
	}
	const mostInPlay = 200 // far more than a briefing has room to speak of
	if d.news, err = s.memory.News(ctx, d.Files[:min(len(d.Files), mostInPlay)]); err != nil {
		return nil, err
	}
	if p := loaded.Saved; p != nil && c.Phase == state.Build && (loaded.Checkpoint != nil || loaded.SavedStale) {
		d.SetUnresolved(p.Unresolved)
		author, rounds := briefing.Quote(briefing.Brief(p.SessionID, 60)), text.Count(p.ReviewRounds, "review round")
		d.Checkpoint = fmt.Sprintf("Checkpoint: %s, by %s; %s used. `comet state checkpoint %s` has the rest.",
			p.Stage, author, rounds, c.Name)
	}
	return d, s.addMemory(ctx, d)
}

// addTask takes the task that the next step is about, or else the first open one.
func (s *Service) addTask(ctx context.Context, d *draft, c *changes.Change, loaded *facts.Loaded) error {
	first := loaded.Tasks.Next
	if first == nil || c.Phase == state.Open || c.Phase == state.Design {
		return nil
	}
	id := d.Next.TaskID
	if id == "" || id == string(first.ID) {
		d.SetTask(string(first.ID), first.Text)
		return nil
	}
	return s.changes.DB.Read(ctx, func(tx *store.Tx) error {
		var words string
		_, err := tx.Get(&words, "SELECT text FROM v_tasks WHERE run_id = ? AND id = ?", c.RunID, id)
		d.SetTask(id, words)
		return err
	})
}

// lastFailure describes the check that stands failed, or returns nil.
func (s *Service) lastFailure(ctx context.Context, loaded *facts.Loaded) (*briefing.Failure, error) {
	run := rules.LastFailure(loaded.Runs, loaded.Pins)
	if run == nil || !loaded.Active() {
		return nil, nil
	}
	var failure *briefing.Failure
	err := s.changes.DB.Read(ctx, func(tx *store.Tx) error {
		tests, total, err := results.Failures(tx, run.RunID, run.ID, briefing.ShownTests)
		failure = briefing.FailureOf(run, s.changes.DB.Dir(), tests, total)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, verdict := range []*evidence.Verdict{loaded.Evidence.OrZero(), loaded.Repair.OrZero()} {
		isOnRun := verdict != nil && verdict.Command != nil && evidence.Same(*verdict.Command, run.Command())
		if isOnRun && verdict.Scope == run.Scope && !loaded.Quick && !run.NeverStarted() {
			failure.Edited = !verdict.Failing
		}
	}
	return failure, nil
}

// addMemory adds the rules, the notes, and what the map and the archive know of the files in play.
func (s *Service) addMemory(ctx context.Context, d *draft) error {
	book := s.notebook()
	inPlay := slices.Concat(d.Files[:min(len(d.Files), 20)], d.news.InPlay)
	err := s.changes.DB.Read(ctx, func(tx *store.Tx) error {
		standing, err := book.Rules(tx)
		if err != nil {
			return err
		}
		own, err := book.Active(tx)
		if err != nil {
			return err
		}
		own = slices.DeleteFunc(own, func(n notes.Note) bool { return string(n.Change) != d.Change })
		onMap, err := book.LatestOnMap(tx)
		d.Rules = briefing.OfRules(standing, inPlay)
		if d.Change == "" {
			d.Notes = briefing.OfWork(onMap)
		} else {
			d.Notes, d.Known = briefing.OfWork(own), briefing.OfWork(bearingOn(onMap, inPlay))
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := s.addKnown(ctx, d, inPlay); err != nil {
		return err
	}
	d.Signals = slices.Clone(d.news.Signals)
	slices.Reverse(d.Signals)
	d.unlisted.Signals = d.news.MoreOwnSignals
	return nil
}

// addKnown puts first the last change to each of a few files, then the nodes' memories and work items.
func (s *Service) addKnown(ctx context.Context, d *draft, inPlay []string) error {
	var known []briefing.Remark
	for _, file := range inPlay[:min(len(inPlay), briefItems)] {
		past, _, err := s.pastOf(ctx, file, 1)
		if err != nil {
			return err
		}
		known = append(known, past...)
	}
	for _, node := range d.news.Nodes {
		known = append(known, briefing.OfNode(&node)...)
		d.unlisted.Known += node.More
	}
	d.Known = briefing.Unsaid(append(known, d.Known...), d.Rules, d.Notes)
	return nil
}

// justArchived tells of a change that was archived here in the last day, which may still await its commit.
func (s *Service) justArchived(tx *store.Tx) ([]string, error) {
	last, err := changes.LastArchived(tx, 1)
	if err != nil || len(last) == 0 {
		return nil, err
	}
	r := last[0]
	if r.Home != s.layout.Project.Dir() || r.UpdatedAt < store.Timestamp(tx.Now.Add(-24*time.Hour)) {
		return nil, nil
	}
	return []string{"The change " + r.Name + " was archived last. If it is not committed, commit only when asked."}, nil
}

func (s *Service) briefWithoutChange(ctx context.Context, options BriefOptions) (_ *Briefing, err error) {
	d := &draft{Context: &Briefing{About: options.About}}
	if d.news, err = s.memory.News(ctx, nil); err != nil {
		return nil, err
	}
	var unfinished []Summary
	if d.news.Plan == nil {
		if unfinished, err = s.Status(ctx, false); err != nil {
			return nil, err
		}
	}
	d.SetNext(stepWithoutChange(d.news.Plan, unfinished))
	archived, err := store.View(ctx, s.changes.DB, s.justArchived)
	if err != nil {
		return nil, err
	}
	d.About = append(d.About, archived...)
	isHere := func(c Summary) bool { return c.Status == "active" && string(c.Home) == s.layout.Project.Dir() }
	if options.Strays && d.news.Plan == nil && !slices.ContainsFunc(unfinished, isHere) {
		if d.Files, err = s.memory.StrayFiles(ctx); err != nil {
			return nil, err
		}
		d.NoStrays = len(d.Files) == 0
	}
	if err := s.addMemory(ctx, d); err != nil {
		return nil, err
	}
	return d.finish(briefing.Budget), nil
}

// finish adds the plan and the inbox to what is said of the Session, and cuts the briefing to size.
func (d *draft) finish(room int) *Briefing {
	if plan := d.news.Plan; plan != nil {
		d.About = append(d.About, "Plan: "+briefing.Quote(plan.Summary)+", in "+briefing.Quote(plan.Paths))
		d.unlisted.Signals = d.news.MoreSignals // they all stand in the way of its end
	}
	d.About = append(d.About, briefing.InboxLines(d.news.Inbox)...)
	d.Fit(d.unlisted, room)
	return d.Context
}

// stepWithoutChange is the next step of a Session that has selected no change. plan may be nil.
func stepWithoutChange(plan *mapnews.Plan, unfinished []Summary) Action {
	switch {
	case plan != nil && plan.Archived:
		return Action{Reason: "the plan is archived, so run `comet plan-finish`."}
	case plan != nil:
		return Action{Reason: "go on with the active plan. " +
			"See what is already done before you redo anything; `comet plan-status` has the rest."}
	}
	const startWork = "before you edit source, run `comet fix \"WHAT\"` for small work, " +
		"or `comet state init NAME full` for a feature. The skill comet explains."
	var names []string
	for _, change := range unfinished {
		if change.RunID != "" {
			names = append(names, text.Clip(change.Name, 40))
		}
	}
	adopt := ""
	if untracked := len(unfinished) - len(names); untracked > 0 {
		adopt = " comet does not track " + text.Count(untracked, "change") + " here yet: " +
			"`comet adopt` shows what it would take over, for the user to confirm."
	}
	if len(names) == 0 {
		return Action{Reason: startWork + adopt}
	}
	return Action{Reason: "no change is selected. If the user's request continues one of " +
		briefing.Quote(text.Some(names, 6)) + ", see `comet status` and run `comet state select NAME`." + adopt}
}
