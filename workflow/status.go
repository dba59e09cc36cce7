package workflow

import (
	"bytes"
	"context"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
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
		_, summary, err := there.summarize(ctx, c)
		if err != nil {
			return nil, err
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
		summary.NextAction.Reason = "It has no Comet state. Run `comet state init " + entry.Name + " full|hotfix|tweak`."
	}
	file, _ := s.layout.Root.ReadText(path.Join(s.layout.ChangeDir(entry.Name), docs.Tasks), files.MaxDocument)
	if file == nil {
		return summary
	}
	if list, err := tasks.Parse(file.Path, file.Text); err == nil {
		summary.Progress = Progress{len(list.Tasks), list.Completed()}
	}
	return summary
}

// Details is everything about one change.
type Details struct {
	Summary       Summary     `json:"summary"`
	Configuration state.State `json:"configuration"`
	StateVersion  int         `json:"stateVersion"`
	// Digest is the summary's.
	Digest string `json:"digest,omitempty"`
	Tasks  []Task `json:"tasks"`
	Guard  struct {
		rules.Outcome
		Issues []fault.Issue `json:"issues"`
	} `json:"guard"`
	Evidence struct {
		Verdicts map[string]*evidence.Verdict `json:"verdicts"`
		Records  []evidence.Record            `json:"records"`
	} `json:"evidence"`
	SpecIssues []fault.Issue `json:"specIssues"`
	Timeline   []store.Event `json:"timeline"`

	Documents []Document `json:"-"`
	// Specs is what archiving would write.
	Specs []specs.File `json:"-"`

	proof *Proof
}

// Document is one of a change's Markdown files.
type Document struct {
	Name, Path string
	Markdown   []byte
	// Problem says why Markdown is not all that the file holds, or is "".
	Problem string
}

// byRun returns a change as its home sees it, with a Service for that worktree.
func (s *Service) byRun(ctx context.Context, runID string) (*Service, *changes.Change, error) {
	r, err := s.changes.ByID(ctx, runID)
	switch {
	case err != nil:
		return nil, nil, err
	case r == nil:
		return nil, nil, fault.New("CHANGE_NOT_FOUND", "there is no such change").Hint("Choose one from the board.")
	case r.Active():
		return s.findIn(ctx, s.homeOf(r), r.Name)
	}
	there, err := s.in(s.homeOf(r))
	return there, &changes.Change{Row: *r}, err
}

// Details describes a change. It changes nothing, and voids no evidence.
func (s *Service) Details(ctx context.Context, runID string) (*Details, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	loaded, summary, err := s.summarize(ctx, c)
	if err != nil {
		return nil, err
	}
	d := &Details{Summary: summary, Configuration: c.State, StateVersion: c.Version, Digest: summary.Digest}
	d.proof = loaded.Proof.OrZero()
	if d.Guard.Outcome, err = rules.Current(loaded.Facts); err != nil {
		return nil, err
	}
	d.Guard.Issues, d.SpecIssues = d.Guard.Outcome.Issues, []fault.Issue{}
	if d.Evidence.Verdicts, err = s.recoverer.Verdicts(ctx, c, loaded); err != nil {
		return nil, err
	}
	if err := s.addHistory(ctx, c, d); err != nil || c.Away != nil {
		return d, err
	}
	d.Documents = s.documents(c)
	if !c.Active() {
		return d, nil
	}
	merged, issues, err := s.merger.Try(ctx, &c.Row)
	d.Specs, d.SpecIssues = merged, text.List(issues)
	return d, err
}

func (s *Service) addHistory(ctx context.Context, c *changes.Change, d *Details) error {
	err := s.changes.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if d.Tasks, err = tasklist.All(tx, c.RunID); err != nil {
			return err
		}
		d.Evidence.Records, err = evidence.Recent(tx, c.RunID, 50)
		return err
	})
	if err != nil {
		return err
	}
	d.Timeline, err = s.changes.DB.History(ctx, store.Filter{Subject: c.RunID, Limit: 200})
	return err
}

func (s *Service) documents(c *changes.Change) (found []Document) {
	for _, wanted := range []Document{
		{Name: "proposal", Path: c.File(docs.Proposal)},
		{Name: "design", Path: c.File(docs.Design)},
		{Name: "design doc", Path: string(c.DesignDoc)},
		{Name: "plan", Path: string(c.Plan)},
		{Name: "report", Path: string(c.VerificationReport)},
	} {
		if path.Ext(wanted.Path) != ".md" {
			continue
		}
		switch document := docs.Read(s.layout.Root, wanted.Path, c.Name); {
		case document.Written():
			wanted.Markdown = document.Body()
		case document.Err != nil:
			raw, _ := s.layout.Root.Read(wanted.Path, files.MaxDocument) // if this fails too, Problem says why
			wanted.Markdown, wanted.Problem = bytes.ToValidUTF8(raw, []byte("\uFFFD")), document.Err.Error()
		default:
			continue
		}
		found = append(found, wanted)
	}
	return found
}
