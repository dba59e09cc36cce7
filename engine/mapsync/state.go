// Package mapsync shares Main between clones through one ref of a Git remote.
// Git supplies the transport, the access control, and compare-and-swap: a push
// that is not a fast-forward has lost a race, and is merged and tried again.
package mapsync

import (
	"comet/engine/maps"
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
