package oversight

import (
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Session is one line of the list of Sessions.
type Session struct {
	ID    string `json:"id"`
	View  string `json:"view"`
	Label string `json:"label"`
	// Name is what a person or the host called it, or else its work.
	Name     string `json:"name"`
	Platform string `json:"platform"`
	// Host is the platform as people call it, or "" for one that comet has no description of.
	Host           string         `json:"host"`
	Role           string         `json:"role"`
	Branch         text.Opt       `json:"branch"`
	Worktree       string         `json:"worktree"`
	Live           bool           `json:"live"`
	SeenAt         string         `json:"seenAt"`
	Grant          sessions.Grant `json:"grant"`
	Plan           *plans.Plan    `json:"plan"`
	PendingSignals int            `json:"pendingSignals"`
	InboxPending   bool           `json:"inboxPending"`
	Aliases        []string       `json:"aliases"`
	Change         *Selection     `json:"change"`
	// Assignment is the one that occupies it.
	Assignment *dispatch.View `json:"assignment"`
}

func describe(tx *store.Tx, p *project.Project, s *sessions.Session, last trace) (*Session, error) {
	lineage, err := sessions.LoadLineage(tx, s.LineageID())
	if err != nil {
		return nil, err
	}
	out := &Session{
		ID:       s.ID,
		View:     sessionView + s.ID,
		Label:    s.Label(),
		Platform: s.Platform,
		Host:     host.Title(s.Platform),
		Role:     s.Role,
		Branch:   text.Opt(s.Branch),
		Worktree: s.Worktree,
		Live:     s.Live(),
		SeenAt:   max(s.SeenAt, last.At),
		Aliases:  lineage.Aliases,
	}
	if out.Grant, err = lineage.Grant(tx); err != nil {
		return nil, err
	}
	if out.Plan, err = plans.Active(tx, lineage.ID); err != nil {
		return nil, err
	}
	if out.PendingSignals, err = signals.CountPending(tx, lineage.ID); err != nil {
		return nil, err
	}
	if out.InboxPending, err = hasUnread(tx, p, s); err != nil {
		return nil, err
	}
	return out, out.addWork(tx, s, last)
}

func hasUnread(tx *store.Tx, p *project.Project, s *sessions.Session) (bool, error) {
	if !s.Live() { // nobody is there to look for news
		return inbox.HasBatch(tx, s.LineageID())
	}
	asItSees, err := maps.Open(tx, sessions.AsAgent(p, s))
	if err != nil {
		return false, err
	}
	return inbox.HasUnread(asItSees)
}

const maxListed = 200

// Sessions lists the Sessions that hold a lineage, live ones first and then the newest.
func (s Service) Sessions(ctx context.Context) ([]*Session, error) {
	return store.View(ctx, s.DB, func(tx *store.Tx) ([]*Session, error) {
		holders, err := sessions.Holders(tx, maxListed)
		if err != nil {
			return nil, err
		}
		last, err := traces(tx)
		if err != nil {
			return nil, err
		}
		listed := make([]*Session, len(holders))
		for i := range holders {
			if listed[i], err = describe(tx, s.Project, &holders[i], last[holders[i].ID]); err != nil {
				return nil, err
			}
		}
		return listed, nil
	})
}

// Detail is everything about one Session.
type Detail struct {
	*Session
	Signals     []signals.Signal    `json:"signals"`
	Diff        []tree.Change       `json:"diff"`
	Conflicts   []maps.Conflict     `json:"conflicts"`
	Publication *archives.Readiness `json:"publication"`
}

// Inspect describes the Session whose map s is.
func Inspect(ctx context.Context, s *maps.Service) (*Detail, error) {
	detail, err := maps.Read(ctx, s, func(m *maps.Map) (*Detail, error) { return detailOf(m, s.Project) })
	if err != nil {
		return nil, err
	}
	detail.Publication, err = archives.Ready(ctx, s)
	return detail, err
}

func detailOf(m *maps.Map, p *project.Project) (*Detail, error) {
	lineage := m.Lineage()
	if lineage == nil {
		return nil, fault.New("UNKNOWN_VIEW", "Main is not a Session").Hint("Pass view=session:ID.")
	}
	holder, err := sessions.Require(m.Tx(), lineage.Holder)
	if err != nil {
		return nil, err
	}
	last, err := traces(m.Tx())
	if err != nil {
		return nil, err
	}
	detail := &Detail{}
	if detail.Session, err = describe(m.Tx(), p, holder, last[holder.ID]); err != nil {
		return nil, err
	}
	if detail.Signals, err = signals.Latest(m.Tx(), lineage.ID, 50); err != nil {
		return nil, err
	}
	if detail.Diff, err = m.Unpublished(); err != nil {
		return nil, err
	}
	detail.Conflicts, err = m.WholeConflicts()
	return detail, err
}

// SetRole makes a Session an executor, a tester or the coordinator.
func (s Service) SetRole(ctx context.Context, sessionID, role string) error {
	if !slices.Contains([]string{sessions.Executor, sessions.Tester, sessions.Coordinator}, role) {
		return fault.New("INVALID_ARGUMENT", "there is no role %q", text.Clip(role, 40)).
			Hint("Use executor, tester or coordinator.")
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		session, err := sessions.Require(tx, sessionID)
		if err != nil || session.Role == role {
			return err
		}
		session.Role = role
		if err := session.Save(tx); err != nil {
			return err
		}
		news := session.Label() + " is now " + role + "; the skill comet-" + role + " describes it"
		return maps.Announce(tx, human(), session.LineageID(), "role", news)
	})
}

// Rename gives a Session a name, which those that carry on from it keep. A blank one takes that back.
func (s Service) Rename(ctx context.Context, sessionID, name string) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		session, err := sessions.Require(tx, sessionID)
		if err != nil {
			return err
		}
		return session.Rename(tx, human(), name)
	})
}

// End records that a conversation is over, where no host has said so. The next one there carries on from it.
func (s Service) End(ctx context.Context, sessionID string) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		session, err := sessions.Require(tx, sessionID)
		if err != nil {
			return err
		}
		return session.EndFor(tx, human())
	})
}

// GrantFor returns what a Session still lacks in order to work on a node: it, its flow partners, and their ancestors.
func GrantFor(ctx context.Context, s *maps.Service, nodeID string) ([]string, error) {
	return maps.Read(ctx, s, func(m *maps.Map) ([]string, error) {
		needed, err := neededFor(m, nodeID)
		if err != nil {
			return nil, err
		}
		lacking := []string{}
		for _, id := range needed {
			granted, err := m.Lineage().Granted(m.Tx(), id, true)
			if err != nil {
				return nil, err
			}
			if !granted && !slices.Contains(lacking, id) {
				lacking = append(lacking, id)
			}
		}
		return lacking, nil
	})
}

// neededFor returns a node, its flow partners and their ancestors, some of them more than once.
func neededFor(m *maps.Map, nodeID string) (needed []string, err error) {
	if _, err := m.Require(nodeID); err != nil {
		return nil, err
	}
	document, err := m.Document()
	if err != nil {
		return nil, err
	}
	related := []string{nodeID}
	for _, flow := range document.Fields.Objects("flows") {
		if ends := []string{flow.Text("from"), flow.Text("to")}; slices.Contains(ends, nodeID) {
			related = append(related, ends...)
		}
	}
	for _, id := range related {
		chain, _, err := tree.Getter(m.Node).Chain(id)
		if err != nil {
			return nil, err
		}
		needed = append(needed, chain...)
	}
	return needed, nil
}
