// Package mapsync shares Main between clones through one ref of a Git remote.
// Git supplies the transport, the access control, and compare-and-swap: a push
// that is not a fast-forward has lost a race, and is merged and tried again.
package mapsync

import (
	"comet/engine/maps"
	"comet/engine/shown"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Status is how this clone stands with the remote.
type Status struct {
	Configured bool     `json:"configured"`
	Remote     text.Opt `json:"remote"`
	// Confirmed is false while the last sync failed or never ran: Main is then only the last good one.
	Confirmed bool       `json:"confirmed"`
	SyncedAt  text.Opt   `json:"syncedAt"`
	Error     text.Opt   `json:"error"`
	Conflicts []Conflict `json:"conflicts"`
	// Pulled and Pushed count the nodes of the last sync.
	Pulled int `json:"pulled"`
	Pushed int `json:"pushed"`
	// Digest is that of the conflicts. Only WholeStatusOf gives it.
	Digest string `json:"digest,omitempty"`
}

// Conflict is one field that this clone and the remote have changed in different ways.
type Conflict struct {
	NodeID string     `json:"nodeId"`
	Title  string     `json:"title"`
	Field  string     `json:"field"`
	Local  tree.Value `json:"local"`
	Remote tree.Value `json:"remote"`
}

// point pairs a commit of the remote with the revision of Main up to which it has every local edit.
type point struct {
	Commit string `json:"commit"`
	Rev    int64  `json:"rev"`
	// Overruled are nodes whose change in the commit was set aside, so that they differ without a local edit.
	Overruled []string `json:"overruled,omitempty"`
}

type state struct {
	Status
	// Base is the last commit that is merged into Main.
	Base point `json:"base"`
	// Pushing are the pushes on top of Base whose results were never seen. Any one of them may still arrive.
	Pushing []point `json:"pushing"`
	// Disputed is all of Conflicts, with nothing cut.
	Disputed []Conflict `json:"disputed,omitempty"`
}

func (s *state) setConflicts(whole []Conflict) { s.Disputed, s.Conflicts = whole, clipped(whole) }

// clipped returns conflicts as an agent is told them.
func clipped(whole []Conflict) []Conflict {
	const maxListed = 200
	conflicts := []Conflict{}
	for _, c := range whole[:min(len(whole), maxListed)] {
		c.Local, c.Remote = c.Local.Clipped(maps.PreviewLimit), c.Remote.Clipped(maps.PreviewLimit)
		conflicts = append(conflicts, c)
	}
	return conflicts
}

func shownOf(conflicts []Conflict) shown.Parts {
	return shown.Parts{{Name: "the conflicts", Content: conflicts}}
}

const stateKey = "sync"

func loadState(tx *store.Tx) (*state, error) {
	stored, err := tx.Meta(stateKey)
	if err != nil {
		return nil, err
	}
	s := &state{}
	if stored != "" {
		if err := store.ScanJSON(stored, s); err != nil {
			return nil, err
		}
	}
	s.Conflicts = text.List(s.Conflicts)
	return s, nil
}

func (s *state) save(tx *store.Tx) error {
	if err := tx.SetMeta(stateKey, text.Encode(s)); err != nil {
		return err
	}
	return maps.MarkUnconfirmed(tx, string(s.Error))
}

// StatusOf returns the result of the last sync, without using the network.
func StatusOf(tx *store.Tx) (*Status, error) {
	s, err := loadState(tx)
	if err != nil {
		return nil, err
	}
	return &s.Status, nil
}

// WholeStatusOf is StatusOf for the person who settles the conflicts: nothing is cut.
func WholeStatusOf(tx *store.Tx) (*Status, error) {
	s, err := loadState(tx)
	if err != nil {
		return nil, err
	}
	if len(s.Conflicts) == 0 {
		return &s.Status, nil
	}
	if s.Disputed != nil { // an earlier release kept only the cut ones
		s.Conflicts = s.Disputed
	}
	s.Digest = shownOf(s.Conflicts).Digest()
	return &s.Status, nil
}
