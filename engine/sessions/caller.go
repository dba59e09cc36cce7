package sessions

import (
	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
)

// Caller is who works on a map, and on which.
type Caller struct {
	store.Actor
	Seat string // see LineageID and WithLineage
	// Shared means that there is one map for all, as there is outside Git.
	Shared bool

	project *project.Project
}

// SharesWork reports whether the project lets every Session read unassigned work items.
func (c Caller) SharesWork() bool {
	if c.project == nil {
		return false
	}
	config, err := c.project.Config()
	return err == nil && config.Map.WorkItems == project.WorkItemsShared
}

// LineageID names the caller's own lineage, or for a human the one being looked at. "" means Main alone.
func (c Caller) LineageID() string { return c.Seat }

// WithLineage returns the same caller, working on a lineage's map.
func (c Caller) WithLineage(id string) Caller {
	c.Seat = id
	return c
}

// As returns the Caller for an actor who works on Main.
func As(p *project.Project, actor store.Actor) Caller {
	return Caller{Actor: actor, Shared: p.Repo == nil, project: p}
}

// AsAgent returns the Caller for a Session, which may be nil.
func AsAgent(p *project.Project, s *Session) Caller {
	if s == nil {
		return As(p, store.Actor{Kind: store.Agent})
	}
	return As(p, s.Actor()).WithLineage(s.LineageID())
}

// Human reports whether the caller is a person in the workbench.
func (c Caller) Human() bool { return c.Kind == store.Human }

// RequireHuman refuses an agent.
func (c Caller) RequireHuman(what string) error {
	if c.Human() {
		return nil
	}
	return fault.New("FORBIDDEN", "only a human can %s", what).Hint("Ask the user to do it in `comet workbench`.")
}

// OwnLineage returns the lineage that an agent holds.
func (c Caller) OwnLineage(tx *store.Tx) (*Lineage, error) {
	if c.LineageID() == "" || c.Human() {
		return nil, Required()
	}
	lineage, err := LoadLineage(tx, c.LineageID())
	if err != nil {
		return nil, err
	}
	return lineage, lineage.HeldBy(c.SessionID)
}

// Role returns an agent's role, as it is in this transaction. It refuses one that holds no lineage.
func (c Caller) Role(tx *store.Tx) (string, error) {
	if _, err := c.OwnLineage(tx); err != nil {
		return "", err
	}
	session, err := Require(tx, c.SessionID)
	if err != nil {
		return "", err
	}
	return session.Role, nil
}

// Required is the error for a write that has no Session.
func Required() error {
	return fault.New("SESSION_REQUIRED", "this needs a Session").
		Hint("Run it from an agent's host, or set COMET_SESSION_ID. People edit the map in `comet workbench`.")
}
