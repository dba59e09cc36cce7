package archives

import (
	"context"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Readiness says whether a lineage's work may go into Main.
type Readiness struct {
	// Status is ready, waiting (for a merge), conflict, unavailable (no main branch),
	// published or missing (no archive).
	Status string `json:"status"`
	// Unmerged are the first few archived files that the main branch does not hold.
	Unmerged  []string `json:"unmerged,omitempty"`
	Summaries []string `json:"summaries,omitempty"`

	main     *sessions.MainBranch
	receipts []Receipt
}

// Ready judges the publication of the caller's lineage. It changes nothing.
func Ready(ctx context.Context, s *maps.Service) (*Readiness, error) {
	r, err := maps.Peek(ctx, s, storedReadiness)
	if err != nil {
		return nil, err
	}
	if r.Status == ready {
		r.askGit(ctx, s.Project)
		r.Unmerged = r.Unmerged[:min(len(r.Unmerged), 20)]
	}
	return r, nil
}

// storedReadiness judges all that the database can tell.
func storedReadiness(m *maps.Map) (r *Readiness, err error) {
	if m.Lineage() == nil {
		return nil, sessions.Required()
	}
	r = &Readiness{Status: ready}
	if r.receipts, err = unpublished(m.Tx(), m.Lineage().ID); err != nil {
		return nil, err
	}
	for _, receipt := range r.receipts {
		r.Summaries = append(r.Summaries, text.Clip(receipt.Summary, 300))
	}
	if r.main, err = sessions.LoadMainBranch(m.Tx()); err != nil {
		return nil, err
	}
	conflicts, err := m.Conflicts()
	switch {
	case err != nil:
		return nil, err
	case !m.Overlay() || len(r.receipts) == 0 && m.Lineage().Published:
		r.Status = published
	case len(r.receipts) == 0:
		r.Status = noArchive
	case r.main == nil:
		r.Status = noMainBranch
	case len(conflicts) > 0:
		r.Status = inConflict
	}
	return r, nil
}

// askGit sets the status by whether the main branch holds the archived files.
func (r *Readiness) askGit(ctx context.Context, p *project.Project) {
	r.Status, r.Unmerged = ready, unmerged(ctx, p, r.main, r.receipts)
	if len(r.Unmerged) > 0 {
		r.Status = awaitsMerge
	}
}

func (r *Readiness) refusal() error {
	switch r.Status {
	case noArchive:
		return fault.New("ARCHIVE_REQUIRED", "this Session has archived nothing since it was last published").
			Hint("Run `comet archive` for a change, or `comet archive-session` for other work.")
	case noMainBranch:
		return fault.New("BINDING_REQUIRED", "no main branch is bound").
			Hint("Ask the user which it is, " +
				"then run `comet workbench --local-main BRANCH` or `--bind-main BRANCH --remote NAME`.")
	case awaitsMerge:
		return fault.New("NOT_MERGED", "%s does not hold the archived content of %s", r.main, text.Some(r.Unmerged, 5)).
			Hint("Commit and merge the work, then run `comet map publish`. " +
				"If the files have changed since, archive them again.")
	}
	return nil
}

// Published is the result of Publish.
type Published struct {
	Status string `json:"status"`
	// Publication is nil if there was nothing left to publish.
	*maps.Publication
}

// Publish moves the lineage's map into Main, once the main branch holds its archived files.
func Publish(ctx context.Context, s *maps.Service) (*Published, error) {
	config, err := s.Project.Config()
	if err != nil {
		return nil, err
	}
	r, err := Ready(ctx, s)
	if err != nil {
		return nil, err
	}
	if r.Status == inConflict { // Main may have come to agree; Map.Publish says if not
		r.askGit(ctx, s.Project)
	}
	switch {
	case r.Status == published:
		return &Published{Status: published}, nil
	case r.Status != ready:
		return nil, r.refusal()
	case config.Approval == "workbench" && !s.Caller.Human():
		return nil, fault.New("APPROVAL_REQUIRED", "in this project a human publishes each Session").
			Hint("Ask the user to publish it under Needs you in `comet workbench`.")
	}
	// Following is its own step, so that conflicts which it finds are kept although the publication fails.
	if _, err := s.Status(ctx); err != nil {
		return nil, err
	}
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*Published, error) { return r.publish(tx, s.Caller) })
}

func (r *Readiness) publish(tx *store.Tx, caller sessions.Caller) (*Published, error) {
	now, err := unpublished(tx, caller.LineageID())
	switch {
	case err != nil:
		return nil, err
	case len(now) == 0: // another process was faster
		return &Published{Status: published}, nil
	case text.Encode(now) != text.Encode(r.receipts):
		return nil, fault.New("CONFLICT", "more work was archived meanwhile").Hint("Run `comet map publish` again.")
	}
	m, err := maps.Open(tx, caller)
	if err != nil {
		return nil, err
	}
	if err := m.RequireNoDraft(); err != nil {
		return nil, err
	}
	publication, err := m.Publish()
	if err != nil {
		return nil, err
	}
	const update = "UPDATE archives SET published = 1 WHERE seat = ? AND NOT published"
	return &Published{Status: published, Publication: publication}, tx.Exec(update, caller.LineageID())
}

// PublishReady publishes, in comet's own name, the latest few lineages that may be, and counts them.
// The others wait, which is no failure.
func PublishReady(ctx context.Context, db *store.DB, p *project.Project) (count int, err error) {
	waiting, err := store.View(ctx, db, Waiting)
	if err != nil {
		return 0, err
	}
	system := sessions.As(p, store.Actor{Kind: store.System})
	for _, lineageID := range waiting[:min(len(waiting), 8)] {
		result, refused := Publish(ctx, &maps.Service{DB: db, Project: p, Caller: system.WithLineage(lineageID)})
		if fault.Is(refused, fault.Internal) {
			return count, refused
		}
		if refused == nil && result.Publication != nil {
			count++
		}
	}
	return count, nil
}

// The statuses of a Readiness.
const (
	ready        = "ready"
	awaitsMerge  = "waiting"
	inConflict   = "conflict"
	noMainBranch = "unavailable"
	published    = "published"
	noArchive    = "missing"
)
