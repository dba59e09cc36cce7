package adoption

import (
	"context"
	"crypto/rand"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/state"
)

// Progress counts a change's tasks.
type Progress struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
}

// Change is one folder among the project's changes.
type Change struct {
	Name     string   `json:"name"`
	Status   Status   `json:"status"`
	Workflow text.Opt `json:"workflow"`
	Phase    text.Opt `json:"phase"`
	Progress Progress `json:"progress"`
	// Reason says why it is in that phase.
	Reason string `json:"reason"`
	// Issues say why it cannot be read. Those of any other change are warnings of what a guard will refuse.
	Issues []fault.Issue `json:"issues"`
}

// run has what is the same for every change, so that it is found only once.
type run struct {
	*Adopter
	config   *project.Config
	openSpec *openspec.Project
	origins  origins
}

func (a *Adopter) newRun(ctx context.Context, config *project.Config) (*run, error) {
	origins, err := a.findOrigins(ctx)
	return &run{Adopter: a, config: config, openSpec: openspec.Open(a.Layout), origins: origins}, err
}

func (r *run) adoptAll(ctx context.Context, names []string, options Options) ([]Change, error) {
	all := []Change{}
	for i, name := range names {
		if options.Progress != nil {
			options.Progress(i+1, len(names))
		}
		change, err := r.adopt(ctx, name, options.Confirm)
		switch {
		case err != nil && !r.isOwnFault(name, err):
			return nil, err
		case err != nil:
			all = append(all, unreadable(name, err))
		case change != nil:
			all = append(all, *change)
		}
	}
	return all, nil
}

// isOwnFault tells what is wrong with one change from what would stop them all, such as a full disk.
func (r *run) isOwnFault(name string, err error) bool {
	return lookup.IsUnusable(err) || files.Within(fault.From(err).Path, r.Layout.ChangeDir(name))
}

func unreadable(name string, cause error) Change {
	return Change{Name: name, Status: Unreadable, Issues: []fault.Issue{fault.AsIssue(cause)}}
}

// adopt returns nil for the folder of a change that is over.
func (r *run) adopt(ctx context.Context, name string, confirm bool) (*Change, error) {
	dir := r.Layout.ChangeDir(name)
	if invalid := state.CheckName(name); invalid != nil {
		cause := fault.From(invalid)
		return nil, fault.New(cause.Code, "%s", cause.Message).At(dir, 0).Hint("Rename the folder. %s", cause.Hint)
	}
	if !r.Layout.HasArtifacts(dir) && !r.Layout.Root.Exists(dir+"/"+state.FileName) {
		return nil, fault.New("ARTIFACT_MISSING", "the folder has no proposal, design, tasks or specs").At(dir, 0).
			Hint("If it is a change, write its proposal.md. If it holds several, move each up beside it.")
	}
	known, err := r.Finder.Find(ctx, name)
	switch {
	case err == nil && known.Active():
		return r.adoptTracked(ctx, known, confirm)
	case !lookup.IsUntracked(err):
		return nil, err
	}
	row := &changes.Row{Name: name, Home: r.Layout.Project.Dir(), Dir: dir}
	change, cause := r.survey(row)
	if cause != nil {
		return new(unreadable(name, cause)), nil
	}
	if !confirm {
		return change, nil
	}
	change.Status = Adopted
	return change, r.Changes.DB.Write(ctx, func(tx *store.Tx) error { return r.track(tx, row, change.Reason) })
}

// adoptTracked leaves a change that has a state of its own where it is. One that the other Comet left
// in Build may still lack its tasks' IDs.
func (r *run) adoptTracked(ctx context.Context, c *changes.Change, confirm bool) (*Change, error) {
	loaded, err := r.Facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	issues := slices.Concat(loaded.Tasks.Issues, loaded.SpecIssues.OrZero(), loaded.Forecast.OrZero())
	if loaded.Blocker != nil {
		issues = append(issues, *loaded.Blocker)
	}
	if unmapped := loaded.Unmapped.OrZero(); len(unmapped) > 0 {
		issues = append(issues, unmapped[0].IssueOf(c.Name, string(c.Plan)))
	}
	change := &Change{
		Name: c.Name, Status: Kept, Workflow: text.Opt(c.Workflow), Phase: text.Opt(c.Phase),
		Progress: Progress{loaded.Tasks.Total, loaded.Tasks.Completed}, Reason: "it has a " + state.FileName,
		Issues: asWarnings(issues),
	}
	isForeign := c.Version == 0 // this comet has never written its state
	switch {
	case c.Phase == state.Archive && len(loaded.Records) == 0:
		change.Reason = "it passed elsewhere, so its checks will run again"
	case c.Phase == state.Build && isForeign && c.Workable() && loaded.Tasks.NeedsIDs:
		change.Status, change.Reason = Pending, "its tasks get their IDs"
	}
	if change.Status != Pending || !confirm {
		return change, nil
	}
	change.Status = Adopted
	return change, r.Tasks.AssignIDs(ctx, c)
}

// asWarnings keeps the issues that a guard will refuse. They do not stand in the way of the adoption.
func asWarnings(issues []fault.Issue) []fault.Issue {
	blocking := fault.Blocking(issues)
	for i := range blocking {
		blocking[i].Warning = true
	}
	return text.List(blocking)
}

// track stores a new change. It is bound to no branch until someone takes it up.
func (r *run) track(tx *store.Tx, row *changes.Row, reason string) error {
	rival, err := changes.Named(tx, row.Name)
	if err != nil || rival != nil && rival.Active() {
		return err
	}
	row.RunID, row.Isolation = state.DerivedID(rand.Text()), state.IsolationCurrent
	row.BaseRef = text.Opt(r.origins.of(row.Name))
	if row.CreatedAt == "" {
		row.CreatedAt = text.Opt(changes.Today(tx))
	}
	if err := changes.Save(tx, row); err != nil {
		return err
	}
	if _, err := r.Tasks.Mirror(tx, row); err != nil {
		return err
	}
	if row.Phase == state.Build { // no other phase ticks a task, so its file can stay as it is
		if err := r.Tasks.AssignIDsTx(tx, row); err != nil {
			return err
		}
		if err := receipt.NoteTasks(tx, row.RunID); err != nil {
			return err
		}
	}
	summary := "taken over as " + row.Workflow + ", in " + row.Phase + ": " + reason
	return r.Changes.Log(tx, row, lookup.KindAdopt, summary)
}
