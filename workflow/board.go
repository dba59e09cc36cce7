package workflow

import (
	"cmp"
	"context"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// Board is Status for someone who oversees every worktree: each change is judged in its own.
func (s *Service) Board(ctx context.Context, all bool) ([]Summary, error) {
	return s.status(ctx, all, true)
}

// Dossier is everything about one change.
type Dossier struct {
	Summary       Summary     `json:"summary"`
	Configuration state.State `json:"configuration"`
	StateVersion  int         `json:"stateVersion"`
	Tasks         []Task      `json:"tasks"`
	Guard         struct {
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
}

// Document is one of a change's Markdown files.
type Document struct {
	Name, Path string
	Markdown   []byte
}

// byRun returns a change as its home sees it, with a Service for that worktree.
func (s *Service) byRun(ctx context.Context, runID string) (*Service, *change, error) {
	r, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowByID(tx, runID) })
	if r == nil {
		return nil, nil, cmp.Or(err, fault.New("CHANGE_NOT_FOUND", "there is no such change").Hint("Choose one from the board."))
	}
	there, err := s.in(cmp.Or(s.project.Worktree(r.Home), s.project))
	if err != nil || !r.Active() {
		return there, &change{row: *r}, err
	}
	c, err := there.find(ctx, r.Name)
	return there, c, err
}

// Dossier describes a change. It changes nothing, and voids no evidence.
func (s *Service) Dossier(ctx context.Context, runID string) (*Dossier, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	l, err := s.load(ctx, c, thorough)
	if err != nil {
		return nil, err
	}
	d := &Dossier{Summary: summarize(c, l.Facts), Configuration: c.State, StateVersion: c.Version, SpecIssues: []fault.Issue{}}
	if d.Guard.Outcome = rules.Guard(l.Facts, c.Phase); c.Phase == state.Archive && !c.Archived {
		d.Guard.Outcome = rules.Archivable(l.Facts)
	}
	d.Guard.Issues, d.Evidence.Verdicts = d.Guard.Outcome.Issues, map[string]*evidence.Verdict{}
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		if d.Tasks, err = allTasks(tx, c.RunID); err == nil {
			d.Evidence.Records, err = store.All[evidence.Record](tx, "SELECT * FROM evidence WHERE run_id = ? ORDER BY id DESC LIMIT 50", c.RunID)
		}
		return err
	})
	if err == nil {
		d.Timeline, err = s.db.History(ctx, store.Filter{Subject: c.RunID, Limit: 200})
	}
	if err != nil || c.away != nil {
		return d, err
	}
	d.Documents = s.documents(c)
	if !c.Active() {
		return d, nil
	}
	for _, scope := range []string{state.Build, state.Verify} {
		if d.Evidence.Verdicts[scope], err = s.judge(c, l.records, thorough).Scope(ctx, scope); err != nil {
			return nil, err
		}
	}
	if c.Phase == state.Archive && l.Evidence != nil {
		d.Evidence.Verdicts[state.Verify] = l.Evidence
	}
	merged, issues, err := s.mergeSpecs(ctx, &c.row)
	d.Specs, d.SpecIssues = merged, text.List(issues)
	return d, err
}

func (s *Service) documents(c *change) (found []Document) {
	for _, wanted := range [][2]string{{"proposal", c.file(docs.Proposal)}, {"design", c.file(docs.Design)},
		{"design doc", string(c.DesignDoc)}, {"plan", string(c.Plan)}, {"report", string(c.VerificationReport)}} {
		if document := docs.Read(s.project.Root, wanted[1], c.Name); document.Written() && path.Ext(document.Path) == ".md" {
			found = append(found, Document{wanted[0], document.Path, document.Body()})
		}
	}
	return found
}

// Log returns the output of one check.
func (s *Service) Log(ctx context.Context, evidenceID int64) ([]byte, error) {
	ref, err := store.View(ctx, s.db, func(tx *store.Tx) (ref string, err error) {
		_, err = tx.Get(&ref, "SELECT log_ref FROM evidence WHERE id = ?", evidenceID)
		return ref, err
	})
	var log []byte
	if ref != "" {
		log, err = s.db.Dir().Read(ref, files.MaxRequest)
	}
	if log == nil && err == nil {
		err = fault.New("NOT_FOUND", "that check has no log").Hint("A manual note has none, and `comet gc` removes old ones.")
	}
	return log, err
}

// Confirm is a human's yes to archiving a change, as it stood at stateVersion.
func (s *Service) Confirm(ctx context.Context, runID string, stateVersion int) (*Gate, error) {
	s, c, err := s.byRun(ctx, runID)
	if err != nil {
		return nil, err
	}
	if c.Version != stateVersion && c.ArchiveConfirmation != "confirmed" {
		return nil, fault.New("VERSION_CONFLICT", "%s has changed since you looked at it", c.Name).Hint("Look again, then confirm.")
	}
	return s.Transition(ctx, c.Name, "archive-confirm", false)
}
