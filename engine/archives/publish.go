package archives

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Readiness says whether a seat's work may go into Main.
type Readiness struct {
	// Status is ready, waiting (for a merge), conflict, unavailable (no main branch), published or missing (no archive).
	Status string `json:"status"`
	// Unmerged are the first few archived files that the main branch does not hold.
	Unmerged  []string `json:"unmerged,omitempty"`
	Summaries []string `json:"summaries,omitempty"`

	main     *sessions.MainBranch
	receipts []Receipt
}

// Waiting lists the seats that have an unpublished archive, newest first.
func Waiting(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT seat FROM archives WHERE NOT published GROUP BY seat ORDER BY max(rowid) DESC")
}

func unpublished(tx *store.Tx, seat string) ([]Receipt, error) {
	return store.All[Receipt](tx, "SELECT * FROM archives WHERE seat = ? AND NOT published ORDER BY created_at, rowid", seat)
}

// Ready judges the publication of the caller's seat. It changes nothing.
func Ready(ctx context.Context, s *maps.Service) (*Readiness, error) {
	r, err := maps.Peek(ctx, s, func(m *maps.Map) (r *Readiness, err error) {
		if r = (&Readiness{}); m.Seat == nil {
			return nil, sessions.Required()
		}
		var conflicts []maps.Conflict
		var errs [3]error
		r.receipts, errs[0] = unpublished(m.Tx(), m.Seat.ID)
		r.main, errs[1] = sessions.LoadMainBranch(m.Tx())
		conflicts, errs[2] = m.Conflicts()
		switch {
		case !m.Overlay() || len(r.receipts) == 0 && m.Seat.Published:
			r.Status = "published"
		case len(r.receipts) == 0:
			r.Status = "missing"
		case r.main == nil:
			r.Status = "unavailable"
		case len(conflicts) > 0:
			r.Status = "conflict"
		}
		return r, cmp.Or(errs[:]...)
	})
	if err != nil {
		return nil, err
	}
	for _, receipt := range r.receipts {
		r.Summaries = append(r.Summaries, text.Clip(receipt.Summary, 300))
	}
	if r.Status != "" {
		return r, nil
	}
	missing := unmerged(ctx, s.Project, r.main, r.receipts)
	if r.Status, r.Unmerged = "ready", missing[:min(len(missing), 20)]; len(missing) > 0 {
		r.Status = "waiting"
	}
	return r, nil
}

// unmerged returns the files whose last archived content the main branch has never held.
func unmerged(ctx context.Context, p *project.Project, main *sessions.MainBranch, receipts []Receipt) (missing []string) {
	superseded := map[string]bool{}
	for _, receipt := range slices.Backward(receipts) {
		wanted := Blobs{}
		for path, blob := range receipt.Files {
			if !superseded[path] {
				wanted[path], superseded[path] = blob, true
			}
		}
		for _, ref := range main.Refs() {
			if tip := git.Commit(ctx, p.Dir(), ref); tip != "" && len(wanted) > 0 {
				wanted.dropHeld(ctx, p.Dir(), tip, receipt.Head)
			}
		}
		for path := range wanted {
			missing = append(missing, path)
		}
	}
	slices.Sort(missing)
	return missing
}

// dropHeld removes the files that a branch holds, or has held since the archive
// was made on head. Older history does not count: an uncommitted revert would match it.
func (b Blobs) dropHeld(ctx context.Context, dir, tip, head string) {
	b.dropIn(ctx, dir, tip)
	if len(b) == 0 {
		return
	}
	args := []string{"log", "--format=", "--raw", "--no-abbrev", "--no-renames", "--relative", "-m", "-z", tip}
	if head != "" && git.Commit(ctx, dir, head) != "" {
		if args = append(args, "^"+head); git.IsAncestor(ctx, dir, head, tip) {
			b.dropIn(ctx, dir, head)
		}
	}
	fields, _ := git.Fields(ctx, dir, args...) // pairs of ":mode mode old new status" and a path
	for i := 0; i+1 < len(fields); i += 2 {
		change := strings.Fields(fields[i])
		if want, listed := b[fields[i+1]]; listed && len(change) == 5 && (change[3] == want || want == "" && change[4] == "D") {
			delete(b, fields[i+1])
		}
	}
}

