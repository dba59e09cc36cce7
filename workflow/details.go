package workflow

import (
	"bytes"
	"context"
	"errors"
	"path"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/altered"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
)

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
	// TimelineCut means that the journal has older records of it.
	TimelineCut bool `json:"timelineCut"`

	Documents []Document `json:"-"`
	// Specs is what archiving would write, or has written.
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
	summary.Check = s.tellingCheck(loaded.Records)
	d := &Details{Summary: summary, Configuration: c.State, StateVersion: c.Version, Digest: summary.Digest}
	d.proof = loaded.Proof.OrZero()
	if d.Guard.Outcome, err = rules.Current(loaded.Facts); err != nil {
		return nil, err
	}
	d.Guard.Issues, d.SpecIssues = d.Guard.Outcome.Issues, []fault.Issue{}
	if d.Evidence.Verdicts, err = s.recoverer.Verdicts(ctx, c, loaded); err != nil {
		return nil, err
	}
	if err := s.addHistory(ctx, c, d); err != nil {
		return nil, err
	}
	place := altered.Find(ctx, s.prover.Bases, c)
	d.Documents = documentsOf(ctx, c, place)
	if !c.Active() || c.Away != nil {
		d.Specs, err = place.Specs(ctx)
		return d, err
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
	const timelineLength = 200
	d.Timeline, err = s.changes.DB.History(ctx, store.Filter{Subject: c.RunID, Limit: timelineLength + 1})
	if len(d.Timeline) > timelineLength {
		d.Timeline, d.TimelineCut = d.Timeline[1:], true
	}
	return err
}

func documentsOf(ctx context.Context, c *changes.Change, place *altered.Place) (found []Document) {
	for _, wanted := range []Document{
		{Name: "proposal", Path: c.ProposalPath()},
		{Name: "design", Path: c.File(docs.Design)},
		{Name: "design doc", Path: string(c.DesignDoc)},
		{Name: "plan", Path: string(c.Plan)},
		{Name: "report", Path: string(c.VerificationReport)},
	} {
		if path.Ext(wanted.Path) != ".md" {
			continue
		}
		switch document := place.Document(ctx, wanted.Path); {
		case document.Written():
			wanted.Markdown = document.Body()
		case document.Err != nil:
			raw, _ := place.Read(ctx, wanted.Path) // if this fails too, Problem says why
			wanted.Markdown, wanted.Problem = bytes.ToValidUTF8(raw, []byte("\uFFFD")), document.Err.Error()
		default:
			continue
		}
		found = append(found, wanted)
	}
	return found
}

// RefreshEverywhere is Refresh in each worktree that an active change is at home in.
func (s *Service) RefreshEverywhere(ctx context.Context) error {
	found, err := s.finder.Active(ctx)
	if err != nil {
		return err
	}
	err = s.Refresh(ctx)
	for _, entry := range found {
		if entry.Change == nil || !entry.Change.InOtherWorktree() {
			continue
		}
		there, unreadable := s.in(s.homeOf(&entry.Change.Row))
		if unreadable != nil {
			return unreadable
		}
		err = errors.Join(err, there.Refresh(ctx))
	}
	return err
}
