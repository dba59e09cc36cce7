package workflow

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// surveyed is a change, or a folder that could not be taken up as one and why.
type surveyed struct {
	name   string
	change *change
	err    error
}

// survey finds the active changes and the undelivered ones, by name; with all, the retired ones follow.
func (s *Service) survey(ctx context.Context, all bool) ([]surveyed, error) {
	names, err := store.View(ctx, s.db, func(tx *store.Tx) ([]string, error) {
		return store.All[string](tx, "SELECT name FROM changes WHERE NOT archived AND NOT abandoned")
	})
	if err != nil {
		return nil, err
	}
	entries, err := s.project.Root.List(s.changesRoot())
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "archive" && s.hasArtifactsOrState(s.changeDir(entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	var found []surveyed
	for _, name := range slices.Compact(names) {
		c, err := s.find(ctx, name)
		if err != nil && !fault.Is(err, "CHANGE_NAME_INVALID") && !strings.HasPrefix(fault.From(err).Code, "STATE_") {
			return nil, err
		}
		if err != nil || c.Active() {
			found = append(found, surveyed{name, c, err})
		}
	}
	retired, err := s.retired(ctx, all)
	for _, r := range retired {
		found = append(found, surveyed{name: r.Name, change: &change{row: r}})
	}
	return found, err
}

func (s *Service) hasArtifactsOrState(dir string) bool {
	return s.project.Root.Exists(path.Join(dir, state.FileName)) || s.hasArtifacts(dir)
}

// retired returns the archived changes whose delivery is pending, or with all every retired one.
func (s *Service) retired(ctx context.Context, all bool) ([]row, error) {
	query := "SELECT * FROM changes WHERE archived AND run_id IN (SELECT run_id FROM deliveries WHERE NOT complete) ORDER BY dir"
	if all {
		query = "SELECT * FROM changes WHERE archived OR abandoned ORDER BY abandoned, dir"
		if err := s.adoptArchive(ctx); err != nil {
			return nil, err
		}
	}
	return store.View(ctx, s.db, func(tx *store.Tx) ([]row, error) { return store.All[row](tx, query) })
}

func (s *Service) adoptArchive(ctx context.Context) error {
	known, err := store.View(ctx, s.db, func(tx *store.Tx) ([]string, error) {
		return store.All[string](tx, "SELECT dir FROM changes WHERE archived ORDER BY dir")
	})
	if err != nil {
		return err
	}
	entries, err := s.project.Root.List(s.archiveRoot())
	for _, entry := range entries {
		name, dir := archivedName(entry.Name()), path.Join(s.archiveRoot(), entry.Name())
		if _, found := slices.BinarySearch(known, dir); !found && state.CheckName(name) == nil {
			if _, err := s.adoptArchived(ctx, name, dir); err != nil {
				return err
			}
		}
	}
	return err
}

// Summary is one line of Status.
type Summary struct {
	Name     string   `json:"name"`
	Workflow text.Opt `json:"workflow"`
	Phase    text.Opt `json:"phase"`
	// Status is active, archived, abandoned, or for a folder with no usable state untracked or invalid.
	Status       string   `json:"status"`
	Selected     bool     `json:"selected"`
	Branch       text.Opt `json:"branch"`
	Home         text.Opt `json:"home"`
	Progress     Progress `json:"progress"`
	NextAction   Action   `json:"nextAction"`
	RunID        text.Opt `json:"runId"`
	StateVersion int      `json:"stateVersion"`
}

// Status lists the unfinished changes, and with all the retired ones too.
func (s *Service) Status(ctx context.Context, all bool) ([]Summary, error) {
	return s.status(ctx, all, false)
}

// status with atHome judges each change in its own worktree instead of this one.
func (s *Service) status(ctx context.Context, all, atHome bool) ([]Summary, error) {
	found, err := s.survey(ctx, all)
	if err != nil {
		return nil, err
	}
	selected, err := store.View(ctx, s.db, s.selected)
	if err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for _, entry := range found {
		c, there := entry.change, s
		if c == nil {
			summaries = append(summaries, s.unusable(entry))
			continue
		}
		if atHome {
			if there, c, err = s.atHome(ctx, c); err != nil {
				return nil, err
			}
		}
		f, err := there.facts(ctx, c, thorough)
		if err != nil {
			return nil, err
		}
		if summary := summarize(c, f); all || summary.NextAction.Kind != "done" {
			summary.Selected = c.Active() && c.Name == selected
			summaries = append(summaries, summary)
		}
	}
	return summaries, nil
}

func summarize(c *change, f *rules.Facts) Summary {
	return Summary{Name: c.Name, Workflow: text.Opt(c.Workflow), Phase: text.Opt(c.Phase), Status: c.Status(), Branch: c.BoundBranch, Home: text.Opt(c.Home),
		RunID: text.Opt(c.RunID), StateVersion: c.Version, Progress: Progress{f.Tasks.Total, f.Tasks.Completed}, NextAction: rules.Next(f)}
}

// atHome returns the change as its own worktree sees it, with a Service for that worktree.
func (s *Service) atHome(ctx context.Context, c *change) (*Service, *change, error) {
	if !fault.Is(c.away, "WRONG_WORKTREE") {
		return s, c, nil
	}
	there, err := s.in(cmp.Or(s.project.Worktree(c.Home), s.project))
	if err == nil {
		c, err = there.find(ctx, c.Name)
	}
	return there, c, err
}

func (s *Service) unusable(entry surveyed) Summary {
	cause := fault.From(entry.err)
	summary := Summary{Name: entry.name, Status: "invalid", NextAction: Action{Kind: "blocked", Reason: cause.Error() + ". " + cause.Hint, AskUser: true}}
	if cause.Code == "STATE_NOT_INITIALIZED" {
		summary.Status = "untracked"
		summary.NextAction.Reason = "It has no Comet state. Run `comet state init " + entry.name + " full|hotfix|tweak`."
	}
	if file, _ := s.project.Root.ReadText(path.Join(s.changeDir(entry.name), docs.Tasks), files.MaxDocument); file != nil {
		if list, err := tasks.Parse(file.Path, file.Text); err == nil {
			summary.Progress = Progress{len(list.Tasks), list.Completed()}
		}
	}
	return summary
}