func (b Blobs) dropIn(ctx context.Context, dir, commit string) {
	entries, err := git.Fields(ctx, dir, "ls-tree", "-r", "-z", commit)
	held := make(map[string]string, len(b))
	for _, entry := range entries {
		info, path, _ := strings.Cut(entry, "\t") // "mode type id"
		if _, listed := b[path]; listed {
			held[path] = info[strings.LastIndexByte(info, ' ')+1:]
		}
	}
	for path, want := range b {
		if err == nil && held[path] == want {
			delete(b, path)
		}
	}
}

func (r *Readiness) refusal() error {
	switch r.Status {
	case "missing":
		return fault.New("ARCHIVE_REQUIRED", "this Session has archived nothing since it was last published").Hint("Run `comet archive` for a change, or `comet archive-session` for other work.")
	case "unavailable":
		return fault.New("BINDING_REQUIRED", "no main branch is bound").Hint("Ask the user which it is, then run `comet workbench --local-main BRANCH` or `--bind-main BRANCH --remote NAME`.")
	case "waiting":
		return fault.New("NOT_MERGED", "%s does not hold the archived content of %s", r.main, text.Some(r.Unmerged, 5)).
			Hint("Commit and merge the work, then run `comet map publish`. If the files have changed since, archive them again.")
	}
	return nil
}

// Published is the result of Publish.
type Published struct {
	Status string `json:"status"`
	// Publication is nil if there was nothing left to publish.
	*maps.Publication
}

// Publish moves the seat's map into Main, once the main branch holds its archived files.
func Publish(ctx context.Context, s *maps.Service) (*Published, error) {
	config, err := s.Project.Config()
	if err != nil {
		return nil, err
	}
	r, err := Ready(ctx, s)
	if err == nil && r.Status == "conflict" { // Main may have come to agree; Publish below says if not
		r.Unmerged, r.Status = unmerged(ctx, s.Project, r.main, r.receipts), "ready"
		if len(r.Unmerged) > 0 {
			r.Status = "waiting"
		}
	}
	switch {
	case err != nil:
		return nil, err
	case r.Status == "published":
		return &Published{Status: r.Status}, nil
	case r.Status != "ready":
		return nil, r.refusal()
	case config.Approval == "workbench" && !s.Caller.Human():
		return nil, fault.New("APPROVAL_REQUIRED", "in this project a human publishes each Session").Hint("Ask the user to publish it under Needs you in `comet workbench`.")
	}
	// Following is its own step, so that conflicts which it finds are kept although the publication fails.
	if _, err := s.Status(ctx); err != nil {
		return nil, err
	}
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*Published, error) { return r.publish(tx, s.Caller) })
}

func (r *Readiness) publish(tx *store.Tx, caller sessions.Caller) (*Published, error) {
	now, err := unpublished(tx, caller.Seat)
	switch {
	case len(now) == 0 || err != nil: // another process was faster
		return &Published{Status: "published"}, err
	case text.Encode(now) != text.Encode(r.receipts):
		return nil, fault.New("CONFLICT", "more work was archived meanwhile").Hint("Run `comet map publish` again.")
	}
	m, err := maps.Open(tx, caller)
	if err == nil {
		err = m.RequireNoDraft()
	}
	if err != nil {
		return nil, err
	}
	publication, err := m.Publish()
	if err != nil {
		return nil, err
	}
	return &Published{"published", publication}, tx.Exec("UPDATE archives SET published = 1 WHERE seat = ? AND NOT published", caller.Seat)
}

// PublishReady publishes, in comet's own name, the latest few seats that pass
// the gate. The others wait, which is no failure.
func PublishReady(ctx context.Context, db *store.DB, p *project.Project) (published int, err error) {
	seats, err := store.View(ctx, db, Waiting)
	for _, seat := range seats[:min(len(seats), 8)] {
		caller := sessions.Caller{Actor: store.Actor{Kind: store.System}, Seat: seat, Shared: p.Repo == nil}
		result, refused := Publish(ctx, &maps.Service{DB: db, Project: p, Caller: caller})
		if fault.Is(refused, fault.Internal) {
			return published, refused
		}
		if refused == nil && result.Publication != nil {
			published++
		}
	}
	return published, err
}
