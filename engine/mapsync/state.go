// Package mapsync shares Main between clones through one ref of a Git remote.
// Git supplies the transport, the access control, and compare-and-swap: a push
// that is not a fast-forward has lost a race, and is merged and tried again.
package mapsync

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/project"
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
	s := &state{}
	stored, err := tx.Meta(stateKey)
	if stored != "" {
		err = store.ScanJSON(stored, s)
	}
	s.Conflicts = text.List(s.Conflicts)
	return s, err
}

func (s *state) save(tx *store.Tx) error {
	return cmp.Or(tx.SetMeta(stateKey, text.Encode(s)), maps.MarkUnconfirmed(tx, string(s.Error)))
}

// StatusOf returns the result of the last sync, without using the network.
func StatusOf(tx *store.Tx) (*Status, error) {
	s, err := loadState(tx)
	return &s.Status, err
}

// Address resolves a remote's name, URL or path to what will be stored.
func Address(ctx context.Context, p *project.Project, remote string) (string, error) {
	address, base := remote, p.Cwd
	if named, err := git.Run(ctx, p.Dir(), "remote", "get-url", "--", remote); err == nil && p.Repo != nil {
		address, base = named, p.Repo.Top
	}
	if _, err := os.Stat(filepath.Join(base, address)); err == nil && !filepath.IsAbs(address) && address != "" {
		address = filepath.Join(base, address)
	}
	switch {
	case git.HasCredentials(address):
		return "", fault.New("INVALID_ARGUMENT", "the remote's address holds credentials").Hint("Move them to a Git credential helper.")
	case strings.HasPrefix(address, "-") || namesHelper(address) || !filepath.IsAbs(address) && !strings.Contains(address, ":"):
		return "", fault.New("INVALID_ARGUMENT", "%q is not a remote's name, a URL or a repository's path", remote).Hint("List the remotes with `git remote -v`.")
	}
	return address, nil
}

// namesHelper reports whether Git would hand the address to a program, as with ext::COMMAND.
func namesHelper(address string) bool {
	_, rest, _ := strings.Cut(address, ":")
	return strings.HasPrefix(rest, ":")
}

// Audience says who will be able to read the map.
func Audience(address string) string {
	return "Anyone who can fetch from " + address + " will be able to read Main: its nodes, memories, bugs and TODOs. Prompts, signals and tokens stay here."
}

// Configure turns syncing on, or with "" off.
func Configure(ctx context.Context, db *store.DB, actor store.Actor, address string) error {
	return db.Write(ctx, func(tx *store.Tx) error {
		if current, err := loadState(tx); err != nil || string(current.Remote) == address {
			return err
		}
		next := &state{Status: Status{Configured: address != "", Remote: text.Opt(address)}}
		return cmp.Or(next.save(tx), tx.Log(store.Entry{Actor: actor, Kind: "sync.configure", Summary: "Main is shared through " + cmp.Or(address, "no remote")}))
	})
}
