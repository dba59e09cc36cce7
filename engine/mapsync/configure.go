package mapsync

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Address resolves a remote's name, URL or path to what will be stored.
func Address(ctx context.Context, p *project.Project, remote string) (string, error) {
	address, base := remote, p.Cwd
	if named, err := git.Run(ctx, p.Dir(), "remote", "get-url", "--", remote); err == nil && p.Repo != nil {
		address, base = named, p.Repo.Top
	}
	if _, err := os.Stat(filepath.Join(base, address)); err == nil && !filepath.IsAbs(address) && address != "" {
		address = filepath.Join(base, address)
	}
	if git.HasCredentials(address) {
		return "", fault.New("INVALID_ARGUMENT", "the remote's address holds credentials").
			Hint("Move them to a Git credential helper.")
	}
	isPathOrURL := filepath.IsAbs(address) || strings.Contains(address, ":")
	if !isPathOrURL || strings.HasPrefix(address, "-") || namesHelper(address) {
		return "", fault.New("INVALID_ARGUMENT", "%q is not a remote's name, a URL or a repository's path", remote).
			Hint("List the remotes with `git remote -v`.")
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
	return "Anyone who can fetch from " + address + " will be able to read Main: " +
		"its nodes, memories, bugs and TODOs. Prompts, signals and tokens stay here."
}

// Configure turns syncing on, or with "" off.
func Configure(ctx context.Context, db *store.DB, actor store.Actor, address string) error {
	return db.Write(ctx, func(tx *store.Tx) error {
		if current, err := loadState(tx); err != nil || string(current.Remote) == address {
			return err
		}
		next := &state{Status: Status{Configured: address != "", Remote: text.Opt(address)}}
		if err := next.save(tx); err != nil {
			return err
		}
		summary := "Main is shared through " + cmp.Or(address, "no remote")
		return tx.Log(store.Entry{Actor: actor, Kind: "sync.configure", Summary: summary})
	})
}
