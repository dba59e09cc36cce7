package workflow

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/opening"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/state"
)

// Opened is the result of Init and Fix.
type Opened struct {
	Position
	ChangeDir string   `json:"changeDir"`
	Isolation text.Opt `json:"isolation"`
	Branch    text.Opt `json:"branch"`
	// Created are the artifacts that were missing and have been written.
	Created []string `json:"created"`
	// Guidance is the context and the rules of OpenSpec's configuration, while there are documents to write.
	Guidance *Guidance `json:"guidance,omitempty"`
}

// Guidance is what a project tells whoever writes a change's documents.
type Guidance = openspec.Guidance

// Init opens a change and selects it. It keeps the artifacts that exist and scaffolds the rest.
func (s *Service) Init(ctx context.Context, name, workflow, isolation string) (*Opened, error) {
	opened, err := s.opener.Init(ctx, name, workflow, isolation)
	if err != nil {
		return nil, err
	}
	return s.opened(ctx, opened)
}

// Fix opens a hotfix with one task, already in Build. name may be "".
func (s *Service) Fix(ctx context.Context, summary, name string) (*Opened, error) {
	opened, err := s.opener.Fix(ctx, summary, name)
	if err != nil {
		return nil, err
	}
	return s.opened(ctx, opened)
}

func (s *Service) opened(ctx context.Context, o *opening.Opened) (*Opened, error) {
	position, err := s.locate(ctx, o.Change, facts.Quick)
	opened := &Opened{
		Position: position, ChangeDir: o.Dir, Isolation: o.Isolation, Branch: o.BoundBranch, Created: o.Created,
	}
	if o.Phase == state.Open {
		opened.Guidance = openspec.Open(s.layout).Guidance()
	}
	return opened, err
}

// Abandon retires a change. Its files and history stay, and its name is free again.
func (s *Service) Abandon(ctx context.Context, name, reason string) (*Position, error) {
	c, err := s.finder.EvenRewound(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.opener.Abandon(ctx, c, reason); err != nil {
		return nil, err
	}
	resolve := func(tx *store.Tx) error { return signals.ResolveUnder(tx, s.changes.Actor, c.RunID) }
	if err := s.changes.DB.Write(ctx, resolve); err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &position, err
}

// Field is one value of a change's state. Value is nil where the key is absent or null.
type Field struct {
	Change  string  `json:"change"`
	Field   string  `json:"field"`
	Present bool    `json:"present"`
	Value   *string `json:"value"`
}

// Get returns one field of .comet.yaml, from the database.
func (s *Service) Get(ctx context.Context, name, key string) (*Field, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	value, present := c.Get(key)
	field := &Field{Change: c.Name, Field: key, Present: present}
	if present && value != state.Null {
		field.Value = &value
	}
	return field, nil
}

// Updated is the result of Set.
type Updated struct {
	Position
	Updated map[string]string `json:"updated"`
}

// Set changes fields, given as key, value, key, value: all of them or none.
func (s *Service) Set(ctx context.Context, name string, pairs []string) (*Updated, error) {
	if len(pairs) == 0 || len(pairs)%2 != 0 {
		return nil, fault.New(fault.Usage, "each field needs a value").
			Hint("Run `comet state set NAME FIELD VALUE [FIELD VALUE...]`; null clears a field.")
	}
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	updated, err := s.opener.Set(ctx, c, pairs)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Updated{position, updated}, err
}

// Selection is the selected change.
type Selection struct {
	Position
	Branch text.Opt `json:"branch"`
}

// Select makes a change the one that commands and the write gate go by.
func (s *Service) Select(ctx context.Context, name string) (*Selection, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.finder.Select(ctx, c); err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Selection{position, c.BoundBranch}, err
}

// Current returns the selected change, or nil.
func (s *Service) Current(ctx context.Context) (*Selection, error) {
	name, err := s.finder.Selected(ctx)
	if name == "" || err != nil {
		return nil, err
	}
	c, err := s.finder.Find(ctx, name)
	if err != nil || !c.Active() {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Selection{position, c.BoundBranch}, err
}

// ClearSelection leaves the Session and the worktree with no change selected.
func (s *Service) ClearSelection(ctx context.Context) error {
	return s.changes.DB.Write(ctx, func(tx *store.Tx) error {
		return sessions.ClearSelection(tx, s.layout.Project.Dir(), s.changes.Actor.SessionID)
	})
}

// Rebinding is the result of Rebind.
type Rebinding struct {
	Position
	From text.Opt `json:"from"`
	To   text.Opt `json:"to"`
}

// Rebind makes this worktree and its branch the change's home.
func (s *Service) Rebind(ctx context.Context, name string) (*Rebinding, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	from := c.BoundBranch
	if err := s.finder.Rebind(ctx, c); err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Rebinding{position, from, c.BoundBranch}, err
}

// Repair is the result of Adopt or Restore.
type Repair struct {
	Position
	// Backup is where the replaced file was saved, if there was one.
	Backup string `json:"backup,omitempty"`
}

// Adopt makes .comet.yaml win over the database, or goes on with a change whose archive Git has
// taken back. No evidence comes with it.
func (s *Service) Adopt(ctx context.Context, name string) (*Repair, error) {
	c, err := s.finder.EvenRewound(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.finder.Adopt(ctx, c); err != nil {
		return nil, err
	}
	return s.repaired(ctx, c, "")
}

// Restore rewrites .comet.yaml from the database, after saving the file that was there.
func (s *Service) Restore(ctx context.Context, name string) (*Repair, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	backup, err := s.finder.Restore(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.repaired(ctx, c, backup)
}

func (s *Service) repaired(ctx context.Context, before *changes.Change, backup string) (*Repair, error) {
	c, err := s.finder.Find(ctx, before.Name)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &Repair{position, backup}, err
}

// History returns the journal, for one change if name is not "".
func (s *Service) History(ctx context.Context, name string, filter store.Filter) ([]store.Event, error) {
	if name != "" {
		c, err := s.finder.EvenRewound(ctx, name)
		if err != nil {
			return nil, err
		}
		filter.Subject = c.RunID
	}
	return s.changes.DB.History(ctx, filter)
}

// FolderNames lists the changes that have a folder here. It is for completion, so it opens no
// database and reports no error.
func FolderNames(p *project.Project) []string {
	l, err := layout.Of(p)
	if err != nil {
		return nil
	}
	names, _ := l.ChangeFolders()
	return slices.DeleteFunc(names, func(name string) bool { return state.CheckName(name) != nil })
}
