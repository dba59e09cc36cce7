package dispatch

import (
	"cmp"

	"comet/engine/store"
	"comet/engine/text"
)

// Shared is an assignment as it travels between clones. Its JSON is a stored format: see docs/teams.md.
type Shared struct {
	ID       string  `json:"id"`
	NodeID   string  `json:"node"`
	ItemID   string  `json:"item"`
	Kind     string  `json:"kind"`
	Turn     int     `json:"turn"`
	Title    string  `json:"title"`
	Brief    string  `json:"brief"`
	Mode     string  `json:"mode"`
	Executor string  `json:"executor"`
	Assignee string  `json:"assignee"`
	Tester   string  `json:"tester"`
	Stage    string  `json:"stage"`
	Prior    string  `json:"prior"`
	Round    int     `json:"round"`
	Version  int     `json:"version"`
	Outcome  string  `json:"outcome"`
	Summary  string  `json:"summary"`
	Reports  Reports `json:"reports"`
	Updated  string  `json:"updatedAt"`
	History  []step  `json:"history"`
}

// shared signs the events that were made here with this clone's name.
func (r *Record) shared(clone string) Shared {
	history := text.List(r.History.items())
	for i := range history {
		history[i].Clone = cmp.Or(history[i].Clone, clone)
	}
	return Shared{
		ID: r.ID, NodeID: r.NodeID, ItemID: r.ItemID, Kind: r.Kind, Turn: r.Turn,
		Title: r.Title, Brief: r.Brief, Mode: r.Mode,
		Executor: r.lineageID(), Assignee: r.Assignee, Tester: r.testerID(),
		Stage: r.Stage, Prior: r.Prior, Round: r.Round, Version: r.Version,
		Outcome: string(r.Outcome), Summary: string(r.Summary), Reports: r.Reports,
		Updated: r.UpdatedAt, History: history,
	}
}

func (s *Shared) asRecord() *Record {
	r := &Record{
		ID: s.ID, NodeID: s.NodeID, ItemID: s.ItemID, Kind: s.Kind, Turn: s.Turn,
		Title: s.Title, Brief: s.Brief, Mode: s.Mode, Assignee: s.Assignee,
		Stage: s.Stage, Prior: s.Prior, Round: s.Round, Version: s.Version,
		Outcome: text.Opt(s.Outcome), Summary: text.Opt(s.Summary), Reports: s.Reports,
		UpdatedAt: s.Updated, History: columnOf(s.History),
	}
	r.setLineageID(s.Executor)
	r.setTesterID(s.Tester)
	return r
}

// Unsent returns the assignments of which the remote lacks an event.
func Unsent(tx *store.Tx, clone string) ([]Shared, error) {
	records, err := store.All[Record](tx, "SELECT * FROM dispatches WHERE travel <> ?", sent)
	unsent := make([]Shared, len(records))
	for i := range records {
		unsent[i] = records[i].shared(clone)
	}
	return unsent, err
}

// MarkSent notes that the remote has taken what Unsent returned. Some may have moved on since.
func MarkSent(tx *store.Tx, taken []Shared) error {
	const update = "UPDATE dispatches SET travel = iif(version = ?, ?, ?) WHERE id = ?"
	return tx.ExecEach(update, len(taken), func(i int) []any {
		return []any{taken[i].Version, sent, sentInPart, taken[i].ID}
	})
}

// ForgetRemote drops all that was known of a remote, so that every assignment is sent anew.
func ForgetRemote(tx *store.Tx) error { return tx.Exec("UPDATE dispatches SET travel = ?", neverSent) }
