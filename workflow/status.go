package workflow

import (
	"context"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/oversight"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/tasks"
)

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
	// Digest identifies what a confirmation would cover. Only a change in Archive has one.
	Digest string `json:"digest,omitempty"`
	// Check is the one that is running, else a failure that stands, else the last. Only Board and Details give it.
	Check *FollowedCheck `json:"check,omitempty"`
}

// Status lists the unfinished changes, and with all the retired ones too.
func (s *Service) Status(ctx context.Context, all bool) ([]Summary, error) {
	return s.status(ctx, all, false)
}

// Board is Status for someone who oversees every worktree: each change is judged in its own.
func (s *Service) Board(ctx context.Context, all bool) ([]Summary, error) {
	return s.status(ctx, all, true)
}

func (s *Service) status(ctx context.Context, all, atHome bool) ([]Summary, error) {
	found, err := s.finder.Overview(ctx, all)
	if err != nil {
		return nil, err
	}
	return s.summaries(ctx, found, all, atHome)
}

// Standing is the changes, and a count of what waits for a person.
type Standing struct {
	Changes []Summary         `json:"changes"`
	Waiting []oversight.Tally `json:"waiting"`
	// WaitingProblem says why Waiting is nil, such as a broken configuration in another worktree.
	WaitingProblem string `json:"waitingProblem,omitempty"`
}

// Standing is Status, with a count of the cards.
func (s *Service) Standing(ctx context.Context, all bool) (*Standing, error) {
	found, err := s.finder.Overview(ctx, all)
	if err != nil {
		return nil, err
	}
	summaries, err := s.summaries(ctx, found, all, false)
	if err != nil {
		return nil, err
	}
	cards, problem := s.cards(ctx, found)
	if problem != nil {
		return &Standing{Changes: summaries, WaitingProblem: fault.From(problem).Error()}, nil
	}
	return &Standing{Changes: summaries, Waiting: oversight.Count(cards)}, nil
}

func (s *Service) summaries(ctx context.Context, found []lookup.Found, all, atHome bool) ([]Summary, error) {
	selected, err := s.finder.Selected(ctx)
	if err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for _, entry := range found {
		there, c := s, entry.Change
		if c == nil {
			summaries = append(summaries, s.unusable(entry))
			continue
		}
		if atHome {
			if there, c, err = s.atHome(ctx, c); err != nil {
				return nil, err
			}
		}
		loaded, summary, err := there.summarize(ctx, c)
		if err != nil {
			return nil, err
		}
		if atHome {
			summary.Check = there.tellingCheck(loaded.Records)
		}
		if all || summary.NextAction.Kind != rules.KindDone {
			summary.Selected = c.Active() && c.Name == selected
			summaries = append(summaries, summary)
		}
	}
	return summaries, nil
}

func (s *Service) summarize(ctx context.Context, c *changes.Change) (*facts.Loaded, Summary, error) {
	loaded, position, err := s.look(ctx, c, facts.Thorough)
	if err != nil {
		return nil, Summary{}, err
	}
	summary := Summary{
		Name: c.Name, Workflow: text.Opt(c.Workflow), Phase: text.Opt(c.Phase), Status: c.Status(),
		Branch: c.BoundBranch, Home: text.Opt(c.Home), RunID: text.Opt(c.RunID), StateVersion: c.Version,
		Progress: Progress{loaded.Tasks.Total, loaded.Tasks.Completed}, NextAction: position.Next.Action,
	}
	if loaded.Subject != nil {
		summary.Digest = s.approvals.Digest(c, loaded.Subject)
	}
	return loaded, summary, nil
}

func (s *Service) unusable(entry lookup.Found) Summary {
	cause := fault.From(entry.Err)
	summary := Summary{Name: entry.Name, Status: "invalid"}
	summary.NextAction = Action{Kind: rules.KindBlocked, Reason: cause.Error() + ". " + cause.Hint, AskUser: true}
	if lookup.IsUntracked(entry.Err) {
		summary.Status = "untracked"
		summary.NextAction.Reason = "comet does not track it yet. Show the user what would be taken over."
		summary.NextAction.Argv = []string{"comet", "adopt", "changes/" + entry.Name}
	}
	dir := s.layout.ChangeDir(entry.Name)
	artifacts, _ := openspec.Open(s.layout).ArtifactsOf(dir) // a schema that comet cannot follow leaves the usual
	file, _ := s.layout.Root.ReadText(path.Join(dir, artifacts.Tasks), files.MaxDocument)
	if file == nil {
		return summary
	}
	if list, err := tasks.Parse(file.Path, file.Text); err == nil {
		summary.Progress = Progress{len(list.Tasks), list.Completed()}
	}
	return summary
}
