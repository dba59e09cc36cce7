// Package mapsync shares Main, Sessions and assignments between clones, through two refs of a Git remote.
// Git supplies the transport, the access control, and compare-and-swap: a push
// that is not a fast-forward has lost a race, and is merged and tried again.
package mapsync

import (
	"slices"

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
	ErrorCode text.Opt   `json:"errorCode"`
	Conflicts []Conflict `json:"conflicts"`
	// Pulled and Pushed count the nodes of the last sync.
	Pulled int `json:"pulled"`
	Pushed int `json:"pushed"`
	// Team says whether Sessions and assignments travel: on, off, or null for a project that has not been asked.
	Team text.Opt `json:"team"`
	// Clone is what other clones call this one.
	Clone string `json:"clone,omitempty"`
	// Received and Sent count the assignments of the last sync, and Races its pushes that another came before.
	Received int `json:"received"`
	Sent     int `json:"sent"`
	Races    int `json:"races"`
	// Lost says which events of this clone the last sync undid.
	Lost []string `json:"lost,omitempty"`
	// Unpushed counts the nodes that were edited since the last push.
	Unpushed int `json:"unpushed"`
	// Digest is that of the conflicts. Only WholeStatusOf gives it.
	Digest string `json:"digest,omitempty"`
}

func (s *Status) sharesTeam() bool { return s.Configured && s.Team == TeamOn }

// settings are those that a user has chosen.
func (s *Status) settings() Settings {
	return Settings{Remote: string(s.Remote), Team: string(s.Team), Clone: s.Clone}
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
	// TeamBase is the last commit of the team's ref that this clone has taken up.
	TeamBase string `json:"teamBase,omitempty"`
}

func (s *state) heads() heads { return heads{main: s.Base.Commit, team: s.TeamBase} }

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
	s, err := presentState(tx)
	if err != nil {
		return nil, err
	}
	return &s.Status, nil
}

// presentState is the stored one, with the nodes that are unpushed now.
func presentState(tx *store.Tx) (*state, error) {
	s, err := loadState(tx)
	if err != nil {
		return nil, err
	}
	s.Unpushed, err = s.countUnpushed(tx)
	return s, err
}

// WholeStatusOf is StatusOf for the person who settles the conflicts: nothing is cut.
func WholeStatusOf(tx *store.Tx) (*Status, error) {
	s, err := presentState(tx)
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

func (s *state) countUnpushed(tx *store.Tx) (int, error) {
	if !s.Configured {
		return 0, nil
	}
	main, err := maps.OpenMain(tx, store.Actor{})
	if err != nil {
		return 0, err
	}
	ids, err := s.unpushed(main)
	slices.Sort(ids)
	return len(slices.Compact(ids)), err
}
